package org.hcasim.fabric;

import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.fabric.FabricSpec.FlowControl;
import org.hcasim.fabric.report.DropCounts;

/** Where lost packets go: one sink for each cause. */
final class Drops {
  final Sink oversize;
  final Sink randomLoss;
  final Sink overflow;
  final Sink linkDown;
  final Sink noRoute;

  Drops(Scheduler scheduler, FabricSpec spec) {
    oversize =
        new Sink(
            scheduler,
            "for a payload above the fabric's MTU of " + spec.mtuBytes() + " bytes",
            "Lower qp.path_mtu, or raise "
                + (spec.ethernetMtuBytes() == null ? "fabric.mtu." : "fabric.ethernet_mtu."));
    randomLoss = new Sink(scheduler, "by random loss", "fabric.loss sets how often.");
    overflow =
        new Sink(
            scheduler,
            "at a full buffer",
            spec.flowControl() == FlowControl.PFC
                ? "The headroom above fabric.pfc.xoff is too small: raise fabric.buffer or fabric.pfc.headroom."
                : "Make the fabric lossless with fabric.flow_control, or raise fabric.buffer.");
    linkDown =
        new Sink(
            scheduler,
            "on a link that was down",
            "Where there is another path, traffic takes it after fabric.reroute_delay.");
    noRoute = new Sink(scheduler, "for want of a route", "No working path led to the destination.");
  }

  DropCounts counts() {
    return new DropCounts(
        oversize.count, randomLoss.count, overflow.count, linkDown.count, noRoute.count);
  }

  List<Finding> findings() {
    return List.of(oversize, randomLoss, overflow, linkDown, noRoute).stream()
        .filter(sink -> sink.count > 0)
        .map(Sink::finding)
        .toList();
  }

  /** Counts the packets lost for one cause, and hands them back to their senders' pools. */
  static final class Sink extends Node {
    private final Scheduler scheduler;
    private final String advice;
    private long count;
    private long firstPs;
    private String firstLink = "";

    private Sink(Scheduler scheduler, String cause, String advice) {
      super(cause);
      this.scheduler = scheduler;
      this.advice = advice;
    }

    @Override
    void arrive(Packet packet) {
      if (count++ == 0) {
        firstPs = scheduler.nowPs();
        firstLink = packet.cameOver().name();
      }
      packet.nextNode = null;
      packet.dropped();
    }

    private Finding finding() {
      String packets = count == 1 ? "1 packet was" : count + " packets were";
      return new Finding(
          Finding.Kind.WARNING,
          firstPs,
          packets
              + " dropped "
              + name
              + ", first on "
              + firstLink
              + " at "
              + Time.format(firstPs)
              + ". "
              + advice);
    }
  }
}
