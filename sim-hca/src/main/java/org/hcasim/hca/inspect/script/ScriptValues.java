package org.hcasim.hca.inspect.script;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.verbs.QpType;

/** Reads the values of a script, strictly. */
public final class ScriptValues {
  private static final Pattern HEX_NUMBER = Pattern.compile("0[xX]([0-9a-fA-F]{1,64})");
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,40}");
  private static final Pattern SIZE = Pattern.compile("[0-9][0-9.,_]*+\\s?(?:[kKMG]i?)?B?");
  private static final Pattern VERBS_PREFIX =
      Pattern.compile("(?i)^IBV?_(WR_|SEND_|QPT_|QPS_|ACCESS_|QP_EX_WITH_)");

  private ScriptValues() {}

  /**
   * Returns the object with its keys in the spelling of {@code keys}. Any other key is an error.
   */
  static Input object(Input value, Set<String> familyKeys, String... keys) {
    List<String> known = new ArrayList<>(List.of(keys));
    known.addAll(Sets.newTreeSet(familyKeys));
    return value.withKnownKeys(known);
  }

  public static Input object(Input value, String... keys) {
    return object(value, Set.of(), keys);
  }

  /** An unsigned number of up to {@code bits} bits, in decimal, as a size or after {@code 0x}. */
  public static long unsigned(Input value, int bits) {
    Matcher hex = HEX_NUMBER.matcher(value.text());
    BigInteger number;
    if (hex.matches()) {
      number = new BigInteger(hex.group(1), 16);
    } else if (DIGITS.matcher(value.text()).matches()) {
      number = new BigInteger(value.text());
    } else if (SIZE.matcher(value.text()).matches()) {
      number = BigInteger.valueOf(Params.wholeAmount(value, Unit.SIZE, 0, Long.MAX_VALUE));
    } else {
      throw value.expected("a whole number, such as 16, 4K or \"0x1f\"");
    }
    if (number.bitLength() > bits) {
      throw value.error(value.text() + " does not fit in " + bits + " bits");
    }
    return number.longValue();
  }

  /** An unsigned member of an object, which is 0 if absent. */
  public static long unsigned(Input object, String key, int bits) {
    Input value = object.get(key);
    return value == null ? 0 : unsigned(value, bits);
  }

  /** A member of up to 32 bits, which is 0 if absent. */
  public static int bits(Input object, String key, int bits) {
    return (int) unsigned(object, key, bits);
  }

  public static int count(Input object, String key, int byDefault, int min, int max) {
    Input value = object.get(key);
    long count = value == null ? byDefault : unsigned(value, Long.SIZE - 1);
    if (value != null && (count < min || count > max)) {
      throw value.error("must be from " + min + " to " + max + ", not " + value.text());
    }
    return (int) count;
  }

  public static boolean flag(Input object, String key) {
    Input value = object.get(key);
    return value != null && name(value, "value", List.of("true", "false")).equals("true");
  }

  /** One of these names, in any case, with or without its libibverbs prefix. */
  public static String name(Input value, String what, List<String> known) {
    String name = Names.match(VERBS_PREFIX.matcher(value.text()).replaceFirst(""), known);
    if (name == null) {
      throw value.error(Names.unknown(what, value.text(), known));
    }
    return name;
  }

  public static <E extends Enum<E>> E constant(Input value, String what, Class<E> type) {
    List<String> names = Arrays.stream(type.getEnumConstants()).map(Enum::name).toList();
    return Enum.valueOf(type, name(value, what, names));
  }

  /** As in a scenario, {@code xrc} means the XRC initiator. */
  public static QpType qpType(Input value) {
    return Ascii.equalsIgnoreCase(value.text(), "xrc")
        ? QpType.XRC_SEND
        : constant(value, "QP type", QpType.class);
  }

  /** A list of names as a mask, in which {@code bitNames} start at bit 0. */
  static int mask(Input object, String key, String what, List<String> bitNames) {
    int mask = 0;
    for (Input item : items(object, key)) {
      mask |= 1 << bitNames.indexOf(name(item, what, bitNames));
    }
    return mask;
  }

  /** A member that is a list, which is empty if absent. */
  public static List<Input> items(Input object, String key) {
    Input value = object.get(key);
    return value == null ? List.of() : value.items();
  }

  /** Exactly this many bytes, as hex digits in memory order. */
  static byte[] bytes(Input value, int count) {
    String digits = value.text();
    if (digits.length() != 2 * count || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw value.expected(count + " bytes as " + 2 * count + " hex digits");
    }
    return HexFormat.of().parseHex(digits);
  }
}
