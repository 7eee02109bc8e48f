package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Finding;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.HostLabels;
import org.hcasim.lab.perftest.loop.RunFailedException;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.workload.CollectiveRun;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.collective.nccl.Communicator;
import org.hcasim.lab.workload.collective.nccl.Wiring;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.kind.Participants;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** Times operations on a scenario's hosts. Unless it is exact, it leaves out what only repeats. */
final class Stopwatch {
  /** About this much crosses the network in the shorter of two operations, or in all iterations. */
  private static final double BUDGET_BYTES = 32 << 20;

  /** A message costs as much to simulate as this many bytes of a large one. */
  private static final double MESSAGE_BYTES = 32 << 10;

  private static final int MOST_SHORT_CHUNKS = 64;

  private record Measured(double timeNs, int iterations, @Nullable Verdict verdict) {}

  private final Scenario scenario;
  private final TestLine line;
  private final boolean exact;
  private final boolean uniform;
  private final Map<Chunking, Measured> measured = new HashMap<>();

  /** {@code uniform} says that no rail or node can slow another. */
  Stopwatch(Scenario scenario, TestLine line, boolean exact, boolean uniform) {
    this.scenario = scenario;
    this.line = line;
    this.exact = exact;
    this.uniform = uniform && !exact;
  }

  Timing time(long bytes, Chunking chunking) {
    Participants.checkFlows(Wiring.mostHops(chunking) * spec().qps(), Participants.MAX_FLOWS);
    Set<Timing.Shortcut> shortcuts = EnumSet.noneOf(Timing.Shortcut.class);
    Wiring.Scope scope = scope(chunking);
    if (scope.firstRail()) {
      shortcuts.add(Timing.Shortcut.RAILS);
    }
    if (scope.nodes() < chunking.job().nodes()) {
      shortcuts.add(Timing.Shortcut.NODES);
    }
    if (exact
        || chunking.phases().stream()
            .allMatch(phase -> phase.chunks() <= 3 * shortChunks(chunking, phase))) {
      Measured whole = measure(chunking);
      if (whole.iterations < line.iterations()) {
        shortcuts.add(Timing.Shortcut.ITERATIONS);
      }
      return new Timing(bytes, whole.timeNs / 1e3, chunking, shortcuts, whole.verdict);
    }
    shortcuts.add(Timing.Shortcut.ITERATIONS);
    shortcuts.add(Timing.Shortcut.CHUNKS);
    Chunking.Phase first = chunking.phases().get(0);
    Measured longer = measure(only(chunking, first, 2 * shortChunks(chunking, first)));
    return new Timing(bytes, extrapolateNs(chunking) / 1e3, chunking, shortcuts, longer.verdict);
  }

  /** The time is a straight line in the number of chunks, once the pipeline is full. */
  private double extrapolateNs(Chunking chunking) {
    Chunking.Phase first = chunking.phases().get(0);
    long few = 2 * shortChunks(chunking, first);
    double timeNs =
        timeNs(chunking, first, few) + (first.chunks() - few) * chunkNs(chunking, first);
    for (Chunking.Phase last : Iterables.skip(chunking.phases(), 1)) {
      timeNs +=
          chunking.circulates()
              ? last.chunks() * chunkNs(chunking, last)
              : chunkNs(chunking, first) * last.chunkBytes() / first.chunkBytes();
    }
    return timeNs;
  }

  private double chunkNs(Chunking chunking, Chunking.Phase phase) {
    long few = shortChunks(chunking, phase);
    return (timeNs(chunking, phase, 2 * few) - timeNs(chunking, phase, few)) / few;
  }

  private double timeNs(Chunking chunking, Chunking.Phase phase, long chunks) {
    return measure(only(chunking, phase, chunks)).timeNs;
  }

  /**
   * A multiple of the chunks after which the pattern repeats: a ring's passage through a node, or a
   * window.
   */
  private long shortChunks(Chunking chunking, Chunking.Phase phase) {
    long period =
        chunking.circulates()
            ? LongMath.divide(4, chunking.job().gpus(), RoundingMode.CEILING)
                * chunking.job().gpus()
            : Chunking.STEPS;
    if (uniform
        && chunking.job().spec().op() == Operation.ALLTOALL
        && chunking.job().ranks() > 4 * Chunking.STEPS) {
      // So many peers fill a port with one chunk each.
      period = 2;
    }
    return period
        * (long)
            Math.max(
                1,
                Math.min(MOST_SHORT_CHUNKS, BUDGET_BYTES / cost(only(chunking, phase, 1)))
                    / period);
  }

  private Measured measure(Chunking chunking) {
    return measured.computeIfAbsent(chunking, this::simulate);
  }

  private Measured simulate(Chunking chunking) {
    int warmups = line.blocks() ? 0 : exact ? line.warmups() : Math.min(1, line.warmups());
    // A broadcast's root runs ahead until its buffers are full, which may take several operations.
    long filling =
        chunking.job().spec().op() == Operation.BROADCAST
            ? 1 + 4 * Chunking.STEPS / Math.max(1, chunking.messages())
            : 1;
    int affordable = (int) Math.max((double) filling + 1 - warmups, BUDGET_BYTES / cost(chunking));
    int iterations =
        line.blocks() ? 1 : exact ? line.iterations() : Math.min(line.iterations(), affordable);
    Wiring.Scope scope = scope(chunking);
    Cluster cluster = Runner.cluster(scenario, null);
    CollectiveKind kind =
        new CollectiveKind(
            cluster.hosts(requireNonNull(spec().from())).subList(0, scope.nodes()),
            chunking,
            new Wiring(chunking, scope),
            0,
            warmups,
            iterations,
            spec().qps());
    CollectiveRun run;
    try {
      run = new CollectiveRun(JobScenario.WORKLOAD, spec(), cluster, kind);
    } catch (RefusedException refused) {
      throw new BadInputException("the driver refuses a queue: " + refused.getMessage(), refused);
    }
    List<Double> timesNs = run.nodeTimesNs(line.blocks() ? 1 : line.iterations());
    if (timesNs.isEmpty()) {
      String reason =
          run.failures().stream().findFirst().map(Finding::text).orElse("The operation stalled.");
      throw new RunFailedException(
          new HostLabels(scenario.toJson()).addedTo(reason)
              + " To see why, run the scenario that --emit-scenario writes.");
    }
    return new Measured(line.reported(timesNs), iterations, run.verdict().orElse(null));
  }

  private Wiring.Scope scope(Chunking chunking) {
    Communicator job = chunking.job();
    boolean railsAlike =
        switch (job.spec().op()) {
          case ALLTOALL -> job.spec().pxn() && job.gpus() == job.nics();
          case SENDRECV -> false;
          default -> chunking.channels() > 1;
        };
    return uniform && job.nodes() > 1
        ? new Wiring.Scope(railsAlike && job.nics() > 1, chunking.circulates() ? 2 : job.nodes())
        : Wiring.Scope.whole(job);
  }

  /**
   * The work of simulating one operation, as the bytes of large messages that would take as long.
   */
  private double cost(Chunking chunking) {
    long connections =
        new Wiring(chunking, scope(chunking))
            .hops().stream().filter(Wiring.Hop::crossesNetwork).count();
    return Math.max(
        1, connections * (chunking.connectionBytes() + MESSAGE_BYTES * chunking.messages()));
  }

  private WorkloadSpec spec() {
    return JobScenario.workloadOf(scenario);
  }

  private static Chunking only(Chunking chunking, Chunking.Phase phase, long chunks) {
    return chunking.with(List.of(new Chunking.Phase(phase.chunkBytes(), chunks)));
  }
}
