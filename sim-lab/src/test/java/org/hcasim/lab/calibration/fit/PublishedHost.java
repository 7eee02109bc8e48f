package org.hcasim.lab.calibration.fit;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.TextInput;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.scenario.Calibration;

/**
 * One machine of perftest-hosts.jsonl.
 *
 * @param ids a pattern for the ends of its runs' ids
 * @param fittedIds the same for the runs that it is calibrated on
 */
record PublishedHost(String name, String ids, String fittedIds) {
  static final List<PublishedHost> ALL =
      List.of(
          new PublishedHost("cloudlab", "cloudlab-.", "bw-cloudlab-[123]|lat-cloudlab-1"),
          new PublishedHost("moc-bm", "bw-moc-10[4-7]", "write-bw-moc-10[456]"),
          new PublishedHost("moc-oct", "moc-10[123]", "write-bw-moc-10.|lat-moc-101"),
          new PublishedHost("moc-sr4n2", "lat-moc-10[456]", ".*"),
          new PublishedHost("station", "station-.", "station-[13]"),
          new PublishedHost("aicr", "aicr-.*", "aicr-[1-46]"),
          new PublishedHost("cnv", "cnv-.", "bw-cnv-1|lat-cnv-."),
          new PublishedHost("nccl2409", "nccl2409-.", "nccl2409-2"),
          new PublishedHost("gke", "gkenuma-.", ".*"),
          new PublishedHost("pt241", "pt241-.", ".*"),
          new PublishedHost("ac922", "ac922-.", ".*"));

  private static final List<MeasuredRun> RUNS = Measurements.published();

  /** The {@code pair} of each run that has one, by the run's id. */
  static final Map<String, String> PAIRS = pairs();

  static PublishedHost named(String name) {
    return ALL.stream().filter(host -> host.name.equals(name)).findFirst().orElseThrow();
  }

  List<MeasuredRun> runs() {
    return RUNS.stream().filter(run -> endsWith(run, ids)).toList();
  }

  boolean isFitted(MeasuredRun run) {
    return endsWith(run, fittedIds);
  }

  Calibration calibration() {
    return MachineFit.of(runs().stream().filter(this::isFitted).toList()).calibration();
  }

  private static boolean endsWith(MeasuredRun run, String pattern) {
    return run.id().matches(".*-(" + pattern + ")");
  }

  private static Map<String, String> pairs() {
    String name = "perftest-hosts.jsonl";
    Map<String, String> pairs = new LinkedHashMap<>();
    String text = TextInput.bundled(MeasuredRun.class, name);
    for (Input line : JsonReader.readAll(text, name)) {
      JsonNode run = line.toJson();
      if (run.has("pair")) {
        pairs.put(run.get("id").asText(), run.get("pair").asText());
      }
    }

    return pairs;
  }
}
