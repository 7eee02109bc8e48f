package org.hcasim.hca.family.mlx5;

import static com.google.common.primitives.Bytes.concat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.verbs.Opcode.RDMA_READ;
import static org.hcasim.hca.verbs.Opcode.RDMA_WRITE;
import static org.hcasim.hca.verbs.Status.SUCCESS;

import com.google.common.primitives.Longs;
import java.util.Collections;
import java.util.stream.IntStream;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.host.bus.BusUse;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Protection;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.hcasim.hca.verbs.SignatureFailure;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * T10-DIF in a run. Each block is the bytes 0 to 255, twice. By long division its CRC is 0x4f10,
 * and that of eight such blocks 0x8f6d; its IP checksum is 0x7f80. Packets end in mid-block.
 */
class SignatureOffloadTest {
  private static final Protection DIF = Protection.type1(512, 0x1234, 7);
  private static final long FIRST_TAGS = 0x4f10_1234_0000_0007L;

  private final TwoHosts hosts =
      Benches.twoHosts(DriverKind.KERNEL, "")
          .connectWith(QpType.RC, init -> init.signatureOffload = true);
  private final TwoHosts.Side owner = hosts.a;
  private final TwoHosts.Side peer = hosts.b;
  private final int key = owner.context.allocateKey(KeyKind.SIGNATURE, 2);

  @Test
  void insertsOnTheWayOut() {
    owner.write(0, plain(3));
    register(null, DIF, Protection.CHECK_ALL, 1536);

    assertThat(read(1560)).isEqualTo(guarded(3));
    assertThat(status()).isNull();
  }

  /** A block is 512 bytes where it is plain, and 520 where it is protected. */
  @ParameterizedTest
  @CsvSource({"false, true, 4096, 4160", "true, false, 4160, 4096"})
  void theBusCarriesTheBytesThatMemoryHolds(
      boolean inMemory, boolean onWire, int memoryBytes, int wireBytes) {
    register(inMemory ? DIF : null, onWire ? DIF : null, 0, memoryBytes);
    AdapterView adapter = owner.host.adapters().get(0).view();
    read(wireBytes); // The key's first use also reads its translations.
    BusUse before = adapter.busUse();

    write(read(wireBytes));

    assertThat(adapter.busUse().dmaReadBytes() - before.dmaReadBytes()).isEqualTo(memoryBytes);
    assertThat(adapter.busUse().dmaWriteBytes() - before.dmaWriteBytes()).isEqualTo(memoryBytes);
  }

  @Test
  void checksAndStripsOnTheWayIn() {
    register(null, DIF, Protection.CHECK_ALL, 1536);

    write(guarded(3));

    assertThat(owner.read(0, 1544)).isEqualTo(concat(plain(3), new byte[8]));
    assertThat(status()).isNull();
  }

  @Test
  void protectionThatLiesApartIsInterleavedAndConverted() {
    Protection checksum =
        new Protection(
            512, Protection.Guard.IP_CHECKSUM, 0, 0x1234, 0xffff, 7, true, Protection.Escape.NONE);
    register(checksum, DIF, Protection.CHECK_ALL, 1024, 16);

    write(guarded(2));

    assertThat(owner.read(0, 1024)).isEqualTo(plain(2));
    assertThat(owner.read(1 << 16, 16))
        .isEqualTo(
            concat(
                Longs.toByteArray(0x7f80_1234_0000_0007L),
                Longs.toByteArray(0x7f80_1234_0000_0008L)));
    peer.write(0, new byte[1040]);
    assertThat(read(1040)).isEqualTo(guarded(2));
    assertThat(status()).isNull();
  }

  @Test
  void eightSmallBlocksBecomeOneLargeOne() {
    owner.write(0, guarded(8));
    register(DIF, Protection.type1(4096, 0xabcd, 1), Protection.CHECK_ALL, 8 * 520);

    assertThat(read(4104)).isEqualTo(concat(plain(8), Longs.toByteArray(0x8f6d_abcd_0000_0001L)));
    assertThat(status()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "512, GUARD, 0x4f10, 0x4e10",
    "515, APPLICATION_TAG, 0x1234, 0x1235",
    "519, REFERENCE_TAG, 8, 9"
  })
  void theFirstBadBlockIsReportedOnTheKeyAndNotAsACompletion(
      int flipped, SignatureFailure.Field field, long expected, long actual) {
    byte[] wire = guarded(3);
    wire[520 + flipped] ^= 1;
    wire[1040] ^= 1;
    register(null, DIF, Protection.CHECK_ALL, 1536);
    long cqesBefore = owner.adapter.view().counters().cqeWrites;

    write(wire);

    assertThat(owner.adapter.view().counters().cqeWrites - cqesBefore).isEqualTo(1);
    assertThat(owner.context.checkSignature(key)).as("before the poll").isNull();
    assertThat(status()).isEqualTo(new SignatureFailure(field, expected, actual, 512));
    assertThat(status()).isNull();
  }

  @Test
  void dataThatRottedInMemoryIsCaughtAsItsOwnerSendsItAndKeepsItsOldGuard() {
    byte[] stored = guarded(1);
    stored[0] = 1;
    owner.write(0, stored);
    register(DIF, DIF, Protection.CHECK_ALL, 520);
    SendRequest write = owner.transfer(RDMA_WRITE, peer.region.rkey(), peer.at(0), 0);
    write.sges.clear().add(0, 520, key);

    assertThat(owner.run(write)).containsExactly(SUCCESS);

    assertThat(status())
        .isEqualTo(new SignatureFailure(SignatureFailure.Field.GUARD, 0xfb4e, 0x4f10, 0));
    assertThat(peer.read(0, 520)).isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource({
    "NONE,                      0x3f, 0xffff, 0x0bad123400000007, false", // the guard is not
    // checked
    "NONE,                      0xff, 0xff00, 0x4f1012ee00000007, false", // nor half the tag
    "NONE,                      0xff, 0xffff, 0x4f10ffffffffffff, true",
    "APPLICATION,               0xff, 0xffff, 0x0badffff00000bad, false",
    "APPLICATION_AND_REFERENCE, 0xff, 0xffff, 0x0badffff00000bad, true",
    "APPLICATION_AND_REFERENCE, 0xff, 0xffff, 0x0badffffffffffff, false",
  })
  void masksAndEscapesExemptABlock(
      Protection.Escape escape, int checkMask, int tagMask, long tags, boolean fails) {
    register(
        null,
        new Protection(512, Protection.Guard.CRC, 0, 0x1234, tagMask, 7, true, escape),
        checkMask,
        512);

    write(concat(plain(1), Longs.toByteArray(tags)));

    assertThat(status() != null).isEqualTo(fails);
  }

  @Test
  void theGuardStartsFromTheSeedInThePsv() {
    register(
        null,
        new Protection(
            512, Protection.Guard.IP_CHECKSUM, 0x0102, 0, 0, 0, false, Protection.Escape.NONE),
        0,
        1024);

    byte[] block = concat(new byte[512], Longs.toByteArray(0xfefd_0000_0000_0000L));
    assertThat(read(1040)).isEqualTo(concat(block, block));
  }

  @Test
  void partOfABlockFailsTheRequestOnceThoughItIsThreeWqes() {
    SendRequest next = owner.transfer(RDMA_WRITE, peer.region.rkey(), peer.at(0), 8);

    assertThat(owner.run(request(null, DIF, 0, 700), next))
        .containsExactly(Status.MW_BIND_ERR, Status.WR_FLUSH_ERR);
  }

  private void register(Protection memory, Protection wire, int checkMask, int... lengths) {
    assertThat(owner.run(request(memory, wire, checkMask, lengths))).containsExactly(SUCCESS);
  }

  /** The data lies at offset 0, and any separate protection at 64 KiB. */
  private SendRequest request(Protection memory, Protection wire, int checkMask, int... lengths) {
    SgList buffers = new SgList();
    IntStream.range(0, lengths.length).forEach(i -> owner.range(buffers, i << 16, lengths[i]));
    int access = Access.LOCAL_WRITE | Access.REMOTE_READ | Access.REMOTE_WRITE;
    return Benches.keyRequest(
        Opcode.REG_SIG_MR,
        new KeyOperation.RegisterSignature(key, access, buffers, memory, wire, checkMask));
  }

  private byte[] read(int lengthBytes) {
    assertThat(peer.run(peer.transfer(RDMA_READ, key, 0, lengthBytes))).containsExactly(SUCCESS);
    return peer.read(0, lengthBytes);
  }

  private void write(byte[] bytes) {
    peer.write(0, bytes);
    assertThat(peer.run(peer.transfer(RDMA_WRITE, key, 0, bytes.length))).containsExactly(SUCCESS);
  }

  private SignatureFailure status() {
    assertThat(owner.poll()).isEmpty();
    return owner.context.checkSignature(key);
  }

  private static byte[] plain(int blocks) {
    byte[] half = new byte[256];
    IntStream.range(0, half.length).forEach(i -> half[i] = (byte) i);
    return concat(Collections.nCopies(2 * blocks, half).toArray(byte[][]::new));
  }

  private static byte[] guarded(int blocks) {
    return concat(
        IntStream.range(0, blocks)
            .mapToObj(i -> concat(plain(1), Longs.toByteArray(FIRST_TAGS + i)))
            .toArray(byte[][]::new));
  }
}
