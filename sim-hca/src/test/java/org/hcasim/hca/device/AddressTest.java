package org.hcasim.hca.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.hcasim.hca.Refused.assertRefused;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.config.AdapterDefaults;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.device.ScriptedHosts.Stack;
import org.hcasim.hca.device.frame.FrameFormat;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.WorkCompletion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each field of an address has its effect, and a value that hardware refuses is refused. */
class AddressTest {
  private static final int RATE_2_5_GBPS = 2;
  private static final AddressAttributes.GlobalRoute ROUTE =
      new AddressAttributes.GlobalRoute(0xfe80L << 48, 2, 0, 0x12345, 9, 0x68);

  private static WorkCompletion receive(ScriptedHosts pair, AddressAttributes address) {
    pair.connect(QpType.UD).b.qp.postReceive(pair.b.receive(0, 140));
    pair.run(pair.datagram(100, address));
    return pair.b.poll().get(0);
  }

  private static long lastGapPs(ScriptedHosts pair, RdmaPacket.Type type) {
    List<ScriptedCable.Seen> seen = pair.cable.seen(type);
    return seen.get(seen.size() - 2).timePs() - seen.get(seen.size() - 3).timePs();
  }

  private static void assertInvalid(ThrowingCallable call, String cause) {
    assertRefused(call, Errno.EINVAL, cause);
  }

  @ParameterizedTest
  @EnumSource(names = {"MLX5", "TAVOR", "ARBEL"})
  void aGlobalRouteOnInfiniBandSendsAGrh(Stack stack) {
    ScriptedHosts pair = new ScriptedHosts(stack);
    assertThat(receive(pair, new AddressAttributes(2, 0, 0, 0, 1, ROUTE)).flags)
        .isEqualTo(WorkCompletion.GRH);
    assertThat(pair.cable.log.get(0).extensionBytes()).isEqualTo(8 + 40);
    // The length, 0x7c, counts the BTH, the DETH, the payload and the ICRC.
    assertThat(HexFormat.of().formatHex(pair.b.read(0, 40)))
        .isEqualTo(
            "66812345007c1b09"
                + "fe800000000000000000000000000001"
                + "fe800000000000000000000000000002");

    assertThat(receive(pair, AddressAttributes.of(2, 0)).flags).isZero();
  }

  @Test
  void aConnectedQpsGrhIsCapturedBeforeItsBth() {
    ScriptedHosts pair = new ScriptedHosts().connect(QpType.RC, qp -> qp.route = ROUTE);
    FrameFormat format =
        FrameFormat.of(
            FabricConfig.resolve(
                Params.bind(FabricSpec.class, "{}"),
                new AdapterDefaults(Layer.IB, 100_000_000_000L, 1024),
                2));
    List<byte[]> frames = new ArrayList<>();
    pair.cable.onSend = packet -> frames.add(format.frame(packet, 0));
    byte[] payload = pair.a.fill(0, 8);

    pair.run(pair.request(Opcode.RDMA_WRITE, 0, 8));

    // ERF 16, LRH 8, GRH 40, BTH 12, RETH 16, payload 8, ICRC 4, VCRC 2.
    byte[] write = frames.get(0);
    assertThat(write).hasSize(106);
    assertThat(write[17] & 3).as("a GRH follows the LRH").isEqualTo(3);
    assertThat(HexFormat.of().formatHex(write, 24, 32)).isEqualTo("6681234500281b09");
    assertThat(write[64]).as("RDMA WRITE only").isEqualTo((byte) 0x0a);
    assertThat(Arrays.copyOfRange(write, 92, 100)).isEqualTo(payload);
    assertThat(frames.get(1)[64]).as("acknowledge").isEqualTo((byte) 0x11);
  }

  @ParameterizedTest
  @EnumSource(names = {"MLX5_ROCE", "BNXT"})
  void aRouteOnRoceFillsTheIpHeader(Stack stack) {
    ScriptedHosts pair = new ScriptedHosts(stack);
    assertThat(receive(pair, new AddressAttributes(2, 0, 0, 0, 1, ROUTE)).flags)
        .isEqualTo(WorkCompletion.GRH);
    assertThat(pair.cable.log.get(0).extensionBytes()).isEqualTo(8);
    assertThat(HexFormat.of().formatHex(pair.b.read(20, 10))).isEqualTo("45680098000000000911");
  }

  @ParameterizedTest
  @CsvSource({"MLX5, 26", "TAVOR, 26", "ARBEL, 26", "MLX5_ROCE, 82", "BNXT, 82"})
  void anAddressSpacesDatagramsByItsStaticRate(Stack stack, int framingBytes) {
    ScriptedHosts pair = new ScriptedHosts(stack).connect(QpType.UD);
    for (int i = 0; i < 8; i++) {
      pair.a.post(pair.datagram(1024, new AddressAttributes(2, 0, 0, RATE_2_5_GBPS, 1, null)));
    }
    pair.scheduler.run();
    assertThat(lastGapPs(pair, RdmaPacket.Type.REQUEST))
        .isEqualTo((1024 + 8 + framingBytes) * 3200L);
  }

  @Test
  void aStaticRateCountsTheFabricsExtraHeaderAndThePadding() {
    assertThat(fiveWritesPs(40, 1021) - fiveWritesPs(0, 1024))
        .isCloseTo(4 * 40 * 3200L, within(10_000L));
  }

  private static long fiveWritesPs(int extraHeaderBytes, int lengthBytes) {
    TwoHosts.Setup setup = new TwoHosts.Setup("mlx5", DriverKind.USER);
    setup.attributes = qp -> qp.staticRate = RATE_2_5_GBPS;
    TwoHosts pair =
        TwoHosts.onFabric(
            "{'topology': 'direct', 'extra_header': " + extraHeaderBytes + "}",
            new AdapterDefaults(Layer.IB, 100_000_000_000L, 1024),
            setup,
            setup);
    pair.connect(QpType.RC).postAndRun(pair.list(5, Opcode.RDMA_WRITE, lengthBytes));
    return pair.scheduler.nowPs();
  }

  @ParameterizedTest
  @CsvSource({"RDMA_WRITE, REQUEST", "RDMA_READ, READ_RESPONSE"})
  void aConnectedQpKeepsToItsStaticRate(Opcode opcode, RdmaPacket.Type data) {
    ScriptedHosts pair =
        new ScriptedHosts().connect(QpType.RC, qp -> qp.staticRate = RATE_2_5_GBPS);
    pair.run(pair.request(opcode, 0, 16 * 1024));
    assertThat(lastGapPs(pair, data)).isEqualTo((1024 + 26) * 3200L);
  }

  @ParameterizedTest
  @CsvSource({
    "65536, 0, 0, 0, 1, 0, dlid",
    "2, 16, 0, 0, 1, 0, sl",
    "2, 0, 128, 0, 1, 0, src_path_bits",
    "2, 0, 0, 1, 1, 0, static_rate",
    "2, 0, 0, 100, 1, 0, static_rate",
    "2, 0, 0, 0, 0, 0, port_num",
    "2, 0, 0, 0, 2, 0, port_num",
    "2, 0, 0, 0, 1, 1048576, flow_label"
  })
  void anAddressOutOfRangeIsRefused(
      int dlid, int level, int bits, int rate, int port, int label, String field) {
    AddressAttributes address =
        new AddressAttributes(
            dlid, level, bits, rate, port, new AddressAttributes.GlobalRoute(0, 0, 0, label, 1, 0));
    assertInvalid(() -> new ScriptedHosts().a.context.createAddressHandle(address), field + " is ");
  }

  /**
   * A scenario's last port can have the LID 65,536, and a real fabric's unicast LIDs end sooner.
   */
  @ParameterizedTest
  @CsvSource({"MLX5_ROCE, 65536", "BNXT, 65536", "MLX5, 65535", "TAVOR, 65535", "ARBEL, 49152"})
  void aDatagramKeepsAHighAddress(Stack stack, int lid) {
    ScriptedHosts pair = new ScriptedHosts(stack).connect(QpType.UD);
    List<Integer> destinations = new ArrayList<>();
    pair.cable.onSend = packet -> destinations.add(packet.destination);
    pair.run(pair.datagram(100, AddressAttributes.of(lid, 0)));
    assertThat(destinations).containsExactly(lid - 1);
  }

  @ParameterizedTest
  @EnumSource
  void anSrqLimitMustFitTheSrq(Stack stack) {
    SharedReceiveQueue srq = new ScriptedHosts(stack).a.context.createSrq(10, 1);
    srq.armLimit(srq.grantedMaxWr());
    assertInvalid(() -> srq.armLimit(srq.grantedMaxWr() + 1), "srq_limit");
    assertInvalid(() -> srq.armLimit(-1), "srq_limit");
  }

  @Test
  void queuesOfAnotherContextAreRefused() {
    ScriptedHosts pair = new ScriptedHosts();
    assertInvalid(() -> pair.a.context.createQp(pair.b.init(QpType.RC)), "the CQ belongs");
    QpInit init = pair.a.init(QpType.RC);
    init.srq = pair.b.context.createSrq(4, 1);
    assertInvalid(() -> pair.a.context.createQp(init), "the SRQ belongs");
  }
}
