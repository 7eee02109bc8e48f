package org.hcasim.core.stat;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.core.stat.Stat.Better;
import org.jspecify.annotations.Nullable;

/**
 * A field that {@link Stat} declares, with the fields that it contains. Those of a {@link
 * JsonUnwrapped} field stand in its place, as they do in the JSON.
 *
 * @param required whether it is in the JSON whenever the field that contains it is
 * @param children for a list, or a map with text keys, one field that stands for every item
 */
public record StatField(
    String name,
    String label,
    String doc,
    StatUnit unit,
    Better better,
    String keys,
    int since,
    boolean required,
    Class<?> type,
    Shape shape,
    List<StatField> children) {
  /** What a field holds. */
  public enum Shape {
    NUMBER,
    /** A string, or the name of an enum constant. */
    TEXT,
    /** Named fields: a record, or a map whose keys are the constants of an enum. */
    OBJECT,
    /** A map with text keys. */
    MAP,
    LIST,
    /** JSON whose content is not declared. */
    JSON
  }

  /** The declarations in a record or class, as the children of a field without a name. */
  public static StatField of(Class<?> type) {
    return Declarations.root(type);
  }

  /** The field that a step of a path names, or null. Spelling is matched as for scenario keys. */
  public @Nullable StatField child(String step) {
    if (shape == Shape.MAP || shape == Shape.LIST) {
      return children.get(0);
    }
    List<String> names = childNames();
    String match = Names.match(step, names);
    return match == null ? null : children.get(names.indexOf(match));
  }

  public List<String> childNames() {
    return children.stream().map(StatField::name).toList();
  }

  /** The greatest {@link Stat#since} of this field and all that it contains. */
  public int revision() {
    return children.stream().mapToInt(StatField::revision).reduce(since, Math::max);
  }

  /** Removes from this field's JSON the fields that were added after a revision. */
  public void removeNewerThan(int revision, JsonNode json) {
    for (StatField child : children) {
      if (shape != Shape.OBJECT) {
        json.forEach(item -> child.removeNewerThan(revision, item));
      } else if (child.since > revision && json instanceof ObjectNode object) {
        object.remove(child.name);
      } else {
        child.removeNewerThan(revision, json.path(child.name));
      }
    }
  }

  /** Puts the fields of this field's JSON back in the order in which they are written. */
  public void restoreOrder(JsonNode json) {
    for (StatField child : children) {
      if (shape != Shape.OBJECT) {
        json.forEach(child::restoreOrder);
      } else if (json instanceof ObjectNode object && object.has(child.name)) {
        object.set(child.name, object.remove(child.name));
        child.restoreOrder(object.get(child.name));
      }
    }
  }

  /** Refuses a stored value that has the wrong shape, or lacks a field that its revision has. */
  public void checkStored(Input stored, int revision) {
    switch (shape) {
      case NUMBER -> {
        if (stored.toJson().isTextual()) {
          throw stored.expected("a number without quotes");
        } else if (type != Double.class || !stored.isNull()) {
          stored.amount(Unit.NONE);
        }
      }
      case TEXT -> {
        stored.text();
        if (type.isEnum()) {
          Params.bind(type, stored);
        }
      }
      case LIST -> stored.items().forEach(item -> children.get(0).checkStored(item, revision));
      case MAP ->
          stored.members().values().forEach(item -> children.get(0).checkStored(item, revision));
      case OBJECT -> children.forEach(child -> child.checkMemberOf(stored, revision));
      case JSON -> stored.members();
    }
  }

  private void checkMemberOf(Input object, int revision) {
    Input member = object.members().get(name);
    if (member != null) {
      checkStored(member, revision);
    } else if (required && since <= revision) {
      throw object.error("the field " + Names.quote(name) + " is missing");
    }
  }
}
