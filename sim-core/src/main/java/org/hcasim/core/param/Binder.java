package org.hcasim.core.param;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.BadInputException;
import org.jspecify.annotations.Nullable;

/** Turns an {@link Input} into the Java value that a key declares. */
final class Binder {
  private Binder() {}

  static <T> T record(Class<T> type, Input input) {
    return construct(type, input.withKnownKeys(Params.keyNames(type)));
  }

  private static <T> T construct(Class<T> type, Input known) {
    List<Class<?>> types = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    Method lastHolder = null;
    for (Key key : Key.allOf(type)) {
      Method holder = key.holder();
      if (holder == null) {
        types.add(Key.rawClass(key.type()));
        values.add(component(key, known));
      } else if (!holder.equals(lastHolder)) {
        types.add(holder.getReturnType());
        values.add(construct(holder.getReturnType(), known));
      }
      lastHolder = holder;
    }
    try {
      Constructor<T> constructor = type.getDeclaredConstructor(types.toArray(new Class<?>[0]));
      constructor.setAccessible(true);
      return constructor.newInstance(values.toArray());
    } catch (ReflectiveOperationException e) {
      throw unwrap(e, known);
    }
  }

  private static @Nullable Object component(Key key, Input object) {
    Input given = object.members().get(key.name());
    if (given != null && !given.isNull()) {
      return value(key, key.type(), given);
    }
    if (key.required()) {
      throw object.error(
          "the key " + Names.quote(key.name()) + " is required. " + key.param().doc());
    }
    String byDefault = key.param().byDefault();
    return byDefault.isEmpty()
        ? null
        : value(key, key.type(), JsonReader.argument(byDefault, object.place().child(key.name())));
  }

  static Object custom(Class<?> type, Input input) {
    try {
      Method read = type.getDeclaredMethod("read", Input.class);
      read.setAccessible(true);
      return read.invoke(null, input);
    } catch (ReflectiveOperationException e) {
      throw unwrap(e, input);
    }
  }

  private static RuntimeException unwrap(ReflectiveOperationException e, Input input) {
    if (e instanceof InvocationTargetException thrown) {
      if (thrown.getTargetException() instanceof BadInputException problem) {
        return input.locate(problem);
      }
      Throwables.throwIfUnchecked(thrown.getTargetException());
    }
    return new IllegalStateException(e);
  }

  private static Object value(Key key, Type type, Input input) {
    Class<?> raw = Primitives.wrap(Key.rawClass(type));
    if (CustomSyntax.class.isAssignableFrom(raw)) {
      return custom(raw, input);
    } else if (Number.class.isAssignableFrom(raw)) {
      try {
        return number(key, raw, input);
      } catch (BadInputException refusal) {
        throw input.withHint(refusal, key.param().hint());
      }
    } else if (raw == String.class) {
      return input.text();
    } else if (raw == Boolean.class) {
      return bool(input);
    } else if (raw.isEnum()) {
      return constant(raw, input.text(), input, key.choices(raw));
    } else if (raw.isRecord()) {
      return record(raw, input);
    } else if (raw.isAssignableFrom(ImmutableList.class)) {
      ImmutableList.Builder<Object> list = ImmutableList.builder();
      input.items().forEach(item -> list.add(value(key, Key.typeArgument(type, 0), item)));
      return list.build();
    } else if (raw.isAssignableFrom(ImmutableMap.class)) {
      return map(key, type, input);
    } else if (raw == Input.class) {
      return input;
    } else if (raw == JsonNode.class) {
      return input.toJson();
    }
    throw new IllegalArgumentException(key.accessor() + " has a type that cannot be bound");
  }

  private static ImmutableMap<Object, Object> map(Key key, Type type, Input input) {
    Class<?> nameType = Key.rawClass(Key.typeArgument(type, 0));
    Map<Object, Object> map = new LinkedHashMap<>();
    input
        .members()
        .forEach(
            (typed, member) -> {
              Object name = nameType.isEnum() ? constant(nameType, typed, member) : typed;
              if (!member.isNull()
                  && map.put(name, value(key, Key.typeArgument(type, 1), member)) != null) {
                throw member.error("duplicate key " + Names.quote(typed) + "; keep one");
              }
            });
    return ImmutableMap.copyOf(map);
  }

  static Object constant(Class<?> type, String typed, Input input) {
    return constant(type, typed, input, Params.constantNames(type));
  }

  private static Object constant(Class<?> type, String typed, Input input, List<String> offered) {
    List<String> names = Params.constantNames(type);
    String name = Names.match(typed, names);
    if (name == null) {
      throw input.error(Names.unknown("value", typed, offered));
    }
    return type.getEnumConstants()[names.indexOf(name)];
  }

  private static boolean bool(Input input) {
    return switch (input.isScalar() ? Ascii.toLowerCase(input.text()) : "") {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw input.expected("true or false");
    };
  }

  /** A number with a unit is not negative unless its {@code min} allows it. */
  private static Number number(Key key, Class<?> type, Input input) {
    Param param = key.param();
    Unit unit = param.unit();
    BigDecimal amount = input.amount(unit);
    if ((!param.min().isEmpty() && amount.compareTo(unit.parse(param.min())) < 0)
        || (!param.max().isEmpty() && amount.compareTo(unit.parse(param.max())) > 0)) {
      throw input.error("must be " + key.range() + ", not " + input.text());
    }
    if (amount.signum() < 0 && param.min().isEmpty() && unit != Unit.NONE) {
      throw input.error("must not be negative, as " + input.text() + " is");
    }
    if (type == Double.class) {
      if (Double.isInfinite(amount.doubleValue())) {
        throw input.error(input.text() + " is too large");
      }
      return amount.doubleValue();
    }
    long whole =
        whole(amount, unit, type == Integer.class ? Integer.MAX_VALUE : Long.MAX_VALUE, input);
    if (param.powerOfTwo() && Long.bitCount(whole) > 1) {
      throw input.error(
          "must be " + key.range() + ", not " + input.text() + inBytes(unit, amount, input));
    }
    if (type == Integer.class) {
      return (int) whole;
    }
    return whole;
  }

  /** A time or rate goes to the nearest picosecond or bit a second; a count must be exact. */
  static long whole(BigDecimal amount, Unit unit, long limit, Input input) {
    if (amount.abs().compareTo(BigDecimal.valueOf(limit)) > 0) {
      throw input.error(input.text() + " is too large; the limit is " + unit.format(limit));
    }
    try {
      Quantities.checkCount(input.text());
    } catch (BadInputException ambiguous) {
      throw input.locate(ambiguous);
    }
    BigDecimal rounded = amount.setScale(0, RoundingMode.HALF_UP);
    if (rounded.compareTo(amount) != 0) {
      if (unit != Unit.TIME && unit != Unit.RATE && unit != Unit.FREQUENCY) {
        throw input.error(
            "must be a whole number, not " + input.text() + inBytes(unit, amount, input));
      }
      if (rounded.signum() == 0) {
        throw input.error(input.text() + " is below the smallest step, " + unit.format(1));
      }
    }
    return rounded.longValueExact();
  }

  private static String inBytes(Unit unit, BigDecimal amount, Input input) {
    String bytes = Unit.NONE.format(amount);
    return unit == Unit.SIZE && !bytes.equals(input.text()) ? " (" + bytes + " bytes)" : "";
  }
}
