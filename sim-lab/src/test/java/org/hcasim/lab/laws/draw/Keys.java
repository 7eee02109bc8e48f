package org.hcasim.lab.laws.draw;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** One object of a scenario, whose keys are set by paths with dots. */
final class Keys {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  final ObjectNode json;
  private final Dice dice;

  Keys(ObjectNode json, Dice dice) {
    this.json = json;
    this.dice = dice;
  }

  <T> T set(String path, T value) {
    int dot = path.lastIndexOf('.');
    ObjectNode parent = dot < 0 ? json : json.withObject(pointer(path.substring(0, dot)));
    parent.set(path.substring(dot + 1), MAPPER.valueToTree(value));
    return value;
  }

  /** Sets the key to one of the choices, one time in {@code chances}. */
  void sometimes(int chances, String path, Object... choices) {
    if (dice.oneIn(chances)) {
      set(path, dice.pick(choices));
    }
  }

  Keys object(String path) {
    return new Keys(json.withObject(pointer(path)), dice);
  }

  /** A new object at the end of a list. */
  Keys append(String list) {
    return new Keys(json.withArrayProperty(list).addObject(), dice);
  }

  /** The object at the end of a list. */
  Keys last(String list) {
    return new Keys((ObjectNode) json.path(list).get(json.path(list).size() - 1), dice);
  }

  boolean has(String path) {
    return !json.at(pointer(path)).isMissingNode();
  }

  String text(String path) {
    return json.at(pointer(path)).asText();
  }

  int number(String path, int byDefault) {
    return json.at(pointer(path)).asInt(byDefault);
  }

  private static String pointer(String path) {
    return "/" + path.replace('.', '/');
  }
}
