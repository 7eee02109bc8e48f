package org.hcasim.lab.calibration.validation;

import static org.hcasim.lab.calibration.MeasuredPoint.LARGE_BYTES;
import static org.hcasim.lab.spread.Trait.LARGE_MESSAGE_SHARE;
import static org.hcasim.lab.spread.Trait.PAGE_FAULT_NS;
import static org.hcasim.lab.spread.Trait.PATH_DELAY_NS;
import static org.hcasim.lab.spread.Trait.PCIE_LATENCY_NS;
import static org.hcasim.lab.spread.Trait.POST_COST_NS;
import static org.hcasim.lab.spread.Trait.SCATTER_LATENCY_NS;
import static org.hcasim.lab.spread.Trait.STARTUP_KIB;
import static org.hcasim.lab.spread.Trait.STARTUP_ROUND_TRIPS;
import static org.hcasim.lab.spread.Trait.WAKEUP_NS;

import com.google.common.collect.Multimaps;
import com.google.common.math.Quantiles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.fit.RobustFit;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.PerftestProgram.Verb;
import org.hcasim.lab.spread.Machines;
import org.hcasim.lab.spread.Machines.Machine;
import org.hcasim.lab.spread.Trait;

/** Fits one machine to its own runs in local memory, from each trait's fixed starting value. */
final class TraitFit {

  private static final int MAX_TIMED_BYTES = 1 << 20;
  private static final int SCATTER_BYTES = 32;

  private final List<MeasuredRun> runs;
  private final Hardware hardware;
  private final Map<Trait, Double> traits = new EnumMap<>(Trait.class);

  private TraitFit(List<MeasuredRun> runs) {
    this.runs = runs;
    hardware = runs.get(0).test().hardware();
  }

  static Machines of(List<MeasuredRun> measured) {
    return new Machines(
        Multimaps.index(
                measured.stream().filter(MeasuredRun::isInLocalMemory).toList(),
                run -> LeftOut.sourceOf(run) + " " + run.setup().adapter())
            .asMap()
            .values()
            .parallelStream()
            .map(own -> new TraitFit(List.copyOf(own)).fit())
            .toList());
  }

  private Machine fit() {
    fitLargeMessages();
    fitCpu();
    fitTimes();
    traits.replaceAll((trait, value) -> new BigDecimal(value, new MathContext(4)).doubleValue());
    return new Machine(
        LeftOut.sourceOf(runs.get(0)),
        hardware.profile().name(),
        UnseenMachine.hasOwnHost(hardware),
        traits);
  }

  /** The link's overhead is what even the best point lacks. The share is the median point's. */
  private void fitLargeMessages() {
    List<MeasuredRun> large = points(run -> !run.showsLatency(), size -> size >= LARGE_BYTES);
    if (large.isEmpty()) {
      return;
    }
    List<Double> shares =
        large.stream()
            .flatMap(
                run ->
                    run.points().stream()
                        .map(point -> point.value() / Spreadsheet.gbps(run, point.sizeBytes())))
            .toList();
    if (UnseenMachine.isOnInfiniBand(large.get(0).test()) && !UnseenMachine.hasOwnHost(hardware)) {
      double best = shares.stream().max(Double::compare).orElseThrow();
      traits.put(UnseenMachine.overheadTrait(hardware), Math.max(0, 1 - best));
    }
    traits.put(LARGE_MESSAGE_SHARE, Quantiles.median().compute(shares));
  }

  private void fitCpu() {
    List<MeasuredRun> small =
        runs.stream().map(MeasuredRun::withCpuBoundPoints).filter(TraitFit::hasPoints).toList();
    if (small.isEmpty()) {
      return;
    }
    // A sweep's first row holds perftest's page faults.
    MeasuredRun first = small.get(0);
    int firstBytes = first.smallest().sizeBytes();
    List<MeasuredPoint> later =
        first.points().subList(Math.min(1, first.points().size() - 1), first.points().size());
    MeasuredPoint middle = later.get(later.size() / 2);

    traits.put(POST_COST_NS, first.directions() * middle.sizeBytes() * 8 / middle.value());
    minimise(
        List.of(first.with(List.of(later.get(0), middle, later.get(later.size() - 1)))),
        List.of(POST_COST_NS));

    if (first.points().size() > 2) {
      List<Double> rates =
          first.points().stream().map(point -> point.value() / point.sizeBytes()).toList();
      double median = Quantiles.median().compute(rates);
      traits.put(
          Trait.RATE_SCATTER,
          Quantiles.median().compute(rates.stream().map(r -> Math.abs(r / median - 1)).toList()));
    }
    List<Double> faultsNs = new ArrayList<>();
    for (MeasuredRun run : small) {
      double faultsPerMessage = run.test().settings.stampFaultsPerMessage(firstBytes);
      if (run.points().size() > 1 && faultsPerMessage > 0) {
        List<Double> eachNs =
            run.points().stream().map(point -> point.sizeBytes() * 8 / point.value()).toList();
        double laterNs = Quantiles.median().compute(eachNs.subList(1, eachNs.size()));
        faultsNs.add(Math.max(0, eachNs.get(0) - laterNs) / faultsPerMessage);
      }
    }
    if (!faultsNs.isEmpty()) {
      traits.put(PAGE_FAULT_NS, Quantiles.median().compute(faultsNs));
    }
  }

  private void fitTimes() {
    List<MeasuredRun> timed =
        points(
            run -> run.showsLatency() || verbOf(run) == Verb.ATOMIC,
            size -> size <= MAX_TIMED_BYTES);
    if (timed.isEmpty()) {
      return;
    }
    List<Trait> open = new ArrayList<>(List.of(PATH_DELAY_NS));
    if (timed.stream().anyMatch(run -> crosses(run, run.test().settings.inlineBytes))
        || timed.stream().anyMatch(run -> !run.isLatency() && verbOf(run) == Verb.ATOMIC)) {
      open.add(PCIE_LATENCY_NS);
    }
    if (timed.stream().anyMatch(run -> run.command().has(Flag.EVENTS))) {
      open.add(WAKEUP_NS);
    }
    if (timed.stream().anyMatch(run -> verbOf(run) == Verb.SEND && crosses(run, SCATTER_BYTES))) {
      open.add(SCATTER_LATENCY_NS);
    }
    boolean showsStartup =
        timed.stream().anyMatch(run -> verbOf(run) != Verb.READ && crosses(run, LARGE_BYTES));
    if (showsStartup) {
      open.addAll(List.of(STARTUP_ROUND_TRIPS, STARTUP_KIB));
    }
    // Without the start-up term's own size, larger messages would bend the other traits.
    minimise(showsStartup ? timed : narrowed(timed, size -> size <= 4096), open);
  }

  private void minimise(List<MeasuredRun> fitted, List<Trait> open) {
    double[] best =
        new RobustFit(
                values -> {
                  Map<Trait, Double> tried = new EnumMap<>(traits);
                  for (int k = 0; k < values.length; k++) {
                    tried.put(open.get(k), values[k]);
                  }
                  return predict(fitted, tried).stream()
                      .mapToDouble(Prediction::logRatio)
                      .toArray();
                },
                open.stream().map(TraitFit::range).toArray(RobustFit.Range[]::new))
            .minimise(
                open.stream().mapToDouble(each -> traits.getOrDefault(each, each.start)).toArray());
    for (int k = 0; k < best.length; k++) {
      traits.put(open.get(k), best[k]);
    }
  }

  private static RobustFit.Range range(Trait trait) {
    return switch (trait) {
      case STARTUP_ROUND_TRIPS -> new RobustFit.Range(0, 100, 2);
      case STARTUP_KIB -> new RobustFit.Range(64, 1024, 32);
      case SCATTER_LATENCY_NS -> new RobustFit.Range(0, 1000, 45);
      case POST_COST_NS -> new RobustFit.Range(20, 20_000, 30);
      case WAKEUP_NS -> new RobustFit.Range(0, 100_000, 2000);
      case PCIE_LATENCY_NS -> new RobustFit.Range(100, 10_000, 150);
      default -> new RobustFit.Range(0, 20_000, 200);
    };
  }

  private static List<Prediction> predict(List<MeasuredRun> runs, Map<Trait, Double> traits) {
    return Prediction.of(
        runs.stream()
            .map(run -> UnseenMachine.with(run, trait -> traits.getOrDefault(trait, trait.start)))
            .toList());
  }

  private List<MeasuredRun> points(Predicate<MeasuredRun> kept, IntPredicate sizes) {
    return narrowed(runs.stream().filter(kept).toList(), sizes);
  }

  private static List<MeasuredRun> narrowed(List<MeasuredRun> runs, IntPredicate sizes) {
    return runs.stream().map(run -> run.withSizes(sizes)).filter(TraitFit::hasPoints).toList();
  }

  private static boolean crosses(MeasuredRun run, int bytes) {
    return Stream.of(true, false)
        .allMatch(above -> run.points().stream().anyMatch(p -> (p.sizeBytes() > bytes) == above));
  }

  private static boolean hasPoints(MeasuredRun run) {
    return !run.points().isEmpty();
  }

  private static Verb verbOf(MeasuredRun run) {
    return run.command().program().verb();
  }
}
