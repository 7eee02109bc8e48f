package org.hcasim.lab.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.core.stat.StatJson;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The result of one run.
 *
 * @param json the same fields as {@code result.json} has them, for paths that users type; do not
 *     change it
 * @param latencies each workload's latencies in nanoseconds; empty if read from a file
 * @param verdicts the evidence behind each workload's bottleneck; empty if read from a file
 * @param printed what real programs printed, by the name of its file; empty if read from a file
 */
public record Result(
    RunResult fields,
    ObjectNode json,
    ImmutableMap<String, Histogram> latencies,
    ImmutableMap<String, Verdict> verdicts,
    ImmutableMap<String, String> printed) {
  public static final int FORMAT = 1;
  public static final String REVISION = "revision";

  public static Result of(
      RunResult fields,
      Map<String, Histogram> latencies,
      Map<String, Verdict> verdicts,
      Map<String, String> printed) {
    return new Result(
        fields,
        StatJson.write(fields),
        ImmutableMap.copyOf(latencies),
        ImmutableMap.copyOf(verdicts),
        ImmutableMap.copyOf(printed));
  }

  public Result withWorkloads(Map<String, WorkloadResult> workloads) {
    RunResult changed =
        new RunResult(
            fields.format(),
            fields.outcome(),
            fields.simulatedNs(),
            fields.revision(),
            workloads,
            fields.hosts(),
            fields.fabric(),
            fields.findings(),
            fields.scenario());
    return of(changed, latencies, verdicts, printed);
  }

  /** What this release writes as {@link RunResult#revision}. */
  public static @Nullable Integer revisionField() {
    int revision = ResultSchema.ROOT.revision();
    return revision == 1 ? null : revision;
  }

  /** The revision of a stored result or baseline. */
  public static int revisionOf(Input file) {
    Input revision = file.get(REVISION);
    return revision == null
        ? 1
        : (int) Params.wholeAmount(revision, Unit.NONE, 1, Integer.MAX_VALUE);
  }

  /** Tells a stored result from a scenario. */
  public static boolean isResult(Input file) {
    return file.get("outcome") != null && file.get("scenario") != null;
  }

  /** A stored result. */
  public static Result read(Input file) {
    Params.checkFormat(file, FORMAT);
    ResultSchema.ROOT.checkStored(file, revisionOf(file));
    return new Result(
        StatJson.read(RunResult.class, file),
        (ObjectNode) file.toJson(),
        ImmutableMap.of(),
        ImmutableMap.of(),
        ImmutableMap.of());
  }

  public String name() {
    return fields.scenario().path("name").asText();
  }

  /** Empty if the scenario has none. */
  public String description() {
    return fields.scenario().path("description").asText();
  }

  public Outcome outcome() {
    return fields.outcome();
  }

  /** The bytes of {@code result.json}. */
  public String text() {
    return JsonText.pretty(json);
  }

  /** The value at a path, or null if there is none. A status that never occurred counts 0. */
  public @Nullable JsonNode find(String path) {
    JsonNode node = locate(path);
    return node == null || node.isNull() ? null : node;
  }

  /** Whether the field is there, but this run has no value for it. */
  public boolean isNull(String path) {
    JsonNode node = locate(path);
    return node != null && node.isNull();
  }

  private @Nullable JsonNode locate(String path) {
    JsonNode node = json;
    String above = "";
    for (String step : KeyPath.steps(path)) {
      JsonNode next = child(node, step);
      if (next == null) {
        boolean isStatus =
            above.equals("statuses")
                && Names.match(step, Params.constantNames(Status.class)) != null;
        return isStatus ? IntNode.valueOf(0) : null;
      }
      node = next;
      above = step;
    }
    return node;
  }

  /** As {@link #find}, but a missing value is bad input, with a "did you mean". */
  public JsonNode at(String path) {
    JsonNode found = find(path);
    if (found == null) {
      throw new BadInputException(whyMissing(path));
    }
    return found;
  }

  public double number(String path) {
    JsonNode found = at(path);
    if (!found.isNumber()) {
      String inside =
          found.isObject() ? "; its fields are " + String.join(", ", namesIn(found)) : "";
      throw new BadInputException(Names.quote(path) + " is not a number" + inside);
    }
    return found.doubleValue();
  }

  /** Whether the path names a field that is not there, rather than a null or a list's item. */
  boolean lacksField(String path) {
    return unknownField(path) != null;
  }

  String whyMissing(String path) {
    String unknown = unknownField(path);
    return "the result has no " + Names.quote(path) + (unknown == null ? "" : ": " + unknown);
  }

  private @Nullable String unknownField(String path) {
    JsonNode node = json;
    for (String step : KeyPath.steps(path)) {
      JsonNode next = child(node, step);
      if (next == null) {
        return node.isArray() || node.isNull() ? null : Names.unknown("field", step, namesIn(node));
      }
      node = next;
    }
    return null;
  }

  private static @Nullable JsonNode child(JsonNode node, String step) {
    if (node.isArray()) {
      Integer index = Ints.tryParse(step);
      return index == null ? null : node.get(index);
    }
    String field = node.has(step) ? step : Names.match(step, namesIn(node));
    return field == null ? null : node.get(field);
  }

  private static List<String> namesIn(JsonNode node) {
    return ImmutableList.copyOf(node.fieldNames());
  }
}
