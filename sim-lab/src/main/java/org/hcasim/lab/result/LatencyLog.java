package org.hcasim.lab.result;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** {@code latency.hlog}: one interval a workload, tagged with its name, in nanoseconds. */
public final class LatencyLog {
  private static final double NS_PER_S = 1e9;
  private static final double NS_PER_US = 1e3;

  private LatencyLog() {}

  public static String text(Result result) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    HistogramLogWriter log =
        new HistogramLogWriter(new PrintStream(bytes, true, StandardCharsets.UTF_8));
    log.outputLogFormatVersion();
    log.outputComment("Values are nanoseconds; Interval_Max is microseconds; times are simulated.");
    log.outputLegend();
    double lengthS = result.number("simulated_ns") / NS_PER_S;
    result
        .latencies()
        .forEach(
            (name, latencies) -> {
              Histogram tagged = latencies.copy();
              tagged.setTag(name.replaceAll("[,\\s]", "_"));
              log.outputIntervalHistogram(0, lengthS, tagged, NS_PER_US);
            });
    return bytes.toString(StandardCharsets.UTF_8);
  }
}
