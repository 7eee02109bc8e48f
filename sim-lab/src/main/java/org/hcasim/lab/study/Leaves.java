package org.hcasim.lab.study;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Flattens a JSON tree into paths and values, in the order written. */
public final class Leaves {
  private Leaves() {}

  /** The single values, and the lists whole. */
  public static Map<String, JsonNode> of(JsonNode tree) {
    return of(tree, JsonNode::isArray);
  }

  /** The single values, and whole those lists and objects that {@code isLeaf} accepts. */
  public static Map<String, JsonNode> of(JsonNode tree, Predicate<JsonNode> isLeaf) {
    Map<String, JsonNode> leaves = new LinkedHashMap<>();
    tree.properties().forEach(top -> add(top.getKey(), top.getValue(), isLeaf, leaves));
    return leaves;
  }

  /** The leaves that a run produced: all of a result but its format and scenario. */
  public static Map<String, JsonNode> ofResult(JsonNode result, Predicate<JsonNode> isLeaf) {
    Map<String, JsonNode> leaves = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> top : result.properties()) {
      if (!top.getKey().equals("scenario") && !top.getKey().equals("format")) {
        add(top.getKey(), top.getValue(), isLeaf, leaves);
      }
    }
    return leaves;
  }

  private static void add(
      String path, JsonNode node, Predicate<JsonNode> isLeaf, Map<String, JsonNode> leaves) {
    if (!node.isContainerNode() || isLeaf.test(node)) {
      if (!node.isNull()) {
        leaves.put(path, node);
      }
    } else if (node.isObject()) {
      node.properties().forEach(m -> add(path + "." + m.getKey(), m.getValue(), isLeaf, leaves));
    } else {
      for (int i = 0; i < node.size(); i++) {
        add(path + "[" + i + "]", node.get(i), isLeaf, leaves);
      }
    }
  }
}
