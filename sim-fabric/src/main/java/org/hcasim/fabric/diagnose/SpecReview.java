package org.hcasim.fabric.diagnose;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.congestion.Dcqcn;
import org.hcasim.fabric.link.CreditFlowControl;
import org.hcasim.fabric.link.FlowControl;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.PfcFlowControl;
import org.hcasim.fabric.report.FabricCounters;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.spec.FabricSpec.TopologyKind;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.spec.LinkRates;
import org.jspecify.annotations.Nullable;

/** Findings about the fabric's keys: those that had no effect, and risky ones. */
public final class SpecReview {
  private final FabricConfig config;
  private final FabricSpec given;
  private final List<Finding> findings = new ArrayList<>();

  private SpecReview(FabricConfig config) {
    this.config = config;
    given = config.given();
  }

  public static List<Finding> of(
      FabricConfig config, List<Link> links, FabricCounters counters, boolean hasFaults) {
    SpecReview review = new SpecReview(config);
    review.topologyKeys();
    review.linkKeys();
    review.controlKeys();
    review.keysThatTheRunDidNotNeed(counters, hasFaults);
    if (config.link().flowControl() instanceof PfcFlowControl pfc) {
      review.headroom(pfc, links);
      PauseFindings.of(pfc, links).ifPresent(review.findings::add);
    }
    return review.findings;
  }

  private void topologyKeys() {
    TopologyKind topology = given.topology();
    String reason = "fabric.topology is " + Names.of(topology);
    unusedIf(topology != TopologyKind.FAT_TREE, given.k(), "k", reason);
    unusedIf(topology != TopologyKind.LINKS, given.links(), "links", reason);
    unusedIf(topology != TopologyKind.LEAF_SPINE, given.leaves(), "leaves", reason);
    boolean noLeaves = topology != TopologyKind.LEAF_SPINE && topology != TopologyKind.RAIL;
    unusedIf(noLeaves, given.hostsPerLeaf(), "hosts_per_leaf", reason);
    unusedIf(noLeaves, given.spines(), "spines", reason);
    unusedIf(noLeaves, given.oversubscription(), "oversubscription", reason);
    unusedIf(noLeaves, given.nominalUplinkBitsPerSecond(), "uplink_rate", reason);
    boolean noSwitch = topology == TopologyKind.DIRECT;
    unusedIf(noSwitch, given.switchDelayPs(), "switch_delay", reason);
    unusedIf(noSwitch, given.forwarding(), "forwarding", reason);
    if (noSwitch && config.ecn().isPresent()) {
      unused("congestion_control", "only switches mark packets, and " + reason);
    }
    boolean onePath = noSwitch || topology == TopologyKind.STAR;
    unusedIf(onePath, given.routing(), "routing", reason);
    unusedIf(onePath, given.rerouteDelayPs(), "reroute_delay", reason);
  }

  private void linkKeys() {
    boolean infiniBand = config.layer() == Layer.IB;
    unusedIf(!infiniBand, given.linkOverhead(), "link_overhead", "fabric.layer is roce");
    unusedIf(
        given.mtuWithinEthernetMtu() > config.mtuBytes(),
        given.ethernetMtuBytes(),
        "ethernet_mtu",
        "fabric.mtu holds the payload to " + config.mtuBytes() + " bytes");
    if (infiniBand && !LinkRates.isInfiniBand(config.nominalBitsPerSecond())) {
      add(
          Finding.Kind.ACCURACY,
          "fabric.rate: InfiniBand has no %s link, so that is taken as the data rate."
              .formatted(Format.rate((double) config.nominalBitsPerSecond())));
    }
  }

  private void controlKeys() {
    FlowControl flowControl = config.link().flowControl();
    boolean noPfc = !(flowControl instanceof PfcFlowControl);
    unusedIf(noPfc, given.pfc(), "pfc", "fabric.flow_control is not pfc");
    String reason = "fabric.congestion_control is " + Names.of(given.congestionControl());
    unusedIf(config.ecn().isEmpty(), given.ecn(), "ecn", reason);
    unusedIf(!(config.congestionControl() instanceof Dcqcn), given.dcqcn(), "dcqcn", reason);
    if (flowControl instanceof CreditFlowControl credits
        && credits.bufferBytes().orElse(0) > CreditFlowControl.STANDARD_GRANT_BYTES) {
      add(
          Finding.Kind.ACCURACY,
          "fabric.buffer: a standard InfiniBand port grants at most 128 KiB of credits. All %s bytes are granted here, as between range extenders."
              .formatted(given.bufferBytes()));
    }
  }

  private void keysThatTheRunDidNotNeed(FabricCounters counters, boolean hasFaults) {
    if (given.topology() == TopologyKind.DIRECT) {
      return;
    }
    boolean chosen = config.rerouteDelayPs() != FabricConfig.DEFAULT_REROUTE_DELAY_PS;
    if (chosen && !hasFaults && given.topology() != TopologyKind.STAR) {
      unused("reroute_delay", "no link fails");
    }
    if (config.ecn().isPresent() && counters.ecnMarks() == 0 && counters.dataPackets() > 0) {
      unused("congestion_control", "no queue was deep enough to mark a packet");
    }
  }

  private void headroom(PfcFlowControl pfc, List<Link> links) {
    Link neediest =
        Collections.max(links, Comparator.comparingLong(PfcFlowControl::neededHeadroomBytes));
    long needed = PfcFlowControl.neededHeadroomBytes(neediest);
    long headroom = pfc.headroomBytes(neediest);
    if (pfc.xoffBytes() + headroom > pfc.bufferBytes().orElse(Long.MAX_VALUE)) {
      add(
          Finding.Kind.ROUNDED,
          "fabric.buffer was raised from %s to %s bytes, to hold pfc.xoff and pfc.headroom."
              .formatted(given.bufferBytes(), pfc.xoffBytes() + headroom));
    }
    if (headroom < needed) {
      String key = pfc.headroomBytes().isEmpty() ? "fabric.buffer" : "fabric.pfc.headroom";
      add(
          Finding.Kind.WARNING,
          "PFC may drop packets: %s needs %s bytes of headroom above fabric.pfc.xoff and has %s. Raise %s, or leave it out."
              .formatted(neediest.name(), needed, headroom, key));
    }
  }

  private void unusedIf(boolean unused, @Nullable Object givenValue, String key, String reason) {
    if (unused && givenValue != null) {
      unused(key, reason);
    }
  }

  private void unused(String key, String reason) {
    add(Finding.Kind.NO_EFFECT, "fabric." + key + " has no effect: " + reason + ".");
  }

  private void add(Finding.Kind kind, String text) {
    findings.add(new Finding(kind, 0, text));
  }
}
