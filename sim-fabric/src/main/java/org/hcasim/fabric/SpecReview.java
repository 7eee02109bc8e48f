package org.hcasim.fabric;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.hcasim.core.Finding;
import org.hcasim.core.Finding.Kind;
import org.hcasim.fabric.FabricSpec.CongestionControl;
import org.hcasim.fabric.FabricSpec.FlowControl;
import org.hcasim.fabric.FabricSpec.Topology;
import org.jspecify.annotations.Nullable;

/** Findings about the resolved keys: those that did nothing, and risky ones. */
final class SpecReview {
  private final FabricSpec spec;
  private final List<Finding> findings = new ArrayList<>();

  private SpecReview(FabricSpec spec) {
    this.spec = spec;
  }

  static List<Finding> of(Network network, List<Link> links, boolean hasFaults) {
    FabricSpec spec = network.spec;
    SpecReview review = new SpecReview(spec);
    review.topologyKeys();
    review.linkKeys();
    review.controlKeys();
    review.idleKeys(network, hasFaults);
    if (spec.flowControl() == FlowControl.PFC) {
      review.headroom(network.buffers, links);
    }
    return review.findings;
  }

  private void topologyKeys() {
    Topology topology = spec.topology();
    String reason = "fabric.topology is " + topology.name().toLowerCase(Locale.ROOT);
    unusedIf(topology != Topology.FAT_TREE, spec.k(), "k", reason);
    unusedIf(topology != Topology.LINKS, spec.links(), "links", reason);
    boolean noLeaves = topology != Topology.LEAF_SPINE;
    unusedIf(noLeaves, spec.leaves(), "leaves", reason);
    unusedIf(noLeaves, spec.hostsPerLeaf(), "hosts_per_leaf", reason);
    unusedIf(noLeaves, spec.spines(), "spines", reason);
    unusedIf(noLeaves, spec.oversubscription(), "oversubscription", reason);
    unusedIf(noLeaves, spec.uplinkRate(), "uplink_rate", reason);
    boolean noSwitch = topology == Topology.DIRECT;
    unusedIf(noSwitch, spec.switchDelayPs(), "switch_delay", reason);
    unusedIf(noSwitch, spec.forwarding(), "forwarding", reason);
    unusedIf(
        noSwitch,
        spec.congestionControl() == CongestionControl.DCQCN ? spec.dcqcn() : null,
        "congestion_control",
        "only switches mark packets, and " + reason);
    boolean onePath = noSwitch || topology == Topology.STAR;
    unusedIf(onePath, spec.routing(), "routing", reason);
    unusedIf(onePath, spec.rerouteDelayPs(), "reroute_delay", reason);
  }

  private void linkKeys() {
    unusedIf(
        spec.layer() != Layer.IB, spec.linkOverhead(), "link_overhead", "fabric.layer is roce");
    Integer ethernetMtu = spec.ethernetMtuBytes();
    int mtu = requireNonNull(spec.mtuBytes());
    unusedIf(
        ethernetMtu != null && SpecResolver.mtuWithin(ethernetMtu) > mtu,
        ethernetMtu,
        "ethernet_mtu",
        "fabric.mtu holds the payload to " + mtu + " bytes");
    long rate = requireNonNull(spec.rate());
    if (spec.layer() == Layer.IB && !LinkRates.isInfiniBand(rate)) {
      add(
          Kind.ACCURACY,
          "fabric.rate: InfiniBand has no "
              + LinkRates.format((double) rate)
              + " link, so that is taken as the data rate.");
    }
  }

  private void controlKeys() {
    unusedIf(
        spec.flowControl() != FlowControl.PFC, spec.pfc(), "pfc", "fabric.flow_control is not pfc");
    boolean uncontrolled = spec.congestionControl() != CongestionControl.DCQCN;
    unusedIf(uncontrolled, spec.ecn(), "ecn", "fabric.congestion_control is none");
    unusedIf(uncontrolled, spec.dcqcn(), "dcqcn", "fabric.congestion_control is none");
    Long buffer = spec.bufferBytes();
    if (spec.flowControl() == FlowControl.CREDIT
        && buffer != null
        && buffer > Buffers.CREDIT_BYTES) {
      add(
          Kind.ACCURACY,
          "fabric.buffer: a standard InfiniBand port grants at most 128 KiB of credits. All "
              + buffer
              + " bytes are granted here, as between range extenders.");
    }
  }

  /** Keys that apply to this fabric, but that nothing in this run called on. */
  private void idleKeys(Network network, boolean hasFaults) {
    if (spec.topology() == Topology.DIRECT) {
      return;
    }
    Long rerouteDelay = spec.rerouteDelayPs();
    boolean chosen = rerouteDelay != null && rerouteDelay != SpecResolver.REROUTE_DELAY_PS;
    unusedIf(
        chosen && !hasFaults && spec.topology() != Topology.STAR,
        rerouteDelay,
        "reroute_delay",
        "no link fails");
    EcnMarker marker = network.marker;
    unusedIf(
        marker != null && marker.marks == 0 && network.deliveredData > 0,
        marker,
        "congestion_control",
        "no queue was deep enough to mark a packet");
  }

  private void headroom(Buffers buffers, List<Link> links) {
    PfcSpec pfc = requireNonNull(spec.pfc());
    long xoff = requireNonNull(pfc.xoffBytes());
    Link neediest =
        links.stream().max(Comparator.comparingLong(buffers::neededHeadroomBytes)).orElseThrow();
    long needed = buffers.neededHeadroomBytes(neediest);
    long headroom = buffers.headroomBytes(neediest);
    Long buffer = spec.bufferBytes();
    if (buffer != null && xoff + headroom > buffer) {
      add(
          Kind.ROUNDED,
          "fabric.buffer was raised from "
              + buffer
              + " to "
              + (xoff + headroom)
              + " bytes, to hold pfc.xoff and pfc.headroom.");
    }
    if (headroom < needed) {
      add(
          Kind.WARNING,
          "PFC may drop packets: "
              + neediest.name()
              + " needs "
              + needed
              + " bytes of headroom above fabric.pfc.xoff and has "
              + headroom
              + ". Raise "
              + (pfc.headroomBytes() == null ? "fabric.buffer" : "fabric.pfc.headroom")
              + ", or leave it out.");
    }
  }

  private void unusedIf(boolean unused, @Nullable Object value, String key, String reason) {
    if (unused && value != null) {
      add(Kind.NO_EFFECT, "fabric." + key + " has no effect: " + reason + ".");
    }
  }

  private void add(Kind kind, String text) {
    findings.add(new Finding(kind, 0, text));
  }
}
