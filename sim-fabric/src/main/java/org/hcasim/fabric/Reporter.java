package org.hcasim.fabric;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.hcasim.core.Time;
import org.hcasim.fabric.report.FabricCounters;
import org.hcasim.fabric.report.FabricReport;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.fabric.report.QueueLoad;

/** Reads the counters of links and lanes into a report. */
final class Reporter {
  private static final int LISTED = 8;

  private Reporter() {}

  static FabricReport report(Network network, List<Link> links) {
    long nowPs = network.scheduler.nowPs();
    Stream<Lane> switchQueues =
        links.stream()
            .filter(link -> link.from instanceof Switch)
            .flatMap(link -> link.usedLanes().stream());
    return new FabricReport(
        counters(network, links),
        network.drops.counts(),
        greatest(links.stream(), link -> link.busyPs(nowPs))
            .map(link -> load(link, nowPs))
            .toList(),
        greatest(links.stream(), link -> link.blockedPs(nowPs))
            .map(link -> load(link, nowPs))
            .toList(),
        greatest(switchQueues, lane -> lane.peakQueuedBytes)
            .map(lane -> load(lane, nowPs))
            .toList(),
        network.timeline.samples(nowPs));
  }

  static FabricCounters counters(Network network, List<Link> links) {
    long nowPs = network.scheduler.nowPs();
    double blockedNs =
        links.stream().mapToDouble(link -> (double) link.blockedPs(nowPs)).sum() / Time.NS;

    return new FabricCounters(
        network.deliveredData,
        network.deliveredAcks,
        network.deliveredNotices,
        network.drops.counts().total(),
        network.pauses,
        network.marker == null ? 0 : network.marker.marks,
        network.credited ? 0 : blockedNs,
        network.credited ? blockedNs : 0);
  }

  static LinkLoad load(Link link, long nowPs) {
    double blockedNs = Time.toNs(link.blockedPs(nowPs));
    boolean credited = link.network.credited;
    return new LinkLoad(
        link.name(),
        link.cable.bitsPerSecond / 1e9,
        link.packets,
        link.wireBytes,
        (double) link.busyPs(nowPs) / Math.max(1, nowPs),
        Time.toNs(link.busyPs(nowPs)),
        credited ? 0 : blockedNs,
        credited ? blockedNs : 0);
  }

  private static QueueLoad load(Lane lane, long nowPs) {
    double bytePs = lane.waitedBytePs;
    for (Packet packet = lane.head; packet != null; packet = packet.nextInQueue) {
      bytePs += (double) (nowPs - packet.queuedPs) * packet.frameBytes;
    }
    return new QueueLoad(
        lane.link.name(), lane.index, lane.peakQueuedBytes, bytePs / Math.max(1, nowPs));
  }

  /** Ties keep the order in which the cables were laid. */
  private static <T> Stream<T> greatest(Stream<T> all, ToLongFunction<T> measure) {
    return all.filter(each -> measure.applyAsLong(each) > 0)
        .sorted(Comparator.comparingLong(measure).reversed())
        .limit(LISTED);
  }
}
