package org.hcasim.lab.nccl;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hcasim.core.Format;
import org.hcasim.core.param.TextInput;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;

/**
 * Fits {@code collective.costs} to measured runs, and prints the error on each source when it is
 * left out of the fit, beside that of a start-up time plus size over rate. bench/nccl-fit runs it.
 */
public final class NcclFit {
  private static final List<String> COSTS = List.of("launch", "step", "proxy");

  /** NCCL's own estimates, in us. The fit takes each time as linear in the costs around them. */
  private static final double[] START_US = {6.6, 3.4, 1};

  private static final long MOST_LATENCY_BYTES = 64 << 10;

  private record Row(MeasuredTable run, MeasuredTable.Point point) {
    String source() {
      return run.source().replaceFirst("https://github.com/", "").replaceFirst("/blob/.*", "");
    }

    boolean isLarge() {
      return point.bytes() >= 0.99 * TableValidation.LARGE_BYTES;
    }

    /** The time for which a node's ports must send, at their nominal rate. */
    double wireUs() {
      Nodes nodes = run.nodes();
      double sizes =
          run.op() == Operation.ALLTOALL
              ? nodes.gpus() * (nodes.count() - 1.0) / nodes.count()
              : run.op().busFactor(nodes.count() * nodes.gpus());
      return 8e6 * sizes * point.bytes() / nodes.nics() / run.setup().link().bitsPerSecond();
    }

    double error(double timeUs) {
      return Math.abs(timeUs / point.timeUs() - 1);
    }
  }

  private final List<Row> rows = new ArrayList<>();
  private final Map<Row, Double> startUs;
  private final List<Map<Row, Double>> movedUs = new ArrayList<>();

  private NcclFit(List<MeasuredTable> runs) {
    for (MeasuredTable run : runs) {
      run.points().stream()
          .filter(
              point ->
                  run.use().equals("network")
                      || (run.use().equals("latency_only") && point.bytes() <= MOST_LATENCY_BYTES))
          .forEach(point -> rows.add(new Row(run, point)));
    }
    List<Row> small = select(row -> !row.isLarge());
    startUs = simulate(small, START_US);
    for (int i = 0; i < COSTS.size(); i++) {
      double[] doubled = START_US.clone();
      doubled[i] *= 2;
      movedUs.add(simulate(small, doubled));
    }
  }

  public static void main(String[] args) {
    new NcclFit(
            TableReader.read(
                TextInput.read(Path.of(args[0])), args[0], Nodes.UNSTATED, System.err::println))
        .print();
  }

  private void print() {
    System.out.println(
        "Fitted to all sources, " + COSTS + " in us: " + Arrays.toString(fitCosts(row -> true)));
    Map<Row, Double> model = new HashMap<>();
    Map<Row, Double> formula = new HashMap<>();
    System.out.println(
        "| Left out | Rows from 256 MiB | hcasim | Formula | Rows below | hcasim | Formula | Costs fitted, us |");
    for (String source : rows.stream().map(Row::source).distinct().toList()) {
      Predicate<Row> own = row -> row.source().equals(source);
      double[] costsUs = fitCosts(own.negate());
      model.putAll(simulate(select(own), costsUs));
      ToDoubleFunction<Row> fitted = fitFormula(select(own.negate()));
      select(own).forEach(row -> formula.put(row, fitted.applyAsDouble(row)));
      System.out.println(
          "| " + source + scores(own, model, formula) + " | " + Arrays.toString(costsUs) + " |");
    }
    System.out.println("| All rows" + scores(row -> true, model, formula) + " | |");
    for (Row row : rows) {
      System.err.println(
          Format.format(
              "%s %d B: measured %.1f us, hcasim %.1f, formula %.1f",
              row.run.id(),
              row.point.bytes(),
              row.point.timeUs(),
              model.get(row),
              formula.get(row)));
    }
  }

  /** The least mean error below 256 MiB, on a grid. */
  private double[] fitCosts(Predicate<Row> used) {
    double[][] terms =
        select(used.and(row -> !row.isLarge())).stream()
            .map(
                row ->
                    DoubleStream.concat(
                            IntStream.range(0, COSTS.size())
                                .mapToDouble(
                                    i ->
                                        (movedUs.get(i).get(row) - startUs.get(row)) / START_US[i]),
                            DoubleStream.of(startUs.get(row)))
                        .map(each -> each / row.point.timeUs())
                        .toArray())
            .toArray(double[][]::new);
    return Lists.cartesianProduct(grid(0, 30, 1), grid(0, 12, 0.25), grid(0, 6, 0.25)).stream()
        .map(Doubles::toArray)
        .min(Comparator.comparingDouble(costs -> linearError(terms, costs)))
        .orElseThrow();
  }

  private static double linearError(double[][] terms, double[] costsUs) {
    double sum = 0;
    for (double[] row : terms) {
      double ratio = row[COSTS.size()];
      for (int i = 0; i < COSTS.size(); i++) {
        ratio += row[i] * (costsUs[i] - START_US[i]);
      }
      sum += Math.abs(ratio - 1);
    }
    return sum;
  }

  /** The start-up time and the share of the nominal rate with the least mean error on all sizes. */
  private static ToDoubleFunction<Row> fitFormula(List<Row> used) {
    return Lists.cartesianProduct(grid(0, 200, 2), grid(0.7, 1, 0.005)).stream()
        .<ToDoubleFunction<Row>>map(values -> row -> values.get(0) + row.wireUs() / values.get(1))
        .min(
            Comparator.comparingDouble(
                each -> used.stream().mapToDouble(row -> row.error(each.applyAsDouble(row))).sum()))
        .orElseThrow();
  }

  private static Map<Row, Double> simulate(List<Row> rows, double[] costsUs) {
    List<String> keys =
        IntStream.range(0, COSTS.size())
            .mapToObj(i -> "collective.costs." + COSTS.get(i) + "=" + costsUs[i] + "us")
            .toList();
    Setup setup = new Setup(null, null, null, null, null, keys);
    Map<MeasuredTable, NcclTest> tests = new HashMap<>();
    return Maps.toMap(
        rows,
        row ->
            tests
                .computeIfAbsent(
                    row.run, run -> run.test(TestCluster.ONE_SWITCH, setup, Nodes.UNSTATED))
                .run(row.point.bytes())
                .timeUs());
  }

  private String scores(Predicate<Row> shown, Map<Row, Double> model, Map<Row, Double> formula) {
    StringBuilder cells = new StringBuilder();
    for (boolean large : List.of(true, false)) {
      List<Row> scored = select(shown.and(row -> row.isLarge() == large));
      cells.append(" | ").append(scored.size());
      for (Map<Row, Double> times : List.of(model, formula)) {
        cells
            .append(" | ")
            .append(
                scored.isEmpty()
                    ? ""
                    : Format.fixedPercent(
                        scored.stream()
                            .mapToDouble(row -> row.error(times.get(row)))
                            .average()
                            .orElseThrow()));
      }
    }
    return cells.toString();
  }

  private List<Row> select(Predicate<Row> wanted) {
    return rows.stream().filter(wanted).toList();
  }

  private static List<Double> grid(double from, double to, double step) {
    return IntStream.rangeClosed(0, (int) Math.round((to - from) / step))
        .mapToObj(i -> from + i * step)
        .toList();
  }
}
