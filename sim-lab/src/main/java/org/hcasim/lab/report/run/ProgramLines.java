package org.hcasim.lab.report.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hcasim.core.Format;
import org.hcasim.lab.result.workload.ProgramResult;
import org.hcasim.lab.result.workload.WorkloadExtras;

/** A workload's real programs and their metrics, as labels and values. */
final class ProgramLines {
  private static final int MAX_PROGRAMS = 8;

  private ProgramLines() {}

  /** Empty for any other workload. */
  static List<Map.Entry<String, String>> of(WorkloadExtras extras) {
    List<Map.Entry<String, String>> lines = new ArrayList<>();
    List<ProgramResult> programs = Objects.requireNonNullElse(extras.programs(), List.of());
    programs.stream()
        .limit(MAX_PROGRAMS)
        .forEach(program -> lines.add(Map.entry("program", describe(program))));
    if (programs.size() > MAX_PROGRAMS) {
      lines.add(Map.entry("program", "and " + (programs.size() - MAX_PROGRAMS) + " more"));
    }
    if (extras.metrics() != null) {
      extras
          .metrics()
          .forEach(
              (name, value) -> lines.add(Map.entry("metric", name + " " + Format.number(value))));
    }
    return lines;
  }

  private static String describe(ProgramResult program) {
    String end =
        program.exitStatus() == null ? "did not exit" : "exit status " + program.exitStatus();
    return program.host() + ": " + program.command() + " (" + end + ")";
  }
}
