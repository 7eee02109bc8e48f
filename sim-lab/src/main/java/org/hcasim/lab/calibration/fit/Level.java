package org.hcasim.lab.calibration.fit;

import com.google.common.math.Quantiles;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.PerftestProgram;
import org.hcasim.lab.workload.spec.MemoryKind;

/**
 * The rate at which a run's large messages level off, in each direction in which it moves payload.
 */
record Level(
    MeasuredRun run,
    double gbps,
    boolean twoWay,
    List<Buffers.End> sources,
    List<Buffers.End> targets) {
  private static final int LEAST_BANDWIDTH_BYTES = 64 << 10;
  private static final int LEAST_LATENCY_BYTES = 1 << 20;
  private static final int LARGEST_SIZES = 3;

  static Optional<Level> of(MeasuredRun run) {
    int leastBytes = run.isLatency() ? LEAST_LATENCY_BYTES : LEAST_BANDWIDTH_BYTES;
    MeasuredPoint smallest = run.smallest();
    double fixedUs = smallest.sizeBytes() < LEAST_BANDWIDTH_BYTES ? smallest.value() : 0;
    List<Double> rates =
        run.points().stream()
            .filter(
                point ->
                    point.sizeBytes() >= leastBytes
                        && (!run.isLatency() || point.value() > fixedUs))
            .sorted(Comparator.comparingInt(MeasuredPoint::sizeBytes).reversed())
            .limit(LARGEST_SIZES)
            .map(
                point ->
                    run.isLatency()
                        ? MeasuredPoint.gbpsOf(1 / (point.value() - fixedUs), point.sizeBytes())
                        : point.value())
            .toList();
    if (rates.isEmpty() || run.command().has(Flag.RATE_LIMIT)) {
      return Optional.empty();
    }
    boolean twoWay = run.command().has(Flag.BIDIRECTIONAL);
    boolean reads = run.command().program().verb() == PerftestProgram.Verb.READ;
    List<Buffers.End> ends = run.test().setup().buffers().ends();
    int source = reads == run.command().has(Flag.REVERSED) ? 0 : 1;
    boolean bothSend = twoWay || (run.isLatency() && !reads);
    return Optional.of(
        new Level(
            run,
            Quantiles.median().compute(rates) / run.directions(),
            twoWay,
            bothSend ? ends : List.of(ends.get(source)),
            bothSend ? ends : List.of(ends.get(1 - source))));
  }

  boolean uses(MemoryKind memory) {
    return Stream.concat(sources.stream(), targets.stream())
        .anyMatch(end -> end.memory() == memory);
  }

  boolean isStrict() {
    return run.command().has(Flag.DISABLE_PCIE_RELAXED) || run.command().alwaysOrdersStrictly();
  }

  boolean isInLocalMemory() {
    return !uses(MemoryKind.GPU) && !uses(MemoryKind.FAR);
  }
}
