package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.family.mlx5.Benches.hex;
import static org.hcasim.hca.family.mlx5.Benches.request;
import static org.hcasim.hca.family.mlx5.Benches.sendRing;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.family.mlx5.driver.Mlx5Options;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Protection;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Segmentation;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The kernel driver's WQEs, against bytes worked out from the formats. On a bench the DMA key is
 * 0x20000 and the first key allocated is 0x20100.
 */
class KernelBytesTest {
  private static final int WRITABLE = Access.LOCAL_WRITE | Access.REMOTE_WRITE;

  private Bench<Mlx5Options> bench = Benches.rc(DriverKind.KERNEL, "");

  @Test
  void localInvalidate() {
    SendRequest invalidate = request(Opcode.LOCAL_INV, SendFlags.SIGNALED);
    invalidate.invalidateKey = 0x11223344;
    post(invalidate);

    assertThat(sendRing(bench, 0, 128))
        .isEqualTo(
            hex("00 0000 25 000123 08  000000 08 11223344  80 z7 0000000020000000 z32  40 z63"));
  }

  @Test
  void aLongPageListStaysInMemoryForTheAdapterToRead() {
    post(registerPages(9, WRITABLE));

    assertThat(sendRing(bench, 0, 136))
        .isEqualTo(
            hex(
                """
                00 0000 25 000123 09  000000 20 00020101
                20 000000 0008 0000 00000000209e2143 z32
                0000 ad 00 ffffff01 00000000 01000000 0000000000007100 0000000000000800
                z20 00000008 000000 0c z4
                00000080 00020000
                """));
    long list = HexFormat.fromHexDigitsToLong(sendRing(bench, 136, 8));
    assertThat(bench.memory().readLong(list)).isEqualTo(0x10_0003);
    assertThat(bench.memory().readLong(list + 64)).isEqualTo(0x90_0003);
    assertThat(bench.fetchSends().get(0).indirectBytes).isEqualTo(128);
  }

  @Test
  void aShortPageListGoesInTheWqe() {
    post(registerPages(2, Access.LOCAL_WRITE | Access.REMOTE_ATOMIC));

    assertThat(sendRing(bench, 0, 192))
        .isEqualTo(
            hex(
                """
                00 0000 25 000123 0c  000000 20 00020101
                a0 000000 0004 0000 0000000020be2143 z32
                0000 cd 00 ffffff01 00000000 01000000 0000000000007100 0000000000000800
                z20 00000004 000000 0c z4
                0000000000100003 0000000000200003 z48
                """));
    assertThat(bench.fetchSends().get(0).indirectBytes).isZero();
  }

  @Test
  void pieces() {
    SendRequest register = request(Opcode.REG_MR, 0);
    register.keyOperation =
        new KeyOperation.RegisterPieces(
            bench.driver().allocateKey(KeyKind.FAST_REGISTER, 2) + 1,
            0x40,
            Access.REMOTE_READ,
            new SgList().add(0x1001, 3, 0xaa00).add(0x2002, 0x10, 0xbb00));
    post(register);

    assertThat(sendRing(bench, 16, 176))
        .isEqualTo(
            hex(
                """
                a0 000000 0004 0000 00000000209e2143 z32
                0000 96 00 ffffff01 00000000 01000000 0000000000000040 0000000000000013
                z20 00000008 z8
                00000003 0000aa00 0000000000001001  00000010 0000bb00 0000000000002002 z32
                """));
  }

  @Test
  void aSignatureRequestIsAUmrAndTwoPsvsInOneSlot() {
    bench =
        Benches.with(
            Benches.empty(DriverKind.KERNEL, ""),
            QpType.RC,
            Benches.SMALL,
            init -> init.signatureOffload = true);
    Protection wire =
        new Protection(
            512,
            Protection.Guard.IP_CHECKSUM,
            0xffff,
            0x1234,
            0xff00,
            7,
            false,
            Protection.Escape.APPLICATION_AND_REFERENCE);
    SendRequest sign = request(Opcode.REG_SIG_MR, SendFlags.SIGNALED);
    sign.keyOperation =
        new KeyOperation.RegisterSignature(
            bench.driver().allocateKey(KeyKind.SIGNATURE, 2) + 1,
            WRITABLE,
            new SgList().add(0x8000, 1024, 0xaa00).add(0x9000, 16, 0xbb00),
            Protection.type1(512, 0x1234, 7),
            wire,
            Protection.CHECK_ALL);
    post(sign);

    assertThat(sendRing(bench, 0, 384))
        .isEqualTo(
            hex(
                """
                00 0000 25 000123 10  000000 28 00020101
                a0 000000 0004 0004 00000000209e3343 z32
                0000 ae 00 ffffff01 00000000 41000001 z8 0000000000000410
                00000004 z16 00000004 z8
                00000208 00000400 00000002 0000 0002
                0200 0200 0000aa00 0000000000008000  0008 0008 0000bb00 0000000000009000 z16
                90 ff 3f 01 00000400 00000002 00000001 z16
                c000 1234 00000007 02 80 000000 02 ff00
                c000 1234 00000007 01 80 000000 41 ffff
                00 0004 20 000123 02  000000 22 z4  00000001 z4 0000 1234 00000007 z32
                00 0005 20 000123 02  000000 22 z4  00000002 z4 ffff 1234 00000007 z32
                """));
    assertThat(bench.fetchSends())
        .extracting(wqe -> wqe.continuesRequest)
        .containsExactly(false, true, true);
    assertThat(bench.qp().postSend(sign)).as("before its status is checked").isFalse();
    assertThat(bench.qp().refusal()).isEqualTo(Errno.EINVAL);
    SendRequest[] sends =
        IntStream.range(0, 8).mapToObj(i -> request(Opcode.SEND, 0)).toArray(SendRequest[]::new);
    assertThat(bench.qp().postSend(sends, 8)).isEqualTo(7);
  }

  @Test
  void everyWqeOfAnLsoQpHasAnEthernetSegment() {
    bench =
        Benches.with(
            Benches.empty(DriverKind.KERNEL, ""),
            QpType.UD,
            Benches.SMALL,
            init -> init.maxTsoHeaderBytes = 64);
    bench.memory().write(0x500, HexFormat.of().parseHex("a1a2a3a4a5"), 0, 5);
    SendRequest send = request(Opcode.TSO, SendFlags.IP_CSUM);
    send.addressHandle = bench.driver().createAddressHandle(AddressAttributes.of(9, 3));
    send.remoteQpn = 0x77;
    send.remoteQkey = 0xb1b;
    send.segmentation = new Segmentation(0x500, 5, 1460);
    send.sges.add(0x6000, 9000, 0xaa00);
    post(send);
    send.opcode = Opcode.SEND;
    send.flags = 0;
    post(send);

    String datagram = " 00000b1b z4 80000077 03 00 0009 z32 z16 ";
    String data = " 00002328 0000aa00 0000000000006000 ";
    assertThat(sendRing(bench, 0, 128 + 112))
        .isEqualTo(
            hex(
                ("00 0000 0e 000123 08 z8"
                        + datagram
                        + "z4 c0 00 05b4 z4 0005 a1a2a3a4a5 z13"
                        + data)
                    + ("00 0002 0a 000123 07 z8" + datagram + "z16" + data)));
  }

  @ParameterizedTest
  @CsvSource({"none, 00", "small, 20", "strong, 60"})
  void aRegistrationFencesTheRestOfItsListAndOneMore(String umrFence, String ownFlags) {
    bench = Benches.rc(DriverKind.KERNEL, "'umr_fence': '" + umrFence + "'");
    post(
        registerPages(2, WRITABLE), request(Opcode.SEND, 0), request(Opcode.SEND, SendFlags.FENCE));
    post(request(Opcode.SEND, 0), request(Opcode.SEND, 0), request(Opcode.SEND, SendFlags.FENCE));

    assertThat(
            IntStream.of(0, 3, 4, 5, 6, 7).mapToObj(block -> sendRing(bench, 64 * block + 11, 1)))
        .containsExactly(ownFlags, "20", "80", "20", "00", "40");
    List<SendWqe> wqes = bench.fetchSends();
    assertThat(wqes.get(0).stronglyOrdered).isEqualTo(umrFence.equals("strong"));
    assertThat(wqes.subList(1, 6))
        .extracting(wqe -> wqe.smallFenced)
        .containsExactly(true, true, true, false, false);
    assertThat(wqes.subList(1, 6))
        .extracting(wqe -> wqe.fenced)
        .containsExactly(false, true, false, false, true);
  }

  @Test
  void ringsEightBytesAtAlternateHalves() {
    SendRequest send = request(Opcode.SEND, 0);
    send.sges.add(0x6000, 8, 0xaa00);
    post(send);
    post(send);

    assertThat(bench.device().takeStores())
        .containsExactly(
            new MmioStore(0, 0x800, "0000000a00012302"),
            new MmioStore(0, 0x900, "0000010a00012302"));
  }

  @Test
  void refusesWhatItDoesNotOffer() {
    SendRequest inlineRegistration = registerPages(2, WRITABLE);
    inlineRegistration.flags = SendFlags.INLINE;

    assertThat(refusal(request(Opcode.ATOMIC_FETCH_AND_ADD, 0))).isEqualTo(Errno.EOPNOTSUPP);
    assertThat(refusal(inlineRegistration)).isEqualTo(Errno.EINVAL);
    assertThat(refusal(request(Opcode.BIND_MW, 0))).isEqualTo(Errno.EINVAL);
    assertThat(refusal(request(Opcode.TSO, 0))).isEqualTo(Errno.EINVAL);
    assertThat(bench.device().takeStores()).isEmpty();
  }

  private SendRequest registerPages(int count, int access) {
    List<Long> pages = LongStream.rangeClosed(1, count).map(i -> i << 20).boxed().toList();
    SendRequest register = request(Opcode.REG_MR, 0);
    register.keyOperation =
        new KeyOperation.RegisterPages(
            bench.driver().allocateKey(KeyKind.FAST_REGISTER, count) + 1,
            0x7100,
            0x800,
            access,
            4096,
            pages);
    return register;
  }

  private void post(SendRequest... requests) {
    assertThat(bench.qp().postSend(requests, requests.length)).isEqualTo(requests.length);
  }

  private Errno refusal(SendRequest request) {
    assertThat(bench.qp().postSend(request)).isFalse();
    return bench.qp().refusal();
  }
}
