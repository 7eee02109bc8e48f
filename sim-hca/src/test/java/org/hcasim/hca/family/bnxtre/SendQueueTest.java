package org.hcasim.hca.family.bnxtre;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.hca.verbs.SendFlags.INLINE;
import static org.hcasim.hca.verbs.SendFlags.SIGNALED;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.inspect.BusReadCounter;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the adapter makes of a send ring, and what only the kernel driver writes. */
class SendQueueTest {
  @ParameterizedTest
  @ValueSource(strings = {"{}", "{'push': true, 'pow2': true}", BnxtBench.VARIABLE})
  void wqesOfEverySizeComeBackWholeOverManyLaps(String options) {
    BnxtBench rig = new BnxtBench(DriverKind.USER, options).connect(40);
    Random random = new Random(1);
    byte[] data = new byte[96];
    random.nextBytes(data);
    rig.bench.memory().write(0x5000, data, 0, data.length);
    for (int round = 0; round < 200; round++) {
      SendRequest[] list = new SendRequest[1 + random.nextInt(40)];
      for (int i = 0; i < list.length; i++) {
        list[i] = BnxtBench.write(i, 1 + random.nextInt(96), SIGNALED | random.nextInt(2) * INLINE);
        list[i].remoteAddress = random.nextLong();
      }
      rig.post(list);
      List<SendWqe> wqes = rig.bench.fetchSends();
      assertThat(wqes).hasSize(list.length);
      for (int i = 0; i < list.length; i++) {
        SendWqe wqe = wqes.get(i);
        assertThat(wqe.fault).isEqualTo(Status.SUCCESS);
        assertThat(wqe.remoteAddress).isEqualTo(list[i].remoteAddress);
        assertThat(wqe.inlineBytes + wqe.sges.totalBytes()).isEqualTo(list[i].sges.totalBytes());
        assertThat(HexFormat.of().formatHex(wqe.inline, 0, wqe.inlineBytes))
            .isEqualTo(HexFormat.of().formatHex(data, 0, wqe.inlineBytes));
        rig.bench.completeSend(Status.SUCCESS);
        assertThat(rig.poll(2)).containsExactly(i + " SUCCESS");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"{} | 1280", BnxtBench.VARIABLE + " | 480"})
  void aStaticWqeCosts128BytesOfBusAndAVariableOneItsSlots(String options, int bytes) {
    BnxtBench rig = new BnxtBench(DriverKind.USER, options).connect(16);
    rig.post(10, BnxtBench.write(0));
    rig.bench.fetchSends();
    assertThat(rig.bench.reads().ringBytes).isEqualTo(bytes);
  }

  @Test
  void aDoorbellThatWasOvertakenIsDroppedByItsEpoch() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{}").connect(100);
    List<String> doorbells = new ArrayList<>();
    for (int lap = 0; lap < 3; lap++) {
      rig.post(100, BnxtBench.write(0));
      doorbells.addAll(rig.stores());
      rig.bench.fetchSends();
      for (int i = 0; i < 100; i++) {
        rig.bench.completeSend(Status.SUCCESS);
        rig.poll(1);
      }
      rig.stores();
    }
    // The ring has 229 entries, so the third doorbell is index 71 of the second lap.
    assertThat(doorbells)
        .containsExactly("6400000001000004", "c800000001000004", "4700000101000004");
    MmioPage page = rig.bench.device().mapDoorbellPage();
    page.write(0, HexFormat.of().parseHex("c800000001000004"), 0, 8);
    assertThat(rig.bench.context().sendQueue().hasUnfetched()).isFalse();
    page.write(0, HexFormat.of().parseHex("c800000101000004"), 0, 8);
    assertThat(rig.bench.context().sendQueue().hasUnfetched()).isTrue();
  }

  @Test
  void aPushedWqeIsNotFetchedAndItsCqeSaysSo() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{'push': true}").connect(16);
    rig.post(BnxtBench.write(0, 96, INLINE | SIGNALED));
    assertThat(rig.bench.fetchSends().get(0).inlineBytes).isEqualTo(96);
    assertThat(rig.bench.reads().ringBytes).isZero();
    rig.bench.completeSend(Status.SUCCESS);
    long cqe = rig.bench.ring(QueueKind.CQ).buffer().address(0);
    assertThat(rig.bench.memory().readByte(cqe + 24)).isEqualTo(0x21);

    // Behind a WQE that has not been read, a copy is of no use.
    rig.post(BnxtBench.write(1), BnxtBench.write(2, 8, INLINE));
    assertThat(rig.bench.fetchSends()).hasSize(2);
    assertThat(rig.bench.reads().ringBytes).isEqualTo(256);
  }

  @Test
  void onlyFifteenQpsPushUntilOneIsDestroyed() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{'push': true}");
    var first = rig.connect(1).bench.qp();
    List<Integer> stores = new ArrayList<>();
    for (int qp = 2; qp <= 17; qp++) {
      if (qp == 17) {
        first.destroy();
      }
      rig.connect(1).post(BnxtBench.write(0, 8, INLINE));
      stores.add(rig.stores().size());
    }
    assertThat(stores.subList(13, 16)).containsExactly(3, 1, 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"{} | 336", "{'chip': 'p4'} | 168", "{'msn_table': true} | 8"})
  void aRetrySearchesAPsnTableAndIndexesAnMsnTable(String options, int bytesRead) {
    BnxtBench rig = new BnxtBench(DriverKind.USER, options).connect(64);
    rig.post(40, BnxtBench.write(0, 3000, 0));
    rig.bench.fetchSends();
    BusReadCounter reads = new BusReadCounter();
    // Each WQE is three packets, so PSN 161 is in the 21st.
    rig.bench.context().sendQueue().planRetry(161, reads);
    assertThat(reads.dependentBytes).isEqualTo(bytesRead);
    assertThat(reads.pageWalks).isEqualTo(1);
  }

  @Test
  void theKernelNotesTheWqeTypeInItsTableAndNeverPushes() {
    BnxtBench rig = new BnxtBench(DriverKind.KERNEL, "{'push': true}").connect(127);
    rig.post(BnxtBench.write(0, 2049, 0), BnxtBench.write(1, 8, INLINE));
    assertThat(rig.sendBytes(256 * 128, 32))
        .isEqualTo("64000004670000000000000000000000" + "67000004680000000100000000000000");
    assertThat(rig.stores()).containsExactly("0200000001000004");
  }

  @Test
  void theKernelRegistersAndInvalidatesWithHeadersAlone() {
    BnxtBench rig = new BnxtBench(DriverKind.KERNEL, BnxtBench.VARIABLE).connect(16);
    int key = rig.bench.driver().allocateKey(KeyKind.FAST_REGISTER, 2) + 1;
    SendRequest register = new SendRequest();
    register.opcode = Opcode.REG_MR;
    register.keyOperation =
        new KeyOperation.RegisterPages(key, 0x1234_5100, 5000, 2, 4096, List.of(0x9000L, 0x3000L));
    SendRequest invalidate = new SendRequest();
    invalidate.opcode = Opcode.LOCAL_INV;
    invalidate.invalidateKey = key;
    rig.post(register, invalidate);

    assertThat(key).isEqualTo(0x20101);
    assertThat(rig.sendBytes(0, 16)).isEqualTo("0d00050c" + "01010200" + "8813000000" + "00004c");
    assertThat(rig.sendBytes(24, 16)).isEqualTo("0051341200000000" + "0c000200" + "01010200");
    long table = Long.reverseBytes(HexFormat.fromHexDigitsToLong(rig.sendBytes(16, 8)));
    assertThat(rig.bench.memory().readLongLe(table + 8)).isEqualTo(0x3001);

    var keys = rig.bench.device().keys();
    List<SendWqe> wqes = rig.bench.fetchSends();
    assertThat(wqes.get(0).indirectBytes).isEqualTo(16);
    assertThat(wqes.get(0).keyUpdate.applyTo(keys, 1)).isEqualTo(Status.SUCCESS);
    assertThat(wqes.get(0).keyUpdate.applyTo(keys, 1)).isEqualTo(Status.MW_BIND_ERR);
    assertThat(keys.check(key, 0x1234_5100, 5000, 2, 1)).isNotNull();
    assertThat(keys.check(key, 0x1234_5100, 5000, 4, 1)).isNull();
    assertThat(wqes.get(1).keyUpdate.applyTo(keys, 1)).isEqualTo(Status.SUCCESS);
    assertThat(keys.check(key, 0x1234_5100, 1, 2, 1)).isNull();
  }

  @Test
  void theUserDriverHasNoKeyRequests() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{}").connect(16);
    SendRequest invalidate = new SendRequest();
    invalidate.opcode = Opcode.LOCAL_INV;
    assertThat(rig.bench.qp().postSend(invalidate)).isFalse();
    assertThat(rig.bench.qp().refusal()).isEqualTo(Errno.EINVAL);
    assertThatThrownBy(() -> rig.bench.driver().allocateKey(KeyKind.FAST_REGISTER, 1))
        .hasMessageContaining("set driver to kernel");
  }

  @Test
  void aVariableRingOfTooManySlotsIsRefusedWithTheDepthThatFits() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{'wqe_mode': 'variable', 'max_sge': 13}");
    // 65,536 slots hold 4,369 WQEs of 15, of which 129 are reserved.
    assertThatThrownBy(() -> rig.connect(QpType.RC, new QpCaps(4351, 0, 13, 1, 0)))
        .hasMessageContaining("4240 would fit");
  }
}
