package org.hcasim.lab.study;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/**
 * A key of the scenario and the values that it takes.
 *
 * @param values as they would be typed after {@code --set PATH=}
 * @param unit in which all the values are amounts; null if they are names
 * @param origin where it was given, for errors
 * @param inStep other keys, each of which takes its nth value when this one does
 */
public record Axis(
    String path, List<String> values, @Nullable Unit unit, String origin, List<Axis> inStep) {
  private static final String IN_STEP = "--in-step";
  private static final String SWEEP = "sweep";
  private static final String SEED = "seed";

  /** Reads {@code PATH=A,B,...}. */
  public static Axis parse(String argument) {
    int equals = KeyPath.assignedBy(argument).length();
    String path = argument.substring(0, equals).strip();
    if (equals == argument.length() || KeyPath.steps(path).isEmpty()) {
      throw new BadInputException(
          "--vary takes PATH=A,B,..., such as workloads.bulk.depth=1..256*2, not "
              + Names.quote(argument));
    }
    return BadInputException.at(
        "--vary " + Names.printable(path),
        () -> of(path, Ranges.split(argument.substring(equals + 1)), "--vary"));
  }

  /** With a key in step, given as {@code PATH=A,B,...}, or as {@code PATH} for the same values. */
  public Axis andInStep(String argument) {
    int equals = KeyPath.assignedBy(argument).length();
    String other = argument.substring(0, equals).strip();
    if (KeyPath.steps(other).isEmpty()) {
      throw new BadInputException(
          IN_STEP + " takes PATH or PATH=A,B,..., not " + Names.quote(argument));
    }
    return BadInputException.at(
        IN_STEP + " " + Names.printable(other),
        () ->
            and(
                other,
                equals == argument.length() ? null : Ranges.split(argument.substring(equals + 1)),
                IN_STEP));
  }

  /** With a key in step from a scenario's {@code sweep}; without values it takes the same ones. */
  public Axis andInStep(String other, @Nullable Input given) {
    return and(other, given == null ? null : itemsOf(given), SWEEP);
  }

  private Axis and(String other, @Nullable List<String> items, String givenIn) {
    Axis follower =
        withValues(other, items == null ? values : Ranges.expandWithRepeats(items), givenIn);
    if (isSeed() || follower.isSeed()) {
      throw new BadInputException("the seed cannot move in step with a key; use --seeds N");
    }
    if (follower.size() != size()) {
      throw new BadInputException(
          "it has %s, but %s has %s; give one for each"
              .formatted(Format.count(follower.size(), "value"), Names.printable(path), size()));
    }
    return new Axis(
        path, values, unit, origin, Stream.concat(inStep.stream(), Stream.of(follower)).toList());
  }

  /** This key, and then those in step with it. */
  public List<Axis> keys() {
    return Stream.concat(Stream.of(this), inStep.stream()).toList();
  }

  /** Reads a member of a scenario's {@code sweep}: a list, or one text as after {@code --vary}. */
  public static Axis read(String path, Input values) {
    return values.placing(() -> of(path, itemsOf(values), SWEEP));
  }

  private static List<String> itemsOf(Input values) {
    return values.isList()
        ? values.items().stream().map(v -> v.isScalar() ? v.text() : v.toString()).toList()
        : Ranges.split(values.text());
  }

  /** The seeds from 1 to {@code count}. */
  public static Axis seeds(int count) {
    if (count < 1 || count > Ranges.MAX_VALUES) {
      throw new BadInputException("--seeds must be from 1 to " + Ranges.MAX_VALUES);
    }
    return of(SEED, List.of("1.." + count), "--seeds");
  }

  private static Axis of(String path, List<String> items, String origin) {
    return withValues(path, Ranges.expand(items), origin);
  }

  private static Axis withValues(String path, List<String> values, String origin) {
    return new Axis(path, values, Ranges.unitOf(values, likeliestUnit(path)), origin, List.of());
  }

  /** 4096 and 100G fit several units, and the key's name tells which is meant. */
  private static Unit likeliestUnit(String path) {
    return switch (keyOf(path)) {
      case "size", "mtu", "path_mtu", "footprint", "buffer", "page_size" -> Unit.SIZE;
      case "rate", "bandwidth" -> Unit.RATE;
      default -> Unit.NONE;
    };
  }

  /** As {@link #unit}, but ignores values that are not amounts, such as {@code null}. */
  @Nullable Unit unitOfAmounts() {
    if (unit != null) {
      return unit;
    }
    List<String> amounts = values.stream().filter(value -> value.matches("-?\\.?\\d.*")).toList();
    return amounts.isEmpty() ? null : Ranges.unitOf(amounts, likeliestUnit(path));
  }

  public int size() {
    return values.size();
  }

  /** The last key of the path. */
  String key() {
    return keyOf(path);
  }

  private static String keyOf(String path) {
    return path.substring(path.lastIndexOf('.') + 1);
  }

  /** Whether this axis's path, which may hold a {@code *}, names the key {@code other}. */
  public boolean hasPath(String other) {
    return KeyPath.matches(path, other);
  }

  public boolean isSeed() {
    return KeyPath.matches(SEED, path);
  }

  /** Whether the values are amounts, which can be sorted, bisected and drawn to scale. */
  public boolean isOrdered() {
    return unit != null && !isSeed();
  }

  /** A value in its base unit, such as bytes; for a name, its index. */
  public double amount(int index) {
    return unit == null ? index : unit.parse(values.get(index)).doubleValue();
  }

  /** With amounts in rising order. */
  public Axis sorted() {
    return unit == null
        ? this
        : reordered(
            IntStream.range(0, size())
                .boxed()
                .sorted(Comparator.comparingDouble(this::amount))
                .toList());
  }

  private Axis reordered(List<Integer> order) {
    return new Axis(
        path,
        order.stream().map(values::get).toList(),
        unit,
        origin,
        inStep.stream().map(key -> key.reordered(order)).toList());
  }
}
