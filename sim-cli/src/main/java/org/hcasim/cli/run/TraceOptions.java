package org.hcasim.cli.run;

import static org.hcasim.core.BadInputException.at;

import org.hcasim.lab.trace.ChromeTrace;
import org.hcasim.lab.trace.TraceWindow;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code [--trace] [--trace-window FROM..TO]}. */
final class TraceOptions {
  @Option(names = "--trace", description = "Also write trace.json, a timeline for Perfetto.")
  boolean trace;

  @Option(
      names = "--trace-window",
      paramLabel = "FROM..TO",
      description = "Trace only this interval of simulated time, such as 10us..50us.")
  @Nullable String window;

  /** Null if no trace is asked for. */
  @Nullable ChromeTrace open() {
    String interval = window;
    if (interval == null) {
      return trace ? new ChromeTrace(TraceWindow.WHOLE_RUN) : null;
    }
    return at("--trace-window", () -> new ChromeTrace(TraceWindow.parse(interval)));
  }
}
