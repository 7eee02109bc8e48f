package org.hcasim.lab.perftest.output;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.jspecify.annotations.Nullable;

/** The file that perftest's {@code --out_json} writes. */
public final class OutJson {
  private final Settings settings;
  private final Header header;
  private final Figures figures;

  OutJson(Settings settings, Header header, Figures figures) {
    this.settings = settings;
    this.header = header;
    this.figures = figures;
  }

  /** Where {@code --out_json} writes, or null without that flag. */
  public @Nullable Path file() {
    return settings.has(Flag.OUT_JSON)
        ? Path.of(settings.command.text(Flag.OUT_JSON_FILE, "perftest_out.json"))
        : null;
  }

  /** The content of that file, which holds only the last row. */
  public ObjectNode content(PerftestRow row) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    if (!figures.bare.isEmpty()) {
      String latencyKey = settings.isTimed() ? "t_avg" : "avg_lat";
      String rateKey = figures.bare.equals("bandwidth") ? "bw_avg" : "msgRate_avg";
      String key = row instanceof LatencyRow ? latencyKey : rateKey;
      json.putObject("results").put(key, rounded(figures.bareOf(row), 6));
      return json;
    }
    json.set("test_info", header.json());
    ObjectNode results = json.putObject("results");
    results.put("MsgSize", row.sizeBytes()).put("n_iterations", row.iterations());
    if (row instanceof BandwidthRow bandwidth) {
      results.put("BW_peak", rounded(figures.inUnit(bandwidth.peakPerSecond(), row), 2));
      results.put("BW_average", rounded(figures.inUnit(bandwidth.messagesPerSecond(), row), 2));
      results.put("MsgRate", rounded(bandwidth.messagesPerSecond() / 1e6, 6));
    } else if (row instanceof LatencyRow latency) {
      List<String> keys =
          settings.isTimed()
              ? List.of("t_avg", "tps_average")
              : List.of(
                  "t_min",
                  "t_max",
                  "t_typical",
                  "t_avg",
                  "t_stdev",
                  "percentile_99",
                  "percentile_99.9");
      double[] values = figures.ofLatency(latency);
      for (int i = 0; i < values.length; i++) {
        results.put(keys.get(i), rounded(values[i], 2));
      }
    }
    return json;
  }

  private static BigDecimal rounded(double value, int decimals) {
    return BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP);
  }
}
