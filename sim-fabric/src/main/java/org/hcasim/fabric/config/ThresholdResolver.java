package org.hcasim.fabric.config;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.OptionalLong;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.congestion.EcnMarker;
import org.hcasim.fabric.link.CreditFlowControl;
import org.hcasim.fabric.link.FlowControl;
import org.hcasim.fabric.link.NoFlowControl;
import org.hcasim.fabric.link.PfcFlowControl;
import org.hcasim.fabric.spec.EcnSpec;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.spec.FabricSpec.FlowControlKind;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.spec.LinkSpec;
import org.hcasim.fabric.spec.PfcSpec;
import org.hcasim.fabric.topology.CableDefaults;
import org.hcasim.fabric.topology.LeafSpine;
import org.hcasim.fabric.topology.Topology;
import org.jspecify.annotations.Nullable;

/** Decides the flow control, and the buffer levels at which ports pause and switches mark. */
record ThresholdResolver(
    FabricSpec given, FilledKeys keys, CableDefaults cables, int largestFrameBytes) {
  private static final long XOFF_BYTES = 256 << 10;
  private static final long KMAX_BYTES = 192 << 10;

  FlowControl flowControl(Topology topology, long switchDelayPs) {
    FlowControlKind usual =
        cables.layer() == Layer.IB ? FlowControlKind.CREDIT : FlowControlKind.PFC;
    return switch (keys.fill("flow_control", given.flowControl(), usual)) {
      case CREDIT -> new CreditFlowControl(optional(given.bufferBytes()));
      case NONE -> new NoFlowControl(optional(given.bufferBytes()));
      case PFC -> pfc(headroomForEveryCable(topology, switchDelayPs));
    };
  }

  EcnMarker ecnMarker(FlowControl flowControl) {
    EcnSpec ecn = requireNonNullElse(given.ecn(), Params.bind(EcnSpec.class, "{}"));
    long ceiling =
        flowControl instanceof PfcFlowControl pfc
            ? pfc.xoffBytes()
            : requireNonNullElse(given.bufferBytes(), NoFlowControl.SWITCH_BUFFER_BYTES);
    long usualKmax =
        Math.max(Math.min(KMAX_BYTES, ceiling * 3 / 4), requireNonNullElse(ecn.kminBytes(), 0L));
    long kmax = requireNonNullElse(ecn.kmaxBytes(), usualKmax);
    long kmin = requireNonNullElse(ecn.kminBytes(), kmax / 8);
    if (kmin > kmax) {
      throw new BadKeyException("ecn.kmin", kmin + " bytes is above kmax, which is " + kmax);
    }
    keys.put("ecn", new EcnSpec(kmin, kmax, ecn.pmax()));
    return new EcnMarker(kmin, kmax, ecn.pmax());
  }

  private PfcFlowControl pfc(long neededHeadroomBytes) {
    PfcSpec pfc = requireNonNullElse(given.pfc(), new PfcSpec(null, null, null));
    Long buffer = given.bufferBytes();
    Long headroom = pfc.headroomBytes();
    long xoff = requireNonNullElse(pfc.xoffBytes(), XOFF_BYTES);
    if (buffer != null && pfc.xoffBytes() == null) {
      long reserved = requireNonNullElse(headroom, neededHeadroomBytes);
      xoff = buffer - reserved;
      if (xoff < 2L * largestFrameBytes) {
        // To stay lossless, the headroom is added beyond the buffer. A finding says so.
        xoff = buffer / 2;
        headroom = reserved;
      }
    }
    if (buffer != null && xoff > buffer) {
      throw new BadKeyException(
          "pfc.xoff",
          "%s bytes is more than the buffer of %s, so no pause would ever be sent"
              .formatted(xoff, buffer));
    }
    long xon = requireNonNullElse(pfc.xonBytes(), xoff * 4 / 5);
    if (xon > xoff) {
      throw new BadKeyException(
          "pfc.xon",
          "%s bytes is above xoff, which is %s; a port resumes below the level at which it pauses"
              .formatted(xon, xoff));
    }
    keys.put("pfc", new PfcSpec(xoff, xon, headroom));
    return new PfcFlowControl(xoff, xon, optional(buffer), optional(headroom));
  }

  private long headroomForEveryCable(Topology topology, long switchDelayPs) {
    double uplink = topology instanceof LeafSpine tiers ? tiers.uplinkBitsPerSecond() : 0;
    long most = headroom(Math.max(cables.bitsPerSecond(), uplink), cables.delayPs(), switchDelayPs);
    for (LinkSpec link : requireNonNullElse(given.links(), List.<LinkSpec>of())) {
      long delayPs = requireNonNullElse(link.delayPs(), cables.delayPs());
      most =
          Math.max(
              most,
              headroom(cables.bitsPerSecond(link.nominalBitsPerSecond()), delayPs, switchDelayPs));
    }
    return most;
  }

  private long headroom(double bitsPerSecond, long cableDelayPs, long switchDelayPs) {
    return PfcFlowControl.neededHeadroomBytes(
        bitsPerSecond, 2 * cableDelayPs + switchDelayPs, largestFrameBytes);
  }

  private static OptionalLong optional(@Nullable Long bytes) {
    return bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes);
  }
}
