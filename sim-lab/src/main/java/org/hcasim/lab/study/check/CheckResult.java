package org.hcasim.lab.study.check;

import java.nio.file.Path;
import java.util.List;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.study.compare.Change;

/**
 * The outcome of checking one scenario.
 *
 * @param summary a few words, such as {@code 3 values differ from the baseline}
 * @param details a line for each unmet expectation or difference
 * @param inputs those that differ from the baseline's, unless the check passed
 * @param values those that are off the baseline, or that an update changed
 */
public record CheckResult(
    Path file,
    Status status,
    String summary,
    List<String> details,
    List<Change> inputs,
    List<Change> values) {
  CheckResult(Path file, Status status, String summary, List<String> details) {
    this(file, status, summary, details, List.of(), List.of());
  }

  /** A line for each input that differs. */
  List<String> inputLines() {
    return inputs.stream().map(change -> "input " + change.text()).toList();
  }

  /** From the least to the most severe. */
  public enum Status {
    PASSED(ExitStatus.DONE),
    UPDATED(ExitStatus.DONE),
    /** A JSON file in a folder that is not a scenario, such as a profile. */
    SKIPPED(ExitStatus.DONE),
    MISSED(ExitStatus.MISSED),
    /** The simulated system failed, and the scenario did not expect that. */
    FAILED(ExitStatus.SYSTEM_FAILED),
    INVALID(ExitStatus.BAD_INPUT),
    CRASHED(ExitStatus.COULD_NOT_FINISH);

    private final int exitStatus;

    Status(int exitStatus) {
      this.exitStatus = exitStatus;
    }

    int exitStatus() {
      return exitStatus;
    }
  }
}
