package org.hcasim.lab.study.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.CsvRows;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.SettingColumns;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/**
 * A finished sweep. Whole rows are streamed from its folder each time that they are needed; only
 * the few numbers that the summary shows stay in memory.
 */
public final class SweepResults {
  /** The index of the metric that the summary leads with. */
  public static final int LEAD = 0;

  private static final int MAX_WORKLOADS = 16;

  private final Sweep sweep;
  private final Scenario scenario;
  private final int seedAxis;
  private final Grid grid;
  private final Estimate.Estimator estimator = new Estimate.Estimator();
  private final Set<String> columns = new LinkedHashSet<>(List.of(Row.OUTCOME));
  private final Set<String> numberColumns = new LinkedHashSet<>();
  private final Multiset<String> outcomes = LinkedHashMultiset.create();
  private final SweepCaveats caveats = new SweepCaveats();
  private final List<TrackedMetric> tracked;
  private final List<SweepPoint> points = new ArrayList<>();

  /**
   * Reads a sweep whose points have all run. The summary starts with {@code lead}, or else with
   * throughput.
   */
  public SweepResults(Sweep sweep, @Nullable Metric lead) {
    this.sweep = sweep;
    List<Axis> axes = sweep.grid().axes();
    seedAxis =
        IntStream.range(0, axes.size()).filter(a -> axes.get(a).isSeed()).findFirst().orElse(-1);
    grid = new Grid(axes.stream().filter(axis -> !axis.isSeed()).toList());
    scenario = sweep.variants().probe();
    tracked = tracked(scenario.spec().workloads(), lead);
    for (List<Integer> setting : grid.settings()) {
      points.add(summarise(setting));
    }
    Row.putTextLast(columns);
    if (outcomes.count(Row.REFUSED) == sweep.size()) {
      sweep.variants().throwIfBadInput(sweep.grid().settings().get(0));
    }
    if (lead != null
        && outcomes.contains(Row.COMPLETED)
        && Names.match(lead.path(), numberColumns) == null) {
      throw new BadInputException(
          "--metric: " + Names.unknown("result field", lead.path(), numberColumns));
    }
  }

  private static List<TrackedMetric> tracked(
      Map<String, WorkloadSpec> specs, @Nullable Metric lead) {
    Set<String> workloads = specs.keySet();
    List<TrackedMetric> tracked = new ArrayList<>();
    if (lead != null) {
      tracked.add(new TrackedMetric(lead.workloadAmong(workloads), lead));
    }
    for (Map.Entry<String, WorkloadSpec> workload :
        Iterables.limit(specs.entrySet(), MAX_WORKLOADS)) {
      for (String field : List.of("gbps", besideThroughput(workload.getValue()))) {
        tracked.add(new TrackedMetric(workload.getKey(), Metric.of(workload.getKey(), field)));
      }
    }
    return tracked.stream().distinct().toList();
  }

  /** The latency of single messages says little about a collective or a schedule. */
  private static String besideThroughput(WorkloadSpec spec) {
    return switch (spec.pattern()) {
      case COLLECTIVE -> "collective.busbw_gbps";
      case GOAL -> "schedule.finish_ns";
      default -> "latency_ns.p99";
    };
  }

  private SweepPoint summarise(List<Integer> setting) {
    List<double[]> samples = tracked.stream().map(unused -> notANumber(seeds())).toList();
    List<List<String>> bottlenecks = new ArrayList<>();
    tracked.forEach(unused -> bottlenecks.add(new ArrayList<>()));
    String outcome = Row.COMPLETED;
    String reason = "";
    int seed = 0;
    for (Row row : rowsAt(setting)) {
      outcomes.add(row.outcome());
      if (row.values().containsKey(Row.CAVEATS)) {
        caveats.add(setting, row.caveats());
      }
      columns.addAll(row.values().keySet());
      numberColumns.addAll(row.numberPaths());
      if (row.completed()) {
        for (int r = 0; r < tracked.size(); r++) {
          samples.get(r)[seed] = row.number(tracked.get(r).metric());
          bottlenecks.get(r).add(row.bottleneck(tracked.get(r).workload()));
        }
      } else if (outcome.equals(Row.COMPLETED)) {
        outcome = row.outcome();
        reason = row.text(Row.REASON);
      }
      seed++;
    }
    return new SweepPoint(
        setting,
        outcome,
        reason,
        samples.stream().map(estimator::of).toList(),
        bottlenecks.stream().map(SweepResults::commonest).toList());
  }

  private static double[] notANumber(int count) {
    return IntStream.range(0, count).mapToDouble(unused -> Double.NaN).toArray();
  }

  /** The first of those that are commonest; empty if there are none. */
  private static String commonest(List<String> names) {
    return Multisets.copyHighestCountFirst(ImmutableMultiset.copyOf(names)).stream()
        .findFirst()
        .orElse("");
  }

  private Iterable<Row> rowsAt(List<Integer> setting) {
    if (seedAxis < 0) {
      return List.of(sweep.row(setting));
    }
    List<List<Integer>> seeded = new ArrayList<>();
    for (int seed = 0; seed < seeds(); seed++) {
      seeded.add(new ArrayList<>(setting));
      seeded.get(seed).add(seedAxis, seed);
    }
    return () -> seeded.stream().map(sweep::row).iterator();
  }

  /** At one of the settings, for its name and description. */
  public Scenario scenario() {
    return scenario;
  }

  /** The scenario as written. */
  public JsonNode base() {
    return sweep.variants().portable().input().toJson();
  }

  /** The axes other than the seed. */
  public Grid grid() {
    return grid;
  }

  public int seeds() {
    return seedAxis < 0 ? 1 : sweep.grid().axes().get(seedAxis).size();
  }

  public List<TrackedMetric> tracked() {
    return tracked;
  }

  public Metric lead() {
    return tracked.get(LEAD).metric();
  }

  /** The points that have a value of the leading metric. */
  public List<SweepPoint> known() {
    return points.stream().filter(point -> Double.isFinite(point.mean(LEAD))).toList();
  }

  /** In the order of {@link #grid}. */
  public List<SweepPoint> points() {
    return points;
  }

  /** Orders points that have a value of the leading metric from worst to best. */
  public Comparator<SweepPoint> byMerit() {
    Comparator<SweepPoint> rising = Comparator.comparingDouble(point -> point.mean(LEAD));
    return lead().higherIsBetter() ? rising : rising.reversed();
  }

  /** The findings that qualify the runs. */
  public SweepCaveats caveats() {
    return caveats;
  }

  /** How many runs had each outcome. */
  public Multiset<String> outcomes() {
    return outcomes;
  }

  /** A row for each run: the varied keys, then every single value of its result. */
  public void writeRuns(Writer writer) throws IOException {
    SettingColumns settings = new SettingColumns(sweep.grid());
    try (CsvRows csv = new CsvRows(writer)) {
      csv.write(Stream.concat(settings.header().stream(), columns.stream()).toList());
      for (List<String> cells :
          sweep.workers().mapLazily(sweep.grid().settings(), setting -> cells(settings, setting))) {
        csv.write(cells);
      }
    }
  }

  private List<String> cells(SettingColumns settings, List<Integer> setting) {
    Row row = sweep.row(setting);
    return Stream.concat(settings.cells(setting).stream(), columns.stream().map(row::text))
        .toList();
  }

  /** A row for each setting: the mean of every number over its seeds, and its interval. */
  public void writeMeans(Writer writer) throws IOException {
    SettingColumns settings = new SettingColumns(grid);
    List<Metric> metrics = numberColumns.stream().map(Metric::new).toList();
    try (CsvRows csv = new CsvRows(writer)) {
      List<String> header = new ArrayList<>(settings.header());
      header.add("completed_runs");
      numberColumns.forEach(path -> header.addAll(List.of(path, path + ".ci95")));
      csv.write(header);
      for (List<Integer> setting : grid.settings()) {
        List<double[]> runs = new ArrayList<>();
        for (Row row : rowsAt(setting)) {
          if (row.completed()) {
            runs.add(metrics.stream().mapToDouble(row::number).toArray());
          }
        }
        List<String> cells = new ArrayList<>(settings.cells(setting));
        cells.add(Integer.toString(runs.size()));
        for (int m = 0; m < metrics.size(); m++) {
          int column = m;
          cells.addAll(
              estimator.of(runs.stream().mapToDouble(run -> run[column]).toArray()).cells());
        }
        csv.write(cells);
      }
    }
  }
}
