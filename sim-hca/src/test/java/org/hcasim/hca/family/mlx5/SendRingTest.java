package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.driver.DriverKind.KERNEL;
import static org.hcasim.hca.driver.DriverKind.USER;
import static org.hcasim.hca.family.mlx5.Benches.request;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.family.mlx5.driver.Mlx5Options;
import org.hcasim.hca.family.mlx5.inspect.Mlx5Inspector;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From the user driver's ring and doorbell to what the adapter makes of them. */
class SendRingTest {
  /** Enough blocks pass to wrap the ring many times, and the 16-bit counter once. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whateverIsPostedIsDecodedHoweverTheFetchesCutIt(boolean signed) {
    Bench<Mlx5Options> bench =
        Benches.with(
            Benches.empty(USER, "'wqe_signature': " + signed),
            QpType.RC,
            new QpCaps(4, 0, 8, 0, 828),
            init -> {});
    Random random = new Random(1);
    byte[] payload = new byte[828];
    random.nextBytes(payload);
    bench.memory().write(0x1000, payload, 0, payload.length);
    SendQueueReader reader = bench.context().sendQueue();

    for (long blocks = 0; blocks < 70_000; ) {
      SendRequest[] list = new SendRequest[1 + random.nextInt(4)];
      Arrays.setAll(list, i -> randomWrite(random));
      assertThat(bench.qp().postSend(list, list.length)).isEqualTo(list.length);
      List<SendWqe> wqes = new ArrayList<>();
      SendQueueReader.Sink sink =
          () -> {
            wqes.add(new SendWqe());
            return wqes.get(wqes.size() - 1);
          };
      long readBefore = bench.reads().ringBytes;
      while (reader.hasUnfetched()) {
        reader.planFetch(64 << random.nextInt(5), bench.reads());
        reader.decodeFetched(sink);
      }

      assertThat(wqes).hasSameSizeAs(list);
      long listBlocks = 0;
      for (int i = 0; i < list.length; i++) {
        assertSame(list[i], wqes.get(i), payload);
        listBlocks += (wqes.get(i).wqeBytes + 63) / 64;
      }
      assertThat(bench.reads().ringBytes - readBefore).isEqualTo(64 * listBlocks);
      blocks += listBlocks;
      bench.outstandingSends().add(wqes.get(list.length - 1));
      bench.completeSend(Status.SUCCESS);
      assertThat(bench.poll(2))
          .extracting(wc -> wc.wrId)
          .containsExactly(list[list.length - 1].wrId);
      bench.device().takeStores();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'',                       3, 0x7f", // an unknown opcode
    "'',                       2, 0x05", // another counter
    "'',                       6, 0x24", // another QP
    "'',                       7, 0x00", // no size
    "'',                       7, 0x01", // a write without its remote address
    "'',                       7, 0xff", // longer than what was announced
    "'',                      32, 0x81", // inline data that runs past the end
    "'''wqe_signature'': true', 40, 0x01", // any byte at all
  })
  void badBytesFailTheirWqe(String options, int offset, String value) {
    Bench<Mlx5Options> bench = Benches.rc(USER, options);
    bench.qp().postSend(new SendRequest[] {write(8, 0), write(8, 0)}, 2);
    RingLocation ring = bench.ring(QueueKind.SEND);
    bench.memory().writeByte(ring.buffer().address(ring.offset() + offset), Integer.decode(value));

    assertThat(bench.fetchSends())
        .extracting(wqe -> wqe.fault)
        .containsExactly(Status.LOC_QP_OP_ERR, Status.SUCCESS);
  }

  @Test
  void theAdapterAndNotTheDriverRejectsAReadOnUc() {
    Bench<Mlx5Options> bench =
        Benches.with(Benches.empty(USER, ""), QpType.UC, Benches.SMALL, init -> {});

    assertThat(bench.qp().postSend(request(Opcode.RDMA_READ, 0))).isTrue();
    assertThat(bench.fetchSends().get(0).fault).isEqualTo(Status.LOC_QP_OP_ERR);
  }

  @ParameterizedTest
  @CsvSource({
    "'',                            8, false,  64",
    "'''blueflame'': false',         8, true,    8",
    "'''prefer_blueflame'': false',  8, false,   8",
    "'''prefer_blueflame'': false',  8, true,   64",
    "'''blueflame_register'': 128', 28, true,   64",
    "'''blueflame_register'': 128', 29, true,    8",
  })
  void blueFlameSettingsDecideWhatIsStored(
      String options, int length, boolean inline, int storedBytes) {
    Bench<Mlx5Options> bench = Benches.rc(USER, options);
    bench.qp().postSend(write(length, inline ? SendFlags.INLINE : 0));

    assertThat(bench.device().takeStores().get(0).bytes()).hasSize(storedBytes);
    assertThat(bench.fetchSends()).hasSize(1);
    assertThat(bench.reads().ringBytes > 0).as("fetched").isEqualTo(storedBytes == 8);
  }

  @Test
  void theFirstQpsHaveARegisterEachAndTheRestTakeTurns() {
    Bench<Mlx5Options> bench =
        Benches.empty(USER, "'dedicated_registers': 1, 'shared_registers': 2");
    for (int i = 0; i < 5; i++) {
      Benches.with(bench, QpType.RC, Benches.SMALL, init -> {}).qp().postSend(write(8, 0));
    }

    assertThat(bench.device().takeStores())
        .extracting((MmioStore store) -> store.page() + ":" + Integer.toHexString(store.offset()))
        .containsExactly("0:800", "0:a00", "1:800", "0:b00", "1:900");
  }

  @Test
  void aChangedOptionThatTheDriverNeverReadsIsNamed() {
    Mlx5Family family = new Mlx5Family();
    Mlx5Options changed =
        Benches.options("'blueflame': false, 'shared_registers': 2, 'umr_fence': 'none'");

    assertThat(family.idleOptions(Benches.options(""), KERNEL)).isEmpty();
    assertThat(family.idleOptions(changed, KERNEL))
        .map(clause -> clause.substring(0, clause.indexOf(' ')))
        .containsExactly("blueflame", "shared_registers");
    assertThat(family.idleOptions(changed, USER))
        .map(clause -> clause.substring(0, clause.indexOf(' ')))
        .containsExactly("umr_fence", "shared_registers");
  }

  @Test
  void anAdapterWithoutAtomicsRefusesThem() {
    Bench<Mlx5Options> bench = Benches.rc(USER, "'atomics': false");

    assertThat(bench.driver().supports(Opcode.ATOMIC_CMP_AND_SWP)).isFalse();
    assertThat(bench.qp().postSend(request(Opcode.ATOMIC_CMP_AND_SWP, 0))).isFalse();
    assertThat(bench.qp().refusal()).isEqualTo(Errno.EOPNOTSUPP);
  }

  @Test
  void twoGibibytesAreWrittenAsZero() {
    Bench<Mlx5Options> bench = Benches.rc(USER, "");

    assertThat(bench.qp().postSend(write((1L << 31) + 1, 0))).isFalse();
    assertThat(bench.qp().postSend(write(1L << 31, 0))).isTrue();
    assertThat(Benches.sendRing(bench, 32, 4)).isEqualTo("00000000");
    assertThat(bench.fetchSends().get(0).sges.totalBytes()).isEqualTo(1L << 31);
  }

  @ParameterizedTest
  @CsvSource({"0x102, 000000000102", "0x10000, 000000010000"})
  void onRoceADatagramNamesItsPortByMac(int lid, String mac) {
    Bench<Mlx5Options> bench =
        new Bench<>(
            new BenchSetup<>(new Mlx5Inspector(), Benches.options(""), USER, Layer.ROCE, 4096));
    bench.createCq(1);
    Benches.with(bench, QpType.UD, Benches.SMALL, init -> {});
    SendRequest send = request(Opcode.SEND, 0);
    send.addressHandle = bench.driver().createAddressHandle(AddressAttributes.of(lid, 5));
    bench.qp().postSend(send);

    assertThat(Benches.sendRing(bench, 16 + 12, 14)).isEqualTo(Benches.hex("0a 00 c000 z4 " + mac));
    assertThat(bench.fetchSends().get(0))
        .extracting(wqe -> wqe.destinationLid, wqe -> wqe.serviceLevel)
        .containsExactly(lid, 5);
  }

  private static SendRequest write(long lengthBytes, int flags) {
    SendRequest write = request(Opcode.RDMA_WRITE, flags);
    write.sges.add(0x1000, lengthBytes, 0xaa00);
    return write;
  }

  private static SendRequest randomWrite(Random random) {
    boolean inline = random.nextInt(4) > 0;
    SendRequest write = write(1 + random.nextInt(828), inline ? SendFlags.INLINE : 0);
    for (int more = inline ? 0 : random.nextInt(8); more > 0; more--) {
      write.sges.add(random.nextLong(), 1 + random.nextInt(1 << 20), random.nextInt());
    }
    write.wrId = random.nextLong();
    write.remoteAddress = random.nextLong();
    return write;
  }

  private static void assertSame(SendRequest request, SendWqe wqe, byte[] payload) {
    assertThat(wqe.fault).isEqualTo(Status.SUCCESS);
    assertThat(wqe.remoteAddress).isEqualTo(request.remoteAddress);
    assertThat(wqe.inlineBytes + wqe.sges.totalBytes()).isEqualTo(request.sges.totalBytes());
    assertThat(Arrays.mismatch(wqe.inline, 0, wqe.inlineBytes, payload, 0, wqe.inlineBytes))
        .isNegative();
    for (int i = 0; i < wqe.sges.size(); i++) {
      assertThat(wqe.sges.address(i)).isEqualTo(request.sges.address(i));
      assertThat(wqe.sges.lkey(i)).isEqualTo(request.sges.lkey(i));
    }
  }
}
