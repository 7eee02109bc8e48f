package org.hcasim.core.param;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Reads and writes records whose components are {@link Param} keys. A component is a number, a
 * boolean, a string, an enum, such a record, a {@link CustomSyntax}, a list or map of these, or a
 * raw {@link Input} or {@code JsonNode}. JSON's null means absent.
 */
public final class Params {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Params() {}

  public static <T> T bind(Class<T> type, String json) {
    return bind(type, JsonReader.read(json, type.getSimpleName()));
  }

  /** Reads a record, an enum or a {@link CustomSyntax}. */
  public static <T> T bind(Class<T> type, Input input) {
    if (CustomSyntax.class.isAssignableFrom(type)) {
      return type.cast(Binder.custom(type, input));
    }
    return type.isEnum()
        ? type.cast(Binder.constant(type, input.text(), input))
        : bindKeys(type, input);
  }

  /** Reads a record from its keys, even if it has a syntax of its own. */
  public static <T> T bindKeys(Class<T> type, Input input) {
    return Binder.record(type, input);
  }

  /** A whole amount with the binder's own checks, for a {@link CustomSyntax}. */
  public static long wholeAmount(Input input, Unit unit, long min, long max) {
    long amount = Binder.whole(input.amount(unit), unit, Long.MAX_VALUE, input);
    if (amount < min || amount > max) {
      throw input.error(
          "must be from " + unit.format(min) + " to " + unit.format(max) + ", not " + input.text());
    }
    return amount;
  }

  /**
   * Refuses a stored file whose {@code format} is newer, before any of its keys is read. A null is
   * refused too if there is more than one format that it could stand for.
   */
  public static void checkFormat(Input file, int newest) {
    Input format = file.get("format");
    if (Names.match("format", file.members().keySet()) != null && format == null && newest > 1) {
      throw file.at("format").expected("the file's format, from 1 to " + newest);
    }
    if (format != null && wholeAmount(format, Unit.NONE, 1, Integer.MAX_VALUE) > newest) {
      throw format.error(
          "format " + format.text() + " needs a newer hcasim; this one reads format " + newest);
    }
  }

  public static List<String> keyNames(Class<?> record) {
    return Key.allOf(record).stream().map(Key::name).toList();
  }

  public static List<String> constantNames(Class<?> enumType) {
    return Arrays.stream(enumType.getEnumConstants()).map(c -> Names.of((Enum<?>) c)).toList();
  }

  /** Every key with its value, defaults included; binding it gives an equal record. */
  public static JsonNode toJson(Object value) {
    return toJson(value, Unit.NONE);
  }

  /** Writes a record as its keys, even if it has a syntax of its own. Null is left out. */
  public static ObjectNode keysToJson(Object record) {
    ObjectNode object = NODES.objectNode();
    for (Key key : Key.allOf(record.getClass())) {
      Object value = key.valueIn(record);
      if (value != null) {
        object.set(key.name(), toJson(value, key.param().unit()));
      }
    }
    return object;
  }

  /** A value whose numbers are held in {@code unit}. */
  public static JsonNode toJson(Object value, Unit unit) {
    if (value instanceof CustomSyntax custom) {
      return custom.toJson();
    } else if (value instanceof Number number) {
      return number(number, unit);
    } else if (value instanceof String text) {
      return NODES.textNode(text);
    } else if (value instanceof Boolean on) {
      return NODES.booleanNode(on);
    } else if (value instanceof Enum<?> constant) {
      return NODES.textNode(Names.of(constant));
    } else if (value instanceof List<?> list) {
      ArrayNode array = NODES.arrayNode();
      list.forEach(item -> array.add(toJson(item, unit)));
      return array;
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = NODES.objectNode();
      map.forEach((name, member) -> object.set(toJson(name).asText(), toJson(member, unit)));
      return object;
    } else if (value instanceof Input input) {
      return input.toJson();
    }
    return value instanceof JsonNode json ? json : keysToJson(value);
  }

  private static JsonNode number(Number number, Unit unit) {
    boolean whole = !(number instanceof Double);
    String text =
        unit.format(
            whole
                ? BigDecimal.valueOf(number.longValue())
                : BigDecimal.valueOf(number.doubleValue()));
    if (Character.isLetter(text.charAt(text.length() - 1))) {
      return NODES.textNode(text);
    }
    if (!whole) {
      return NODES.numberNode(number.doubleValue());
    }
    return number.longValue() == number.intValue()
        ? NODES.numberNode(number.intValue())
        : NODES.numberNode(number.longValue());
  }
}
