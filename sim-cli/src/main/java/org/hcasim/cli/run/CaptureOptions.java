package org.hcasim.cli.run;

import static org.hcasim.core.BadInputException.at;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.lab.capture.CaptureRequest;
import org.hcasim.lab.trace.TraceWindow;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --pcap} and the options that imply it. */
final class CaptureOptions {
  @Option(names = "--pcap", description = "Also write packets.pcap, a capture for Wireshark.")
  boolean pcap;

  @Option(
      names = "--pcap-link",
      paramLabel = "NAME",
      description =
          "Capture this link ('leaf0 -> spine1'), or both directions of a cable ('leaf0 <-> spine1'),"
              + " a switch or a host. May be repeated. Default: the first sender.")
  List<String> links = new ArrayList<>();

  @Option(
      names = "--pcap-window",
      paramLabel = "FROM..TO",
      description = "Capture only this interval of simulated time, such as 1ms..2ms.")
  @Nullable String window;

  @Option(
      names = "--pcap-limit",
      paramLabel = "SIZE",
      description = "End the capture at this size. Default: 256MiB.")
  @Nullable String limit;

  /** Null if no capture is asked for. */
  @Nullable CaptureRequest request() {
    String from = window;
    String size = limit;
    if (!pcap && links.isEmpty() && from == null && size == null) {
      return null;
    }
    return new CaptureRequest(
        links,
        from == null ? TraceWindow.WHOLE_RUN : at("--pcap-window", () -> TraceWindow.parse(from)),
        size == null
            ? CaptureRequest.DEFAULT_LIMIT_BYTES
            : at("--pcap-limit", () -> CaptureRequest.parseLimit(size)));
  }
}
