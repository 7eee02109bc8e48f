package org.hcasim.lab.study.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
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

  public boolean isNumeric() {
    return before.isNumber() && after.isNumber();
  }

  public double difference() {
    return after.asDouble() - before.asDouble();
  }

  /** The size of a numeric change, as a share of the larger value. */
  double magnitude() {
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
