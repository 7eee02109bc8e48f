package org.hcasim.lab.nccl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Rounding;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Report;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;

/** Measured runs of nccl-tests beside hcasim's, and whether their bandwidth is normal. */
public final class TableValidation implements Report {
  /** From here up the network sets the time. */
  static final long LARGE_BYTES = 256 << 20;

  /** Healthy published runs differ from the prediction by up to about this much. */
  private static final double NORMAL = 0.15;

  private static final int MAX_CHARTS = 40;

  private record Point(MeasuredTable.Point measured, Timing predicted) {
    double error() {
      return predicted.timeUs() / measured.timeUs() - 1;
    }

    double measuredBusbwGbs() {
      return predicted.busbwGbs() * (1 + error());
    }

    /** A share that is rounded down leaves a size a little short. */
    boolean isLarge() {
      return measured.bytes() >= 0.99 * LARGE_BYTES;
    }
  }

  private record Run(MeasuredTable table, String setting, List<Point> points) {}

  private final List<Run> runs = new ArrayList<>();

  /** Simulates every row. What is stated overrides what a run says. */
  public TableValidation(
      List<MeasuredTable> tables,
      TestCluster cluster,
      Setup setup,
      Nodes nodes,
      Consumer<String> notice) {
    for (MeasuredTable table : tables) {
      NcclTest test = table.test(cluster, setup, nodes);
      test.notices().forEach(each -> notice.accept(Names.printable(table.id()) + ": " + each));
      Setup stated = setup.over(table.setup());
      if (!cluster.isStated()
          && (stated.link() == null || nodes.over(table.nodes()).nics() == null)) {
        notice.accept(
            Names.printable(table.id())
                + " does not say what its network is, and is taken to be "
                + test.describe()
                + "; see --scenario, or --nics, --adapter and --link");
      }
      runs.add(
          new Run(
              table,
              test.describe(),
              table.points().stream()
                  .map(point -> new Point(point, test.run(point.bytes())))
                  .toList()));
    }
  }

  @Override
  public String text() {
    return runs.stream()
        .map(
            run ->
                Names.printable(title(run))
                    + "\n"
                    + table(run).text()
                    + Answer.wrapped(List.of(judgement(run))))
        .collect(Collectors.joining("\n"));
  }

  @Override
  public JsonNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1);
    ArrayNode all = json.putArray("runs");
    for (Run run : runs) {
      ArrayNode rows =
          all.addObject()
              .put("id", run.table.id())
              .put("setting", run.setting)
              .put("answer", judgement(run))
              .putArray("rows");
      for (Point point : run.points) {
        ArrayNode shortcuts =
            rows.addObject()
                .put("bytes", point.measured.bytes())
                .put("time_us", point.measured.timeUs())
                .put("predicted_time_us", Rounding.ratio(point.predicted.timeUs(), 1))
                .put("error", Rounding.ratio(point.error(), 1))
                .putArray("extrapolated");
        point.predicted.shortcuts().forEach(each -> shortcuts.add(Names.of(each)));
      }
    }
    return json;
  }

  @Override
  public String html() {
    Page page =
        new Page(
            "Validation",
            "nccl-tests, predicted against measured",
            Format.count(runs.size(), "run"));
    page.answer(
        Page.Tone.NEUTRAL,
        (runs.size() > 1 ? runs.get(0).table.id() + ": " : "") + judgement(runs.get(0)));
    for (Run run : Iterables.limit(runs, MAX_CHARTS)) {
      page.chart(
          Page.Width.FULL,
          title(run),
          judgement(run),
          new XyChart(Scale.log2("Size", "B"), Scale.linear("Bus bandwidth", "GB/s"))
              .line("predicted", series(run, point -> point.predicted.busbwGbs()))
              .dots("measured", series(run, Point::measuredBusbwGbs)));
    }
    runs.forEach(run -> page.table(Page.Width.FULL, title(run), "", table(run)));
    return page.html();
  }

  private static String judgement(Run run) {
    List<Point> large = run.points.stream().filter(Point::isLarge).toList();
    if (large.isEmpty()) {
      return "No size is 256 MiB or more, so the table does not show whether the network's bandwidth is normal; run with -e 8G.";
    }
    double share =
        Quantiles.median().compute(large.stream().map(point -> 1 + point.error()).toList());
    String advice =
        share < 1 - NORMAL
            ? "That is low. If the setting above is right, look at how many adapters NCCL uses, GPUDirect, the PCIe slots, and the fabric's routes."
            : share > 1 + NORMAL
                ? "That is more than a ring or tree gets in this setting: the network is faster than stated, or NVLS or SHARP ran, which are not simulated."
                : "That is normal.";
    return "From 256 MiB up, the measured busbw is "
        + Format.wholePercent(share)
        + " of the predicted. "
        + advice;
  }

  private static String title(Run run) {
    return run.table.id() + ": " + TestLine.program(run.table.op()) + " on " + run.setting;
  }

  private static Table table(Run run) {
    Table table =
        new Table(
            "Size, B",
            "Measured, us",
            "Predicted, us",
            "Error",
            "Measured, GB/s",
            "Predicted, GB/s",
            "Run as",
            "Extrapolated");
    for (Point point : run.points) {
      Timing predicted = point.predicted;
      table.row(
          Long.toString(point.measured.bytes()),
          Format.digits(point.measured.timeUs()),
          Format.digits(predicted.timeUs()),
          Format.signedPercent(point.error()),
          Format.format("%.2f", point.measuredBusbwGbs()),
          Format.format("%.2f", predicted.busbwGbs()),
          predicted.algorithmAndProtocol(),
          predicted.shortcuts().isEmpty() ? "" : "yes");
    }
    return table;
  }

  private static List<XyChart.Point> series(Run run, ToDoubleFunction<Point> value) {
    return run.points.stream()
        .map(
            point ->
                new XyChart.Point(Math.max(1, point.measured.bytes()), value.applyAsDouble(point)))
        .toList();
  }
}
