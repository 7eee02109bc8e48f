package org.hcasim.core.param;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.hcasim.core.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON tree in which each value knows where it was written. Trees from several sources
 * can be merged, and an error still names the right file, line and key.
 */
public final class Input {
  private final Place place;
  private final JsonNode scalar;
  private final @Nullable ImmutableMap<String, Input> members;
  private final @Nullable ImmutableList<Input> items;

  private Input(
      Place place,
      JsonNode scalar,
      @Nullable ImmutableMap<String, Input> members,
      @Nullable ImmutableList<Input> items) {
    this.place = place;
    this.scalar = scalar;
    this.members = members;
    this.items = items;
  }

  static Input scalar(Place place, JsonNode value) {
    return new Input(place, value, null, null);
  }

  static Input object(Place place, Map<String, Input> members) {
    return new Input(place, NullNode.instance, ImmutableMap.copyOf(members), null);
  }

  static Input list(Place place, List<Input> items) {
    return new Input(place, NullNode.instance, null, ImmutableList.copyOf(items));
  }

  /** A tree that was not read from text; errors name {@code source} and the key. */
  public static Input of(JsonNode json, String source) {
    return of(json, Place.root(source, 0));
  }

  static Input of(JsonNode json, Place place) {
    if (json.isObject()) {
      Map<String, Input> members = new LinkedHashMap<>();
      for (Map.Entry<String, JsonNode> member : json.properties()) {
        members.put(member.getKey(), of(member.getValue(), place.child(member.getKey())));
      }
      return object(place, members);
    }
    if (json.isArray()) {
      List<Input> items = new ArrayList<>();
      json.forEach(item -> items.add(of(item, place.child("[" + items.size() + "]"))));
      return list(place, items);
    }
    return scalar(place, json);
  }

  /** Another value, reported at this one's place. */
  public Input replacedBy(JsonNode json) {
    return of(json, place);
  }

  /** An object with no keys, reported at this value's place. */
  public Input emptyObject() {
    return object(place, Map.of());
  }

  Place place() {
    return place;
  }

  /** The object under a key, or else an empty one. */
  public Input objectAt(String key) {
    Input found = get(key);
    return found == null || !found.isObject() ? emptyObject() : found;
  }

  public boolean isObject() {
    return members != null;
  }

  public boolean isList() {
    return items != null;
  }

  public boolean isScalar() {
    return members == null && items == null;
  }

  public boolean isNull() {
    return isScalar() && scalar.isNull();
  }

  public ImmutableMap<String, Input> members() {
    if (members == null) {
      throw expected("an object, in { }");
    }
    return members;
  }

  public ImmutableList<Input> items() {
    if (items == null) {
      throw expected("a list, in [ ]");
    }
    return items;
  }

  /** A string, number or boolean as text, without spaces around it. */
  public String text() {
    if (!isScalar() || isNull()) {
      throw expected("a single value");
    }
    return scalar.asText().strip();
  }

  /** The file that this value names, relative to {@code folder}. */
  public Path path(Path folder) {
    try {
      return folder.resolve(text());
    } catch (InvalidPathException e) {
      throw error(describe() + " cannot be a file's name: " + e.getReason());
    }
  }

  public Path existingFile(Path folder) {
    Path file = path(folder);
    if (!Files.isRegularFile(file)) {
      throw error("no such file: " + file);
    }
    return file;
  }

  /** The exact amount, in the base unit: picoseconds, bytes and so on. */
  public BigDecimal amount(Unit unit) {
    if (!isScalar() || isNull()) {
      throw expected(unit.expected());
    }
    return placing(() -> unit.parse(text()));
  }

  /** The member or item that one step of a path names; null if it is absent or JSON's null. */
  public @Nullable Input get(String step) {
    Input found = null;
    if (members != null) {
      String key = Names.match(step, members.keySet());
      found = key == null ? null : members.get(key);
    } else if (items != null) {
      Integer index = Ints.tryParse(step);
      found = index == null || index < 0 || index >= items.size() ? null : items.get(index);
    }
    return found == null || found.isNull() ? null : found;
  }

  public Input require(String key) {
    Input found = members().isEmpty() ? null : get(key);
    if (found == null) {
      throw error("the key " + Names.quote(key) + " is required");
    }
    return found;
  }

  /** This object with its keys spelt as in {@code known}; any other key is refused. */
  public Input withKnownKeys(Collection<String> known) {
    Map<String, Input> spelt = new LinkedHashMap<>();
    members()
        .forEach(
            (typed, value) -> {
              String key = Names.match(typed, known);
              if (key == null) {
                throw value.error(Names.unknown("key", typed, known));
              }
              if (spelt.put(key, value) != null) {
                throw value.error("duplicate key " + Names.quote(key) + "; keep one");
              }
            });
    return object(place, spelt);
  }

  /** This object with only these keys, for one of several records that share it. */
  public Input only(Collection<String> keys) {
    return object(place, Maps.filterKeys(members(), key -> Names.match(key, keys) != null));
  }

  public Input without(Collection<String> keys) {
    return object(place, Maps.filterKeys(members(), key -> Names.match(key, keys) == null));
  }

  /**
   * Objects merge key by key; any other value of {@code top} that is not null replaces this one.
   */
  public Input overlaidWith(@Nullable Input top) {
    if (top == null || top.isNull()) {
      return this;
    }
    if (members == null || top.members == null) {
      return top;
    }
    Map<String, Input> merged = new LinkedHashMap<>(top.members);
    members.forEach(
        (key, below) -> {
          String topKey = Names.match(key, top.members().keySet());
          merged.put(topKey == null ? key : topKey, below.overlaidWith(top.get(key)));
        });
    return object(top.place, merged);
  }

  /** This tree with {@code value} at the end of the steps; missing objects on the way are made. */
  public Input with(List<String> steps, Input value) {
    if (steps.isEmpty()) {
      return value;
    }
    String step = steps.get(0);
    List<String> rest = steps.subList(1, steps.size());
    Input child = get(step);
    if (child == null) {
      Place made = value.place;
      for (int up = 0; up < rest.size() && made.parent() != null; up++) {
        made = made.parent();
      }
      child = object(made, Map.of());
    }
    if (members != null) {
      String key = Names.match(step, members.keySet());
      Map<String, Input> changed = new LinkedHashMap<>(members);
      changed.put(key == null ? step : key, child.with(rest, value));
      return object(place, changed);
    }
    if (items == null) {
      throw value.error(
          place.path() + " is " + describe() + ", which has no key " + Names.quote(step));
    }
    Integer index = Ints.tryParse(step);
    if (index == null || index < 0 || index >= items.size()) {
      throw value.error(place.path() + " has " + items.size() + " items, numbered from 0");
    }
    List<Input> changed = new ArrayList<>(items);
    changed.set(index, child.with(rest, value));
    return list(place, changed);
  }

  public JsonNode toJson() {
    if (members != null) {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      members.forEach((key, value) -> object.set(key, value.toJson()));
      return object;
    }
    if (items != null) {
      ArrayNode array = JsonNodeFactory.instance.arrayNode();
      items.forEach(item -> array.add(item.toJson()));
      return array;
    }
    return scalar;
  }

  /** An exception, to be thrown, that puts this value's file, line and key before the problem. */
  public BadInputException error(String problem) {
    return new Placed(place.prefix() + problem);
  }

  public BadInputException expected(String what) {
    return error("expected " + what + ", not " + describe());
  }

  BadInputException withHint(BadInputException problem, String hint) {
    return hint.isEmpty() ? problem : new Placed(locate(problem).getMessage() + "; " + hint);
  }

  /** The same problem with its place: this value, or the key below it that the problem names. */
  public BadInputException locate(BadInputException problem) {
    if (problem instanceof Placed) {
      return problem;
    }
    if (!(problem instanceof BadKeyException badKey)) {
      return error(String.valueOf(problem.getMessage()));
    }
    return at(badKey.path()).error(badKey.problem());
  }

  /** The value at a path; if it is absent, a null at the line of its nearest parent. */
  public Input at(String path) {
    Input at = this;
    for (String step : KeyPath.steps(path)) {
      Input next = at.get(step);
      at = next != null ? next : scalar(at.place.child(step), NullNode.instance);
    }
    return at;
  }

  /** Runs an action, and reports any bad input that it finds with {@link #locate}. */
  public <T> T placing(Supplier<T> action) {
    try {
      return action.get();
    } catch (BadInputException problem) {
      throw locate(problem);
    }
  }

  private String describe() {
    if (!isScalar()) {
      return isObject() ? "an object" : "a list";
    }
    return scalar.isTextual() ? Names.quote(scalar.asText()) : scalar.asText();
  }

  @Override
  public String toString() {
    return JsonText.compact(toJson());
  }

  private static final class Placed extends BadInputException {
    private static final long serialVersionUID = 1;

    Placed(String message) {
      super(message);
    }
  }
}
