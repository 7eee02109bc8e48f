package org.hcasim.lab.report.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.OperationResult;
import org.hcasim.lab.result.workload.ScheduleResult;
import org.hcasim.lab.result.workload.WorkloadResult;

/** Named operations and schedules in words, for the summary and the page. */
final class OperationWords {
  private OperationWords() {}

  /** The workload as the scenario has it, from which steps take their names. */
  static JsonNode keysOf(Result result, String workload) {
    return result.json().path("scenario").path("workloads").path(workload);
  }

  /** Such as {@code 900 at 0.3 Mpps; p50 5 us, p90 6 us, p95 6 us, p99 7 us}. */
  static String describe(OperationResult operation) {
    if (operation.messages() == 0) {
      return "none was measured";
    }
    WorkloadResult.Latency latency = operation.latencyNs();
    return "%s at %s Mpps; p50 %s, p90 %s, p95 %s, p99 %s"
        .formatted(
            Format.count(operation.messages()),
            Format.number(operation.mpps()),
            Format.nanoseconds(latency.p50()),
            Format.nanoseconds(latency.p90()),
            Format.nanoseconds(latency.p95()),
            Format.nanoseconds(latency.p99()));
  }

  static String describe(ScheduleResult schedule) {
    String size =
        Format.count(schedule.operations(), "operation")
            + " on "
            + Format.count(schedule.ranks(), "rank");
    return Double.isNaN(schedule.finishNs())
        ? size + ", of which " + Format.count(schedule.unfinished()) + " did not end"
        : "%s; the last, rank %s, ended after %s"
            .formatted(
                size,
                schedule.rankFinishNs().indexOf(schedule.finishNs()),
                Format.nanoseconds(schedule.finishNs()));
  }

  /**
   * A name for each measured step, such as {@code 2 callee write to replica}, or {@code 3.1 ...}
   * within a list.
   */
  static List<String> stepNames(JsonNode keys, String name, OperationResult operation) {
    List<String> names = new ArrayList<>();
    JsonNode steps = keys.path("operations").path(name).path("steps");
    for (int round = 0; round < steps.size(); round++) {
      JsonNode item = steps.get(round);
      for (int i = 0; i < (item.isArray() ? item.size() : 1); i++) {
        JsonNode step = item.isArray() ? item.get(i) : item;
        String what =
            step.has("op") ? step.path("op").asText() : step.has("wait") ? "wait" : "compute";
        names.add(
            "%s%s %s %s%s"
                .formatted(
                    round + 1,
                    item.isArray() ? "." + (i + 1) : "",
                    step.path("by").asText(),
                    what,
                    step.has("to") ? " to " + step.path("to").asText() : ""));
      }
    }
    while (names.size() < operation.stepsNs().size()) {
      names.add("step " + (names.size() + 1));
    }
    return names.subList(0, operation.stepsNs().size());
  }
}
