package org.hcasim.fabric.config;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.ImmutableIntArray;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.hcasim.core.Time;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.congestion.CongestionControl;
import org.hcasim.fabric.congestion.Dcqcn;
import org.hcasim.fabric.congestion.EcnMarker;
import org.hcasim.fabric.link.FlowControl;
import org.hcasim.fabric.link.Framing;
import org.hcasim.fabric.link.LinkConfig;
import org.hcasim.fabric.spec.DcqcnSpec;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.spec.FabricSpec.CongestionControlKind;
import org.hcasim.fabric.spec.FabricSpec.FlowControlKind;
import org.hcasim.fabric.spec.FabricSpec.Forwarding;
import org.hcasim.fabric.spec.FabricSpec.RoutingKind;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.topology.CableDefaults;
import org.hcasim.fabric.topology.Direct;
import org.hcasim.fabric.topology.Star;
import org.hcasim.fabric.topology.Topology;

/** Turns the given keys into a {@link FabricConfig}, and refuses those that contradict. */
final class SpecResolver {
  // Fitted to the highest bandwidths of published runs; see docs/accuracy.md.
  private static final double IB_LINK_OVERHEAD = 0.01;
  private static final double EDR_LINK_OVERHEAD = 0.028;
  private static final long EDR = 100_000_000_000L;

  private static final long IB_SWITCH_DELAY_PS = 130 * Time.NS;
  private static final long ETHERNET_SWITCH_DELAY_PS = 400 * Time.NS;
  private static final int SERVICE_LEVELS = 16;

  private final FabricSpec given;
  private final FilledKeys keys = new FilledKeys();
  private final CableDefaults cables;
  private final boolean infiniBand;
  private final boolean edrAdapters;
  private final Framing framing;
  private final int mtuBytes;

  SpecResolver(FabricSpec given, AdapterDefaults adapters) {
    this.given = given;
    edrAdapters = adapters.nominalBitsPerSecond() <= EDR;
    Layer layer = keys.fill("layer", given.layer(), adapters.layer());
    long rate = keys.fill("rate", given.nominalBitsPerSecond(), adapters.nominalBitsPerSecond());
    cables = new CableDefaults(layer, rate, given.linkDelayPs(), given.loss());
    infiniBand = layer == Layer.IB;
    framing = Framing.of(layer, given.extraHeaderBytes());
    int largestMtuBytes = Math.min(adapters.mtuBytes(), given.mtuWithinEthernetMtu());
    mtuBytes = keys.fill("mtu", given.mtuBytes(), largestMtuBytes);
  }

  FabricConfig resolve(int portCount) {
    checkLayer();
    checkSizes();
    ImmutableIntArray laneOfServiceLevel = laneOfServiceLevel();
    Topology topology = new TopologyResolver(given, keys, cables, portCount).resolve();
    boolean switched = !(topology instanceof Direct);
    boolean routed = switched && !(topology instanceof Star);
    long usualDelayPs = infiniBand ? IB_SWITCH_DELAY_PS : ETHERNET_SWITCH_DELAY_PS;
    long switchDelayPs =
        switched ? keys.fill("switch_delay", given.switchDelayPs(), usualDelayPs) : 0;
    Forwarding forwarding =
        keys.fillIf(switched, "forwarding", given.forwarding(), Forwarding.CUT_THROUGH);
    RoutingKind usualRouting = infiniBand ? RoutingKind.DESTINATION : RoutingKind.ECMP;
    RoutingKind routing = keys.fillIf(routed, "routing", given.routing(), usualRouting);
    long rerouteDelayPs =
        keys.fillIf(
            routed, "reroute_delay", given.rerouteDelayPs(), FabricConfig.DEFAULT_REROUTE_DELAY_PS);
    ThresholdResolver thresholds =
        new ThresholdResolver(given, keys, cables, framing.largestFrameBytes(mtuBytes));
    FlowControl flowControl = thresholds.flowControl(topology, switchDelayPs);
    LinkConfig link =
        new LinkConfig(framing, mtuBytes, linkOverhead(), switchDelayPs, forwarding, flowControl);
    Optional<EcnMarker> ecn =
        given.congestionControl() == CongestionControlKind.NONE
            ? Optional.empty()
            : Optional.of(thresholds.ecnMarker(flowControl));
    CongestionControl congestionControl = congestionControl();
    return new FabricConfig(
        given,
        keys.toMap(),
        topology,
        cables,
        link,
        given.lanes(),
        laneOfServiceLevel,
        routing,
        rerouteDelayPs,
        ecn,
        congestionControl);
  }

  private double linkOverhead() {
    // A later adapter makes a 100 Gb/s link from two HDR lanes.
    double usual =
        cables.nominalBitsPerSecond() == EDR && edrAdapters ? EDR_LINK_OVERHEAD : IB_LINK_OVERHEAD;
    return infiniBand ? keys.fill("link_overhead", given.linkOverhead(), usual) : 0;
  }

  private CongestionControl congestionControl() {
    return switch (given.congestionControl()) {
      case NONE -> new CongestionControl.LineRate();
      case DCQCN ->
          new Dcqcn(keys.fill("dcqcn", given.dcqcn(), Params.bind(DcqcnSpec.class, "{}")), framing);
    };
  }

  private void checkLayer() {
    if (!infiniBand) {
      BadKeyException.check(
          given.flowControl() != FlowControlKind.CREDIT,
          "flow_control",
          "Ethernet has no credits; use pfc or none, or set fabric.layer to ib");
      return;
    }
    String cure = " belongs to Ethernet, and this fabric is InfiniBand; set fabric.layer to roce";
    if (given.flowControl() == FlowControlKind.PFC) {
      throw new BadKeyException("flow_control", "pfc" + cure + ", or use credit");
    }
    if (given.congestionControl() == CongestionControlKind.DCQCN) {
      throw new BadKeyException("congestion_control", "dcqcn" + cure);
    }
    if (given.ethernetMtuBytes() != null) {
      throw new BadKeyException("ethernet_mtu", "this key" + cure + ", or use fabric.mtu");
    }
  }

  private void checkSizes() {
    if (mtuBytes > given.mtuWithinEthernetMtu()) {
      throw new BadKeyException(
          "mtu",
          "a payload of %s bytes does not fit an ethernet_mtu of %s; leave mtu out, or lower it to %s"
              .formatted(mtuBytes, given.ethernetMtuBytes(), given.mtuWithinEthernetMtu()));
    }
    Long buffer = given.bufferBytes();
    long leastBytes = framing.leastBufferBytes(mtuBytes);
    if (buffer != null && buffer < leastBytes) {
      throw new BadKeyException(
          "buffer",
          "%s bytes cannot hold one full packet; give at least %s, or lower fabric.mtu"
              .formatted(buffer, leastBytes));
    }
  }

  private ImmutableIntArray laneOfServiceLevel() {
    List<Integer> listed = requireNonNullElse(given.slToLane(), List.of());
    if (listed.size() > SERVICE_LEVELS) {
      throw new BadKeyException(
          "sl_to_lane", "there are only 16 service levels, and " + listed.size() + " are listed");
    }
    for (int lane : listed) {
      if (lane < 0 || lane >= given.lanes()) {
        throw new BadKeyException(
            "sl_to_lane",
            "there is no lane " + lane + "; fabric.lanes gives lanes 0 to " + (given.lanes() - 1));
      }
    }
    return ImmutableIntArray.copyOf(
        IntStream.range(0, SERVICE_LEVELS)
            .map(level -> level < listed.size() ? listed.get(level) : level % given.lanes()));
  }
}
