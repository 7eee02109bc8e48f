package org.hcasim.lab.workload.collective;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Rounding;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.result.workload.CollectiveResult;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.verdict.wording.ExchangeFindings;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.collective.nccl.Wiring;
import org.hcasim.lab.workload.exchange.Exchange;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.kind.CollectiveKind;

/** Connects the ranks of a collective, and reports on them. */
public final class CollectiveExchange implements Exchange {
  private final Mesh mesh;
  private final CollectiveKind kind;
  private final Chunking chunking;
  private final List<GpuNode> nodes;

  public CollectiveExchange(Mesh mesh, CollectiveKind kind) {
    this.mesh = mesh;
    this.kind = kind;
    this.chunking = kind.chunking();
    this.nodes = kind.hosts().stream().map(host -> new GpuNode(mesh, kind, host)).toList();
    mesh.meter.countOperations();
    if (kind.usesGpuMemory()) {
      mesh.placePayloadInGpus();
    }
    List<Pipe> pipes = kind.wiring().hops().stream().map(this::pipe).toList();
    for (Wiring.Block block : kind.wiring().blocks()) {
      GpuNode node = nodes.get(block.node());
      node.blocks.add(
          new ThreadBlock(chunking, block, node.host.scheduler(), pipes, node::blockEnded));
    }
    nodes.forEach(GpuNode::start);
  }

  /**
   * For each node, the mean time of this many operations after the warm-up; empty unless all that
   * were run have ended. Those that were not run take as long as the later half of those that were.
   */
  public List<Double> nodeTimesNs(int iterations) {
    int last = kind.operations();
    int half = (kind.iterations() + 1) / 2;
    double halves = (double) (iterations - kind.iterations()) / half;
    return ended() < last
        ? List.of()
        : nodes.stream()
            .map(
                node ->
                    (timeNs(node, kind.warmups(), last) + halves * timeNs(node, last - half, last))
                        / iterations)
            .toList();
  }

  @Override
  public double progress() {
    return blocks().mapToLong(block -> block.slicesDone).average().orElse(0)
        / Math.max(1, kind.connectionMessages());
  }

  @Override
  public boolean isIdle() {
    return nodes.stream().noneMatch(node -> node.isLaunching)
        && blocks().noneMatch(block -> block.isCopying);
  }

  @Override
  public List<Finding> explainStall() {
    return List.of(
        ExchangeFindings.untakenMessage(
            mesh.meter.path(), kind.operations() - ended(), mesh.cluster.engine().nowPs()));
  }

  @Override
  public Optional<WorkloadLimits.Limit> dependencies() {
    ThreadBlock busiest =
        blocks().max(Comparator.comparingLong(block -> block.busyPs)).orElseThrow();
    String group = Site.allOf(kind.hosts().get(0)).get(0).groupPath();
    return Optional.of(
        new CollectiveLimits(mesh.meter.path(), group, chunking)
            .of(
                busiest.wired,
                busiest.slicesDone == 0 ? 0 : Math.min(1, (double) busiest.busyPs / elapsedPs())));
  }

  @Override
  public void addResults(WorkloadExtras.Builder extras) {
    List<Double> iterationsNs =
        IntStream.range(kind.warmups(), ended())
            .mapToObj(
                i ->
                    Rounding.ratio(
                        nodes.stream().mapToDouble(node -> timeNs(node, i, i + 1)).sum(),
                        nodes.size()))
            .toList();
    double timeNs =
        Rounding.ratio(iterationsNs.stream().mapToDouble(each -> each).sum(), iterationsNs.size());
    int ranks = chunking.job().ranks();
    double bits = 8.0 * kind.sizeBytes();
    extras.collective =
        new CollectiveResult(
            ranks,
            chunking.algorithm() == null ? "direct" : Names.of(chunking.algorithm()),
            Names.of(chunking.protocol()),
            chunking.channels(),
            timeNs,
            iterationsNs.isEmpty() ? Double.NaN : Rounding.ratio(bits, timeNs),
            iterationsNs.isEmpty()
                ? Double.NaN
                : Rounding.ratio(bits * kind.spec().op().busFactor(ranks), timeNs),
            iterationsNs,
            hostTimesNs());
  }

  private Map<String, Double> hostTimesNs() {
    int first = kind.warmups();
    int last = ended();
    Map<String, Double> times = new LinkedHashMap<>();
    if (last > first) {
      nodes.forEach(
          node ->
              times.put(node.host.name(), Rounding.ratio(timeNs(node, first, last), last - first)));
    }
    return times;
  }

  @Override
  public List<Finding> findings() {
    long costsPs =
        kind.spec().costs().launchPs() * ended()
            + blocks().mapToLong(block -> block.slicesDone).max().orElse(0) * chunking.stepPs();
    // Steps that overlap with the busiest port's sending cost nothing.
    long connections =
        kind.wiring().hops().stream()
            .filter(Wiring.Hop::crossesNetwork)
            .collect(Collectors.groupingBy(Wiring.Hop::from, Collectors.counting()))
            .values()
            .stream()
            .max(Long::compare)
            .orElse(0L);
    double wirePs =
        chunking.connectionBytes()
            * connections
            * ended()
            * Time.S
            / chunking.job().nicBytesPerSecond();
    return new CollectiveFindings(mesh.meter.path(), chunking, kind.qps(), kind.layer())
        .list(Math.min((double) costsPs, elapsedPs() - wirePs) / elapsedPs());
  }

  private Pipe pipe(Wiring.Hop hop) {
    if (!hop.crossesNetwork()) {
      return new NvlinkPipe(chunking.window());
    }
    GpuNode to = nodes.get(hop.to().node());
    NetworkPipe pipe =
        new NetworkPipe(
            mesh,
            kind,
            hop,
            nodes.get(hop.from().node()).proxy(hop.from().gpu()),
            to.proxy(hop.to().gpu()));
    to.add(pipe.receiver);
    return pipe;
  }

  /** The operations that every node has ended. */
  private int ended() {
    return nodes.stream().mapToInt(node -> Math.max(0, node.marksPs.size() - 1)).min().orElse(0);
  }

  private long elapsedPs() {
    return Math.max(
        1, Math.min(mesh.end.timePs(), mesh.cluster.engine().nowPs()) - mesh.spec.startPs());
  }

  private Stream<ThreadBlock> blocks() {
    return nodes.stream().flatMap(node -> node.blocks.stream());
  }

  private static double timeNs(GpuNode node, int fromMark, int toMark) {
    return Time.toNs(node.marksPs.get(toMark) - node.marksPs.get(fromMark));
  }
}
