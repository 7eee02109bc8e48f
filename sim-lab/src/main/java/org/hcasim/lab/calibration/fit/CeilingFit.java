package org.hcasim.lab.calibration.fit;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.hcasim.core.param.Names;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.jspecify.annotations.Nullable;

/**
 * Fits a host's ceilings to the rates at which large messages level off. A run shows that every
 * ceiling on its way is at least its rate, so a ceiling is the highest rate of the runs that pass
 * it. If the link, the slot or an earlier ceiling explains that rate, the ceiling was not reached.
 */
final class CeilingFit {
  /** A rate above this share of the one without the ceiling did not reach the ceiling. */
  private static final double EXPLAINED = 0.93;

  /** A single message also loses time at its start. */
  private static final double EXPLAINED_IN_LATENCY = 0.8;

  private final CalibrationDraft draft;
  private final List<Level> levels;

  private CeilingFit(CalibrationDraft draft, List<MeasuredRun> runs) {
    this.draft = draft;
    this.levels = runs.stream().flatMap(run -> Level.of(run).stream()).toList();
  }

  static void fit(CalibrationDraft draft, List<MeasuredRun> runs) {
    new CeilingFit(draft, runs).fitAll();
  }

  private void fitAll() {
    // If the link or the slot is not known, either is a likelier cause than the root complex.
    fitOne(
        "pcie.root_rate",
        "payload to or from host memory",
        false,
        level -> level.isInLocalMemory() && !level.isStrict() && statesLinkAndSlot(level.run()));
    Predicate<Level> askedStrict = level -> level.run().command().has(Flag.DISABLE_PCIE_RELAXED);
    fitOne(
        "pcie.strict_write_rate",
        "strictly ordered writes",
        levels.stream().anyMatch(askedStrict),
        level ->
            level.isInLocalMemory()
                && level.isStrict()
                && (askedStrict.test(level) || statesLinkAndSlot(level.run())));
    fitOne(
        "socket_link.rate",
        "payload between the sockets",
        true,
        level -> level.uses(MemoryKind.FAR) && !level.uses(MemoryKind.GPU));
    for (GpuPath path : GpuPath.values()) {
      String keys = "gpu_paths." + Names.of(path);
      Predicate<Level> reads =
          level -> level.sources().stream().anyMatch(end -> end.gpuPath() == path);
      Predicate<Level> writes =
          level -> level.targets().stream().anyMatch(end -> end.gpuPath() == path);
      boolean hasOneWay = levels.stream().anyMatch(reads.or(writes).and(level -> !level.twoWay()));
      fitOne(
          keys + ".read_rate",
          "reads out of a GPU",
          true,
          reads.and(level -> !level.twoWay() || !hasOneWay));
      fitOne(
          keys + ".write_rate",
          "writes into a GPU",
          true,
          writes.and(level -> !level.twoWay() || !hasOneWay));
      if (hasOneWay) {
        fitTwoWay(keys + ".two_way_rate", reads);
      }
    }
  }

  /** A ceiling whose default is an estimate must be lifted if the runs did not reach it. */
  private void fitOne(String key, String meaning, boolean hasEstimate, Predicate<Level> passes) {
    Level best = best(passes);
    if (best == null) {
      return;
    }
    if (best.gbps()
        < (best.run().isLatency() ? EXPLAINED_IN_LATENCY : EXPLAINED) * gbpsInLocalMemory(best)) {
      draft.keep(key, gbps(best.gbps()), meaning);
    } else if (hasEstimate) {
      long linkBitsPerSecond =
          requireNonNull(requireNonNull(best.run().test().setup().link()).bitsPerSecond());
      draft.keep(key, gbps(linkBitsPerSecond / 1e9), meaning + ": not reached, so the link's rate");
    }
  }

  private void fitTwoWay(String key, Predicate<Level> passes) {
    Level best = best(passes.and(Level::twoWay));
    if (best != null && 2 * best.gbps() < EXPLAINED * predictedGbps(best.run())) {
      draft.keep(key, gbps(2 * best.gbps()), "a GPU's reads and writes together");
    }
  }

  private @Nullable Level best(Predicate<Level> among) {
    return levels.stream().filter(among).max(Comparator.comparingDouble(Level::gbps)).orElse(null);
  }

  private double gbpsInLocalMemory(Level level) {
    MeasuredRun run = level.run();
    Command command =
        run.isLatency()
            ? Command.parse("ib_write_bw")
            : run.command().without(Flag.DISABLE_PCIE_RELAXED);
    Setup local = run.setup().with(Buffers.parse("local", null));
    return predictedGbps(new MeasuredRun(run.id(), run.source(), local, command, run.points()))
        / run.directions();
  }

  /** Sizes above 256 KiB have the same rate, and cost more to simulate. */
  private double predictedGbps(MeasuredRun run) {
    int largest = run.points().stream().mapToInt(MeasuredPoint::sizeBytes).max().orElseThrow();
    MeasuredPoint point = new MeasuredPoint(Math.min(largest, 256 << 10), 1);
    return run.with(List.of(point)).calibrated(draft.calibration()).predict().get(0).value();
  }

  private static boolean statesLinkAndSlot(MeasuredRun run) {
    Setup.Link link = run.setup().link();
    return link != null && link.bitsPerSecond() != null && run.setup().slot() != null;
  }

  private static String gbps(double gbps) {
    return Math.max(1, Math.round(gbps * 100)) / 100.0 + "Gbps";
  }
}
