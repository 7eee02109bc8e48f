package org.hcasim.lab.study.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.JsonText;

/** A value that differs between two trees; where a tree lacks it, it is a missing node. */
public record Change(String path, JsonNode before, JsonNode after) {
  /** In the order of the paths of {@code before}, then of those that only {@code after} has. */
  public static List<Change> between(Map<String, JsonNode> before, Map<String, JsonNode> after) {
    JsonNode absent = MissingNode.getInstance();
    return Sets.union(before.keySet(), after.keySet()).stream()
        .map(p -> new Change(p, before.getOrDefault(p, absent), after.getOrDefault(p, absent)))
        .filter(change -> !JsonText.compact(change.before).equals(JsonText.compact(change.after)))
        .toList();
  }

  /** A list of objects with {@code path}, {@code before} and {@code after}; null where absent. */
  public static ArrayNode toJson(List<Change> changes) {
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    for (Change change : changes) {
      ObjectNode item = json.addObject().put("path", change.path);
      item.set("before", change.before.isMissingNode() ? null : change.before);
      item.set("after", change.after.isMissingNode() ? null : change.after);
    }
    return json;
  }

  /** Such as {@code fabric.mtu: 1KiB -> 4KiB}. */
  public String text() {
    return path + ": " + beforeText() + " -> " + afterText();
  }

  public boolean isNumeric() {
    return before.isNumber() && after.isNumber();
  }

  /** The size of a numeric change, as a share of the larger value. */
  public double magnitude() {
    double a = before.asDouble();
    double b = after.asDouble();
    return Math.abs(b - a) / Math.max(Math.abs(a), Math.abs(b));
  }

  public String beforeText() {
    return textOf(before);
  }

  public String afterText() {
    return textOf(after);
  }

  private static String textOf(JsonNode value) {
    return value.isMissingNode() ? "absent" : JsonText.bare(value);
  }
}
