package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.family.mlx5.Benches.invalidation;
import static org.hcasim.hca.family.mlx5.Benches.keyRequest;
import static org.hcasim.hca.verbs.Opcode.RDMA_READ;
import static org.hcasim.hca.verbs.Opcode.RDMA_WRITE;
import static org.hcasim.hca.verbs.Status.LOC_PROT_ERR;
import static org.hcasim.hca.verbs.Status.MW_BIND_ERR;
import static org.hcasim.hca.verbs.Status.REM_ACCESS_ERR;
import static org.hcasim.hca.verbs.Status.SUCCESS;
import static org.hcasim.hca.verbs.Status.WR_FLUSH_ERR;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.hcasim.hca.verbs.WorkCompletion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What binding, registering and invalidating do to the transfers that follow. */
class KeyRequestsTest {
  private static final int OPEN = Access.LOCAL_WRITE | Access.REMOTE_READ | Access.REMOTE_WRITE;
  private static final long START = 0x7000_0100;

  private TwoHosts hosts;
  private TwoHosts.Side owner;
  private TwoHosts.Side peer;
  private int key;

  /** Eight pages fit in the WQE; nine are read from memory. */
  @ParameterizedTest
  @ValueSource(ints = {8, 9})
  void aPageListScattersAWriteOverItsPages(int count) {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
    byte[] data = noise(count * 4096 - 0x100);
    peer.write(0, data);

    assertThat(owner.run(registerPages(count))).containsExactly(SUCCESS);
    assertThat(peer.run(peer.transfer(RDMA_WRITE, key, START, data.length)))
        .containsExactly(SUCCESS);

    byte[] pages =
        Bytes.concat(
            IntStream.range(0, count)
                .mapToObj(i -> owner.read(pageOffset(i), 4096))
                .toArray(byte[][]::new));
    assertThat(pages).isEqualTo(Bytes.concat(new byte[0x100], data));
    assertThat(peer.run(peer.transfer(RDMA_WRITE, key, START + 1, data.length)))
        .containsExactly(REM_ACCESS_ERR);
  }

  @Test
  void aListInMemoryCostsABusRoundTripMore() {
    long[] durationsPs = new long[2];
    for (int i = 0; i < 2; i++) {
      start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
      owner.run(registerPages(8 + i));
      durationsPs[i] = hosts.scheduler.nowPs();
    }

    assertThat(durationsPs[1] - durationsPs[0]).isBetween(350_000L, 400_000L);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 7})
  void aKlmKeyGathersItsPieces(int count) {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
    owner.write(0, noise(1 << 16));
    SgList pieces = new SgList();
    byte[] expected = {};
    for (int i = count; i > 0; i--) {
      owner.range(pieces, 5001L * i, 333L * i);
      expected = Bytes.concat(expected, owner.read(5001 * i, 333 * i));
    }

    owner.run(keyRequest(Opcode.REG_MR, new KeyOperation.RegisterPieces(key, START, OPEN, pieces)));

    assertThat(peer.run(peer.transfer(RDMA_READ, key, START + 7, expected.length - 7)))
        .containsExactly(SUCCESS);
    assertThat(peer.read(0, expected.length - 7))
        .isEqualTo(Arrays.copyOfRange(expected, 7, expected.length));
  }

  @Test
  void aKlmKeyCannotGrantMoreThanItsPiecesHave() {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
    int readOnly = owner.context.register(owner.at(0), 100, Access.LOCAL_READ).lkey();
    KeyOperation writable =
        new KeyOperation.RegisterPieces(key, 0, OPEN, new SgList().add(owner.at(0), 100, readOnly));

    assertThat(owner.run(keyRequest(Opcode.REG_MR, writable))).containsExactly(MW_BIND_ERR);
  }

  @Test
  void anInvalidatedKeyFailsThePeer() {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);

    assertThat(owner.run(registerPages(1), invalidation(Opcode.LOCAL_INV, key)))
        .containsExactly(SUCCESS, SUCCESS);
    assertThat(peer.run(peer.transfer(RDMA_READ, key, START, 8))).containsExactly(REM_ACCESS_ERR);
  }

  @Test
  void aKeyCannotBeInvalidatedUnderAnotherTag() {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
    int otherTag = owner.context.nextKey(key);

    assertThat(owner.run(registerPages(1), invalidation(Opcode.LOCAL_INV, otherTag)))
        .containsExactly(SUCCESS, MW_BIND_ERR);
  }

  @Test
  void anInvalidatedKeyFailsItsOwnerToo() {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
    SendRequest write = owner.transfer(RDMA_WRITE, peer.region.rkey(), peer.at(0), 0);
    write.sges.clear().add(START, 8, key);

    assertThat(owner.run(registerPages(1), write, invalidation(Opcode.LOCAL_INV, key), write))
        .containsExactly(SUCCESS, SUCCESS, SUCCESS, LOC_PROT_ERR);
  }

  @Test
  void sendWithInvalidateFreesTheKeyAndSaysSo() {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
    owner.run(registerPages(1));
    owner.postReceive(0, 64);

    assertThat(
            peer.run(
                invalidation(Opcode.SEND_WITH_INV, key), peer.transfer(RDMA_READ, key, START, 8)))
        .containsExactly(SUCCESS, REM_ACCESS_ERR);
    assertThat(owner.poll())
        .singleElement()
        .extracting("status", "flags", "immediate")
        .containsExactly(SUCCESS, WorkCompletion.WITH_INV, key);
  }

  @Test
  void aKeyMustBeFreeToBeRegisteredAndThenOnlyItsNewTagWorks() {
    start(DriverKind.KERNEL, KeyKind.FAST_REGISTER);
    int old = key;
    owner.run(registerPages(1), invalidation(Opcode.LOCAL_INV, key));
    key = owner.context.nextKey(key);
    assertThat(owner.run(registerPages(1))).containsExactly(SUCCESS);
    assertThat(
            peer.run(
                peer.transfer(RDMA_READ, key, START, 8), peer.transfer(RDMA_READ, old, START, 8)))
        .containsExactly(SUCCESS, REM_ACCESS_ERR);

    hosts.connect(QpType.RC);
    assertThat(owner.run(registerPages(1), registerPages(1)))
        .containsExactly(MW_BIND_ERR, WR_FLUSH_ERR);
  }

  @Test
  void aWindowOpensItsRangeFromZeroUntilItIsInvalidated() {
    start(DriverKind.USER, KeyKind.WINDOW_TYPE_2);
    owner.write(500, noise(100));

    assertThat(owner.run(bind(KeyKind.WINDOW_TYPE_2, Access.REMOTE_READ | Access.ZERO_BASED)))
        .containsExactly(SUCCESS);
    assertThat(peer.run(peer.transfer(RDMA_READ, key, 0, 100))).containsExactly(SUCCESS);
    assertThat(peer.read(0, 100)).isEqualTo(noise(100));
    assertThat(owner.run(invalidation(Opcode.LOCAL_INV, key))).containsExactly(SUCCESS);
    assertThat(peer.run(peer.transfer(RDMA_READ, key, 0, 100))).containsExactly(REM_ACCESS_ERR);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyAType2WindowIsTiedToItsQp(boolean type2) {
    KeyKind kind = type2 ? KeyKind.WINDOW_TYPE_2 : KeyKind.WINDOW_TYPE_1;
    start(DriverKind.USER, kind);
    owner.run(bind(kind, Access.REMOTE_WRITE));

    hosts.connect(QpType.RC);
    assertThat(peer.run(peer.transfer(RDMA_WRITE, key, owner.at(500), 100)))
        .containsExactly(type2 ? REM_ACCESS_ERR : SUCCESS);
    hosts.connect(QpType.RC);
    assertThat(owner.run(bind(kind, Access.REMOTE_WRITE)))
        .as("bound again")
        .containsExactly(type2 ? MW_BIND_ERR : SUCCESS);
  }

  @Test
  void aRegionCannotBeInvalidated() {
    start(DriverKind.USER, KeyKind.WINDOW_TYPE_2);

    assertThat(owner.run(invalidation(Opcode.LOCAL_INV, owner.region.rkey())))
        .containsExactly(MW_BIND_ERR);
  }

  private void start(DriverKind driver, KeyKind kind) {
    hosts = Benches.twoHosts(driver, "").connect(QpType.RC);
    owner = hosts.a;
    peer = hosts.b;
    key = owner.context.nextKey(owner.context.allocateKey(kind, 16));
  }

  /** Pages that are neither adjacent nor in order. */
  private static int pageOffset(int index) {
    return (40 - 2 * index) * 4096;
  }

  private SendRequest registerPages(int count) {
    List<Long> pages = IntStream.range(0, count).mapToObj(i -> owner.at(pageOffset(i))).toList();
    return keyRequest(
        Opcode.REG_MR,
        new KeyOperation.RegisterPages(key, START, count * 4096L - 0x100, OPEN, 4096, pages));
  }

  private SendRequest bind(KeyKind kind, int access) {
    return keyRequest(
        Opcode.BIND_MW,
        new KeyOperation.Bind(kind, key - 1, key, owner.region.lkey(), owner.at(500), 100, access));
  }

  private static byte[] noise(int lengthBytes) {
    byte[] bytes = new byte[lengthBytes];
    new Random(lengthBytes).nextBytes(bytes);
    return bytes;
  }
}
