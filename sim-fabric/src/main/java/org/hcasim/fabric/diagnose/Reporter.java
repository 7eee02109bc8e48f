package org.hcasim.fabric.diagnose;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.hcasim.core.Engine;
import org.hcasim.core.Time;
import org.hcasim.fabric.link.DropCause;
import org.hcasim.fabric.link.Drops;
import org.hcasim.fabric.link.EgressQueue;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Node;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.node.FabricTimeline;
import org.hcasim.fabric.node.HostPort;
import org.hcasim.fabric.report.DropCounts;
import org.hcasim.fabric.report.FabricCounters;
import org.hcasim.fabric.report.FabricReport;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.fabric.report.QueueLoad;

/** Adds up the counters of nodes, links and queues into the records of a report. */
public record Reporter(List<Node> nodes, List<HostPort> ports, List<Link> links, Engine engine) {
  private static final int LISTED = 8;

  public FabricReport report(long nowPs) {
    Stream<EgressQueue> switchQueues = queues().filter(queue -> queue.link().from().isSwitch());
    return new FabricReport(
        counters(nowPs),
        drops(),
        greatest(links.stream(), link -> link.busyPs(nowPs))
            .map(link -> load(link, nowPs))
            .toList(),
        greatest(links.stream(), link -> link.blockedPs(nowPs))
            .map(link -> load(link, nowPs))
            .toList(),
        greatest(switchQueues, EgressQueue::peakBytes).map(queue -> load(queue, nowPs)).toList(),
        FabricTimeline.samples(engine, nowPs),
        null);
  }

  public FabricCounters counters(long nowPs) {
    double blockedNs =
        links.stream().mapToDouble(link -> (double) link.blockedPs(nowPs)).sum() / Time.NS;
    boolean credited = links.get(0).countsCredits();
    return new FabricCounters(
        delivered(Packet.Kind.DATA),
        delivered(Packet.Kind.ACK),
        delivered(Packet.Kind.CNP),
        drops().total(),
        links.stream().mapToLong(Link::pauses).sum(),
        queues().mapToLong(EgressQueue::marks).sum(),
        credited ? 0 : blockedNs,
        credited ? blockedNs : 0);
  }

  public boolean hasDropped() {
    return nodes.stream().anyMatch(Node::hasDropped);
  }

  long drops(DropCause cause) {
    return dropsAtNodes(cause).mapToLong(Drops::count).sum();
  }

  Stream<Drops> dropsAtNodes(DropCause cause) {
    return nodes.stream().map(node -> node.drops(cause)).filter(Objects::nonNull);
  }

  private DropCounts drops() {
    return new DropCounts(
        drops(DropCause.OVERSIZE),
        drops(DropCause.RANDOM_LOSS),
        drops(DropCause.FULL_BUFFER),
        drops(DropCause.LINK_DOWN),
        drops(DropCause.NO_ROUTE));
  }

  private long delivered(Packet.Kind kind) {
    return ports.stream().mapToLong(port -> port.delivered(kind)).sum();
  }

  private Stream<EgressQueue> queues() {
    return links.stream().flatMap(Link::queues);
  }

  public static LinkLoad load(Link link, long nowPs) {
    double blockedNs = Time.toNs(link.blockedPs(nowPs));
    return new LinkLoad(
        link.name(),
        link.cable().bitsPerSecond() / 1e9,
        link.packets(),
        link.wireBytes(),
        (double) link.busyPs(nowPs) / Math.max(1, nowPs),
        Time.toNs(link.busyPs(nowPs)),
        link.countsCredits() ? 0 : blockedNs,
        link.countsCredits() ? blockedNs : 0);
  }

  private static QueueLoad load(EgressQueue queue, long nowPs) {
    return new QueueLoad(
        queue.link().name(), queue.lane(), queue.peakBytes(), queue.meanBytes(nowPs));
  }

  /** Ties keep the order of the cables. */
  private static <T> Stream<T> greatest(Stream<T> all, ToLongFunction<T> measure) {
    return all.filter(each -> measure.applyAsLong(each) > 0)
        .sorted(Comparator.comparingLong(measure).reversed())
        .limit(LISTED);
  }
}
