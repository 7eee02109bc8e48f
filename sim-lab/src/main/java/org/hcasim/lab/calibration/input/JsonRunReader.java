package org.hcasim.lab.calibration.input;

import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.jspecify.annotations.Nullable;

/** Reads runs in JSON Lines, the form that {@code hcasim perftest --json} also writes. */
final class JsonRunReader {
  private static final ImmutableList<String> KEYS =
      ImmutableList.<String>builder()
          .add(
              "format",
              "id",
              "source",
              "adapter",
              "link",
              "pcie",
              "switch_hops",
              "cpu",
              "command",
              "assumed",
              "points",
              "note",
              "gpu",
              "pair",
              "evidence",
              "lat_stat")
          .addAll(HostFields.KEYS)
          .build();

  private JsonRunReader() {}

  static List<MeasuredRun> read(String text, String name, Consumer<String> notices) {
    List<MeasuredRun> runs = new ArrayList<>();
    for (Input value : JsonReader.readAll(text, name)) {
      for (Input run : value.isList() ? value.items() : List.of(value)) {
        String id = name + "#" + (runs.size() + 1);
        runs.add(
            PerftestJsonReader.recognises(run)
                ? PerftestJsonReader.read(run, id, name, notices)
                : run(run, id, name));
      }
    }
    if (runs.isEmpty()) {
      throw new BadInputException(name + ": there is no run in it");
    }
    return runs;
  }

  private static MeasuredRun run(Input json, String defaultId, String file) {
    Params.checkFormat(json, 1);
    Input run = json.withKnownKeys(KEYS);
    Input line = run.require("command");
    Command command = line.placing(() -> Command.parse(line.text()));
    Input rows = run.require("points");
    if (rows.items().isEmpty()) {
      throw rows.error("a run needs at least one point");
    }
    boolean latency = command.program().measuresLatency();
    List<MeasuredPoint> points = rows.items().stream().map(row -> point(row, latency)).toList();
    Input id = run.get("id");
    Input source = run.get("source");
    return new MeasuredRun(
        id == null ? defaultId : id.text(),
        source == null ? file : source.text(),
        setup(run),
        HostFields.withOrdering(command, run),
        points);
  }

  private static Setup setup(Input run) {
    Input adapter = run.get("adapter");
    Input link = run.get("link");
    Input pcie = run.get("pcie");

    return new Setup(
        adapter == null ? null : adapter.text(),
        link == null ? null : link(link.withKnownKeys(List.of("layer", "gbps"))),
        pcie == null ? null : slot(pcie.withKnownKeys(List.of("gen", "lanes"))),
        hops(run),
        null,
        HostFields.assignments(run),
        HostFields.buffers(run));
  }

  private static @Nullable Integer hops(Input run) {
    Input hops = run.get("switch_hops");
    if (hops != null) {
      return count(hops, 0, Setup.MAX_HOPS);
    }
    return HostFields.isLoopback(run) ? 0 : null;
  }

  private static Setup.Link link(Input link) {
    Layer layer = Setup.Link.layerNamed(link.require("layer").text());
    if (layer == null) {
      throw link.require("layer").expected("IB or RoCE");
    }
    Double gbps = figure(link.get("gbps"));
    return new Setup.Link(layer, gbps == null ? null : Math.round(gbps * 1e9));
  }

  private static Setup.Slot slot(Input pcie) {
    return new Setup.Slot(count(pcie.require("gen"), 1, 6), count(pcie.require("lanes"), 1, 32));
  }

  private static MeasuredPoint point(Input json, boolean latency) {
    Input row =
        json.withKnownKeys(
            List.of(
                "bytes",
                "lat_us",
                "bw_gbps",
                "mpps",
                "min_us",
                "max_us",
                "avg_us",
                "stdev_us",
                "range",
                "p99_us",
                "p999_us"));
    int size = (int) Params.wholeAmount(row.require("bytes"), Unit.SIZE, 1, Integer.MAX_VALUE);
    Double latencyUs = figure(row.get("lat_us"));
    MeasuredPoint point =
        latency
            ? (latencyUs == null
                ? null
                : new MeasuredPoint(
                    size,
                    latencyUs,
                    MeasuredPoint.Tail.of(figure(row.get("p99_us")), figure(row.get("p999_us")))))
            : MeasuredPoint.ofRate(size, figure(row.get("bw_gbps")), figure(row.get("mpps")));
    if (point == null || point.value() == 0) {
      throw row.error(
          "a point of this test needs " + (latency ? "lat_us" : "bw_gbps or mpps") + " above 0");
    }
    return point;
  }

  private static int count(Input number, int min, int max) {
    return (int) Params.wholeAmount(number, Unit.NONE, min, max);
  }

  private static @Nullable Double figure(@Nullable Input number) {
    if (number == null) {
      return null;
    }
    BigDecimal amount = number.amount(Unit.NONE);
    if (amount.signum() < 0 || amount.doubleValue() > 1e9) {
      throw number.expected("a number from 0 to 1e9");
    }
    return amount.doubleValue();
  }
}
