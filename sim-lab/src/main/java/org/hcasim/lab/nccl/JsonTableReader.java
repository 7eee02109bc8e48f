package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Reads a run of nccl-tests from a line of JSON, the form that {@code hcasim nccl --json} writes.
 */
final class JsonTableReader {
  private JsonTableReader() {}

  static MeasuredTable read(Input run) {
    Params.checkFormat(run, MeasuredTable.FORMAT);
    run.withKnownKeys(
        List.of(
            "format",
            "id",
            "source",
            "collective",
            "nodes",
            "gpus_per_node",
            "nics_per_node",
            "adapter",
            "layer",
            "rate_gbps",
            "gpu",
            "env",
            "assumed",
            "use",
            "note",
            "rows"));
    Input env = requireNonNullElse(run.get("env"), run.emptyObject());
    List<MeasuredTable.Point> points = new ArrayList<>();
    for (Input row : run.require("rows").items()) {
      double timeUs = row.require("time_us").amount(Unit.NONE).doubleValue();
      if (!(timeUs > 0 && Double.isFinite(timeUs))) {
        throw row.require("time_us").expected("a time above 0");
      }
      points.add(
          new MeasuredTable.Point(
              Params.wholeAmount(row.require("bytes"), Unit.SIZE, 0, TestLine.MAX_BYTES), timeUs));
    }
    String layer = text(run, "layer");
    Input rate = run.get("rate_gbps");
    Setup.Link link = layer == null ? null : link(run.require("layer"), rate);
    String id = requireNonNullElse(text(run, "id"), "run");
    return new MeasuredTable(
        id,
        requireNonNullElse(text(run, "source"), ""),
        Params.bind(Operation.class, run.require("collective")),
        new Setup(text(run, "adapter"), link, null, null, null, List.of()),
        new Nodes(
            count(run, "nodes", Nodes.MAX_NODES),
            count(run, "gpus_per_node", Nodes.MAX_GPUS),
            count(run, "nics_per_node", Nodes.MAX_NICS),
            text(run, "gpu"),
            env.members().entrySet().stream()
                .map(each -> each.getKey() + "=" + each.getValue().toJson().asText())
                .toList()),
        requireNonNullElse(text(run, "use"), "network"),
        points);
  }

  private static Setup.Link link(Input layer, @Nullable Input rateGbps) {
    if (Setup.Link.layerNamed(layer.text()) == null) {
      throw layer.expected("IB or RoCE");
    }
    String rate = rateGbps == null ? "" : ":" + Format.plain(rateGbps.amount(Unit.NONE));
    return requireNonNullElse(rateGbps, layer).placing(() -> Setup.Link.parse(layer.text() + rate));
  }

  private static @Nullable String text(Input run, String key) {
    Input value = run.get(key);
    return value == null || value.isNull() ? null : value.text();
  }

  private static @Nullable Integer count(Input run, String key, int most) {
    Input value = run.get(key);
    return value == null || value.isNull()
        ? null
        : (int) Params.wholeAmount(value, Unit.NONE, 1, most);
  }
}
