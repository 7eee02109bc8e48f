package org.hcasim.lab.perftest.command;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.jspecify.annotations.Nullable;

/**
 * A perftest command line, read as GNU getopt reads it. A flag that takes no value maps to the
 * empty string.
 */
public record Command(PerftestProgram program, ImmutableMap<Flag, String> flags) {
  public static Command parse(String line) {
    return parse(Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(line));
  }

  public static Command parse(List<String> words) {
    return parse(words, new ArrayList<>());
  }

  /** Whether the words name a server to connect to, as a client's do. */
  public static boolean namesServer(List<String> words) {
    List<String> hosts = new ArrayList<>();
    parse(words, hosts);
    return !hosts.isEmpty();
  }

  private static Command parse(List<String> words, List<String> hosts) {
    if (words.isEmpty()) {
      throw new BadInputException("no perftest command; give one such as: ib_write_bw -a");
    }
    PerftestProgram program = PerftestProgram.named(words.get(0));
    Map<Flag, String> flags = new EnumMap<>(Flag.class);
    try {
      for (Iterator<String> rest = words.listIterator(1); rest.hasNext(); ) {
        String word = rest.next();
        if (word.equals("--")) {
          rest.forEachRemaining(hosts::add);
        } else if (word.startsWith("--")) {
          readLong(word, rest, flags);
        } else if (word.startsWith("-") && word.length() > 1) {
          readLetters(word, rest, flags);
        } else {
          hosts.add(word);
        }
        if (flags.containsKey(Flag.HELP) || flags.containsKey(Flag.VERSION)) {
          return new Command(program, Maps.immutableEnumMap(flags));
        }
      }
      if (hosts.size() > 1) {
        throw new BadInputException(
            "only the server's name may stand without a flag, but there are "
                + Names.quote(hosts.get(0))
                + " and "
                + Names.quote(hosts.get(1)));
      }
    } catch (BadInputException e) {
      throw new BadInputException(program.name() + ": " + e.getMessage(), e);
    }
    return new Command(program, Maps.immutableEnumMap(flags));
  }

  public boolean has(Flag flag) {
    return flags.containsKey(flag);
  }

  /** Whether the buffer lies in the memory of a GPU or another accelerator. */
  public boolean usesGpu() {
    return Stream.of(
            Flag.USE_CUDA,
            Flag.USE_CUDA_BUS_ID,
            Flag.USE_ROCM,
            Flag.USE_NEURON,
            Flag.USE_HL,
            Flag.USE_MLU,
            Flag.USE_MUSA,
            Flag.USE_MUSA_BUS_ID,
            Flag.USE_OPENCL)
        .anyMatch(this::has);
  }

  /** {@code ib_write_lat} polls a message's last byte, so it always asks for strict ordering. */
  public boolean alwaysOrdersStrictly() {
    return program.measuresLatency() && program.verb() == PerftestProgram.Verb.WRITE;
  }

  public Command with(Flag flag, Object value) {
    Map<Flag, String> changed = new EnumMap<>(Flag.class);
    changed.putAll(flags);
    changed.put(flag, value.toString());
    return new Command(program, Maps.immutableEnumMap(changed));
  }

  public Command without(Flag flag) {
    return new Command(program, Maps.immutableEnumMap(Maps.filterKeys(flags, f -> f != flag)));
  }

  /** A line that {@link #parse} reads back as this command. */
  @Override
  public String toString() {
    StringBuilder line = new StringBuilder(program.name());
    flags.forEach((flag, value) -> line.append(' ').append(typed(flag)));
    return line.toString();
  }

  String typed(Flag flag) {
    return flag.takesValue ? flag + " " + text(flag, "") : flag.toString();
  }

  public String text(Flag flag, String byDefault) {
    return flags.getOrDefault(flag, byDefault);
  }

  /** A whole number in C's notation: {@code 0x10}, {@code 020} and {@code 16} are the same. */
  public int count(Flag flag, int byDefault, int min, int max) {
    if (!has(flag)) {
      return byDefault;
    }
    CNumber number = CNumber.whole(text(flag, ""));
    return inRange(flag, number == null || !number.unread().isEmpty() ? null : number, min, max);
  }

  /** Bytes, with perftest's suffixes K and M. It ignores any other text after the number. */
  int size(int byDefault) {
    return has(Flag.SIZE)
        ? inRange(Flag.SIZE, CNumber.size(text(Flag.SIZE, "")), 1, Integer.MAX_VALUE)
        : byDefault;
  }

  /** A number with decimals, or 0 if the flag is absent. perftest ignores text after it. */
  public double amount(Flag flag, double min) {
    if (!has(flag)) {
      return 0;
    }
    CNumber amount = CNumber.decimal(text(flag, ""));
    if (amount == null || !(amount.value() >= min && amount.value() <= 1e12)) {
      throw badValue(flag, "a number from " + min + " to 1e12");
    }
    return amount.value();
  }

  /**
   * How many QPs the header counts for each of {@code -q}: one on each port with {@code -O}, and
   * under XRC one for each direction if both sides send.
   */
  public int printedQpsPerQp() {
    boolean twoWayXrc =
        Names.match(text(Flag.CONNECTION, ""), List.of("XRC")) != null
            && (has(Flag.BIDIRECTIONAL) || program.measuresLatency());
    return (has(Flag.DUALPORT) ? 2 : 1) * (twoWayXrc ? 2 : 1);
  }

  /** Whether both sides send, and each message consumes a receive. */
  boolean isTwoWaySend() {
    return has(Flag.BIDIRECTIONAL)
        && (program.verb() == PerftestProgram.Verb.SEND || has(Flag.WRITE_WITH_IMM));
  }

  /** The one of {@code choices} that the flag's value names, in any letter case. */
  public String choice(Flag flag, String byDefault, String... choices) {
    if (!has(flag)) {
      return byDefault;
    }
    String choice = Names.match(text(flag, ""), List.of(choices));
    if (choice == null) {
      throw badValue(flag, "one of " + String.join(", ", choices));
    }
    return choice;
  }

  public BadInputException refusal(String cause) {
    return new BadInputException(program.name() + ": " + cause);
  }

  private int inRange(Flag flag, @Nullable CNumber number, int min, int max) {
    if (number == null || number.value() < min || number.value() > max) {
      String suffixes = flag == Flag.SIZE ? ", with K or M if you like" : "";
      throw badValue(flag, "a whole number from " + min + " to " + max + suffixes);
    }
    return (int) number.value();
  }

  private BadInputException badValue(Flag flag, String expected) {
    return refusal(flag + " takes " + expected + ", not " + Names.quote(text(flag, "")));
  }

  private static void readLong(String word, Iterator<String> rest, Map<Flag, String> flags) {
    int equals = word.indexOf('=');
    Flag flag = byPrefix(word.substring(2, equals < 0 ? word.length() : equals));
    if (equals >= 0 && !flag.takesValue) {
      throw new BadInputException("--" + flag.longName + " takes no value");
    } else if (equals == word.length() - 1) {
      throw new BadInputException("--" + flag.longName + " needs a value after its =");
    }
    put(flag, equals < 0 ? "" : word.substring(equals + 1), rest, flags);
  }

  private static void readLetters(String word, Iterator<String> rest, Map<Flag, String> flags) {
    for (int at = 1; at < word.length(); at++) {
      char letter = word.charAt(at);
      Flag flag =
          Arrays.stream(Flag.values())
              .filter(candidate -> candidate.hasLetter(letter))
              .findFirst()
              .orElseThrow(
                  () -> new BadInputException("unknown option " + Names.quote("-" + letter)));
      put(flag, flag.takesValue ? word.substring(at + 1) : "", rest, flags);
      if (flag.takesValue) {
        return;
      }
    }
  }

  private static void put(
      Flag flag, String attached, Iterator<String> rest, Map<Flag, String> flags) {
    boolean valueFollows = flag.takesValue && attached.isEmpty();
    if (valueFollows && !rest.hasNext()) {
      throw new BadInputException(flag + " needs a value");
    }
    if (flags.put(flag, valueFollows ? rest.next() : attached) != null) {
      throw new BadInputException(flag + " is given twice; keep one");
    }
  }

  private static Flag byPrefix(String typed) {
    List<Flag> matches = new ArrayList<>();
    for (Flag flag : Flag.values()) {
      if (flag.longName.equals(typed)) {
        return flag;
      } else if (flag.longName.startsWith(typed) && !flag.isRetired()) {
        matches.add(flag);
      }
    }
    if (matches.isEmpty()) {
      throw new BadInputException(
          Names.unknown("option", "--" + typed, longNames(List.of(Flag.values())))
              + " (hcasim's own options go before the --)");
    } else if (matches.size() > 1) {
      throw new BadInputException(
          Names.quote("--" + typed) + " is ambiguous: " + String.join(", ", longNames(matches)));
    }
    return matches.get(0);
  }

  private static List<String> longNames(List<Flag> flags) {
    return flags.stream().map(flag -> "--" + flag.longName).toList();
  }
}
