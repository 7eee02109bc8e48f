package org.hcasim.lab.study.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.io.File;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.TextInput;
import org.hcasim.core.stat.StatField;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.study.FileDigest;
import org.hcasim.lab.study.Leaves;
import org.hcasim.lab.study.compare.Change;
import org.hcasim.lab.study.compare.Inputs;

/**
 * A result and the inputs that gave it, short enough to read in a code review: a long list, such as
 * a timeline, is replaced by its length, its means and a checksum, and counters at 0 are left out.
 *
 * @param inputs explain a difference, and are never one themselves; empty in an older baseline
 */
record Baseline(ObjectNode values, ObjectNode inputs, List<Tolerance> tolerances) {
  static final String DIGEST = "crc32";

  private static final int DIGEST_DIGITS = 12;
  private static final int FORMAT = 1;
  private static final String TOLERANCES = "tolerances";
  private static final String INPUTS = "inputs";
  private static final String COUNTERS = "counters";
  private static final int LONGEST_LIST = 12;
  private static final MathContext MEAN_DIGITS = new MathContext(7);
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  static Baseline of(JsonNode result, List<Tolerance> tolerances) {
    ObjectNode values = (ObjectNode) condensed(result);
    values.remove(List.of("format", "scenario", INPUTS, TOLERANCES));
    JsonNode scenario = result.path(result.has(INPUTS) ? INPUTS : "scenario");
    return new Baseline(values, (ObjectNode) withFileNames(Inputs.of(scenario)), tolerances);
  }

  /** With the digests of these programs and scripts among its inputs, so that a new build shows. */
  Baseline withPrograms(List<Path> files) {
    ObjectNode more = inputs.deepCopy();
    for (Path file : files) {
      more.withObjectProperty("program_sha256")
          .put(
              file.getFileName().toString(),
              FileDigest.of(file).toString().substring(0, DIGEST_DIGITS));
    }
    return new Baseline(values, more, tolerances);
  }

  /** A scenario names its files in full, but a baseline must read the same in every checkout. */
  private static JsonNode withFileNames(JsonNode node) {
    if (node.isObject()) {
      ObjectNode object = NODES.objectNode();
      node.forEachEntry((key, value) -> object.set(key, withFileNames(value)));
      return object;
    }
    if (node.isArray()) {
      return NODES.arrayNode().addAll(node.valueStream().map(Baseline::withFileNames).toList());
    }
    File file = new File(node.asText());
    return node.isTextual() && file.isAbsolute() ? NODES.textNode(file.getName()) : node;
  }

  /** A {@code result.json} serves as well. */
  static Baseline read(Path file) {
    Input stored = JsonReader.read(file);
    Params.checkFormat(stored, FORMAT);
    stored.require("outcome");
    Result.revisionOf(stored);
    List<Tolerance> tolerances = new ArrayList<>();
    Input written = stored.get(TOLERANCES);
    if (written != null) {
      written
          .members()
          .forEach((path, m) -> tolerances.add(m.placing(() -> new Tolerance(path, m.text()))));
    }
    JsonNode json = stored.toJson();
    // A list's checksum depends on the order of its items' keys, which a tool may have sorted.
    ResultSchema.ROOT.restoreOrder(json);
    return of(json, tolerances);
  }

  /** Whether a file begins as a baseline does but is not JSON, as after a full disk or a merge. */
  static boolean isDamaged(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    String text = TextInput.read(file);
    try {
      JsonReader.read(text, file.toString());
      return false;
    } catch (BadInputException notJson) {
      String bare = CharMatcher.whitespace().removeFrom(text);
      return Stream.of("outcome", TOLERANCES)
          .map(key -> "{\"format\":" + FORMAT + ",\"" + key + "\"")
          .anyMatch(start -> bare.startsWith(start) || start.startsWith(bare));
    }
  }

  Map<String, JsonNode> leaves() {
    return Leaves.of(values, node -> false);
  }

  /** How a result differs. Fields that are newer than this baseline are left out of it first. */
  List<Change> changesTo(ObjectNode result, StatField declared) {
    ObjectNode comparable = result.deepCopy();
    declared.removeNewerThan(values.path(Result.REVISION).asInt(1), comparable);
    Map<String, JsonNode> before = leaves();
    Map<String, JsonNode> after = of(comparable, tolerances).leaves();
    before.remove(Result.REVISION);
    after.remove(Result.REVISION);
    for (String path : Sets.symmetricDifference(before.keySet(), after.keySet()).immutableCopy()) {
      if (path.contains("." + COUNTERS + ".")) {
        before.putIfAbsent(path, NODES.numberNode(0));
        after.putIfAbsent(path, NODES.numberNode(0));
      }
    }
    return Change.between(before, after);
  }

  private static JsonNode condensed(JsonNode node) {
    if (node.isObject()) {
      ObjectNode object = NODES.objectNode();
      node.properties()
          .forEach(member -> object.set(member.getKey(), condensed(member.getValue())));
      // Advice is not a figure: it may be worded anew while the result stays the same.
      if (object.get("bottleneck") instanceof ObjectNode bottleneck) {
        bottleneck.remove("explanation");
      }
      if (object.get(COUNTERS) instanceof ObjectNode counters) {
        counters.removeIf(count -> count.isNumber() && count.asDouble() == 0);
      }
      return object;
    }
    if (node.size() > LONGEST_LIST) {
      return summary(node);
    }
    return node.isArray()
        ? NODES.arrayNode().addAll(node.valueStream().map(Baseline::condensed).toList())
        : node;
  }

  private static ObjectNode summary(JsonNode list) {
    Map<String, DoubleSummaryStatistics> fields = new LinkedHashMap<>();
    for (JsonNode item : list) {
      Map<String, JsonNode> parts = item.isObject() ? Leaves.of(item) : Map.of("", item);
      parts.forEach(
          (field, value) -> {
            if (value.isNumber()) {
              fields
                  .computeIfAbsent(field, f -> new DoubleSummaryStatistics())
                  .accept(value.asDouble());
            }
          });
    }
    ObjectNode summary = NODES.objectNode().put("count", list.size());
    fields.forEach(
        (field, numbers) ->
            summary.put(
                field.isEmpty() ? "mean" : "mean_" + field,
                BigDecimal.valueOf(numbers.getAverage()).round(MEAN_DIGITS)));
    String digest =
        Hashing.crc32().hashString(JsonText.compact(list), StandardCharsets.UTF_8).toString();
    return summary.put(DIGEST, digest);
  }

  /** Indented JSON, in which each item of a list, and each summary of a list, takes one line. */
  String text() {
    ObjectNode json = NODES.objectNode().put("format", FORMAT);
    // A later tolerance outranks an earlier one, so one that is given again moves to the end.
    tolerances.forEach(
        each ->
            json.withObjectProperty(TOLERANCES)
                .<ObjectNode>without(each.path())
                .put(each.path(), each.margin()));
    json.setAll(values);
    ObjectNode written = (ObjectNode) withItemsOnOneLine(json);
    if (!inputs.isEmpty()) {
      written.set(INPUTS, withSectionsOnOneLine(inputs));
    }
    return JsonText.pretty(written);
  }

  /** The fabric, each host group and each workload take one line. */
  private static ObjectNode withSectionsOnOneLine(JsonNode inputs) {
    ObjectNode object = NODES.objectNode();
    inputs.forEachEntry((key, value) -> object.set(key, JsonText.oneLine(value)));
    for (String named : List.of("hosts", "workloads")) {
      ObjectNode members = object.putObject(named);
      inputs.path(named).forEachEntry((name, value) -> members.set(name, JsonText.oneLine(value)));
    }
    return object;
  }

  private static JsonNode withItemsOnOneLine(JsonNode node) {
    if (node.isArray()) {
      return NODES.arrayNode().addAll(node.valueStream().map(JsonText::oneLine).toList());
    }
    if (node.isValueNode() || node.has(DIGEST)) {
      return JsonText.oneLine(node);
    }
    ObjectNode object = NODES.objectNode();
    node.forEachEntry((key, value) -> object.set(key, withItemsOnOneLine(value)));
    return object;
  }
}
