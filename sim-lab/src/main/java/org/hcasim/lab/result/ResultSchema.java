package org.hcasim.lab.result;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Stat;
import org.hcasim.core.stat.StatField;
import org.hcasim.core.stat.StatField.Shape;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * The paths that a scenario's result can have, from the declarations of {@link RunResult}. It lets
 * a mistyped path be refused before the run. Whether this run has an optional field shows only
 * afterwards.
 */
public final class ResultSchema {
  public static final StatField ROOT = StatField.of(RunResult.class);

  /** A step that stands for any name. */
  private static final String WILDCARD = "*";

  /** The keys of each map, by {@link Stat#keys}. A map that is not listed takes any key. */
  private final Map<String, Collection<String>> keys;

  private ResultSchema(Map<String, Collection<String>> keys) {
    this.keys = keys;
  }

  /** For a scenario with these workloads and host groups. */
  public static ResultSchema of(Collection<String> workloads, Collection<String> groups) {
    List<String> statuses = Stream.of(Status.values()).map(Status::name).toList();
    return new ResultSchema(
        Map.of("workload", workloads, "host group", groups, "status", statuses));
  }

  /** For any names of workloads, host groups and statuses. */
  static ResultSchema anyNames() {
    return new ResultSchema(Map.of());
  }

  /**
   * The field at a path. All of {@code scenario} is one field.
   *
   * @throws BadInputException if no result of this scenario can have it
   */
  public StatField field(String path) {
    StatField field = ROOT;
    String above = "";
    for (String step : KeyPath.steps(path)) {
      if (field.shape() == Shape.JSON) {
        break;
      }
      checkStep(field, above, step);
      field = requireNonNull(field.child(step));
      above = step;
    }
    return field;
  }

  /** The first field that a path can name, if a step of {@code *} stands for any; or null. */
  public static @Nullable StatField find(String pattern) {
    Stream<StatField> fields = Stream.of(ROOT);
    for (String step : KeyPath.steps(pattern)) {
      fields =
          fields.flatMap(
              field ->
                  step.equals(WILDCARD)
                      ? field.children().stream()
                      : Stream.ofNullable(field.child(step)));
    }
    return fields.findFirst().orElse(null);
  }

  /** As {@link #find}, for a path in the program's own code, where a mistake is a bug. */
  public static StatField declared(String pattern) {
    return requireNonNull(find(pattern), pattern);
  }

  /** Refuses a path that cannot lead to a number. */
  public void checkNumber(String path) {
    if (!isSingleValue(path) || field(path).shape() == Shape.TEXT) {
      throw new BadInputException("it is not a number" + numbersBelow(path));
    }
  }

  /** False for an object or a list. What lies below {@code scenario} is not known here. */
  boolean isSingleValue(String path) {
    StatField field = field(path);
    return field.shape() == Shape.JSON
        ? KeyPath.steps(path).size() > 1
        : field.children().isEmpty();
  }

  /** A clause that names the numbers one step below a path; empty if there are none. */
  String numbersBelow(String path) {
    StatField field = field(path);
    List<String> numbers =
        namesIn(field).stream()
            .filter(name -> requireNonNull(field.child(name)).shape() == Shape.NUMBER)
            .toList();
    return numbers.isEmpty() ? "" : "; its numbers are " + String.join(", ", numbers);
  }

  private void checkStep(StatField field, String above, String step) {
    if (field.children().isEmpty()) {
      throw new BadInputException(
          Names.quote(above) + " is a single value, with no field " + Names.quote(step));
    } else if (field.shape() == Shape.LIST) {
      Integer index = Ints.tryParse(step);
      if (index == null || index < 0) {
        throw new BadInputException(
            "expected an item of the list, such as [0], not " + Names.quote(step));
      }
    } else if ((field.shape() == Shape.OBJECT || keys.containsKey(field.keys()))
        && Names.match(step, namesIn(field)) == null) {
      throw new BadInputException(Names.unknown(field.keys(), step, namesIn(field)));
    }
  }

  private Collection<String> namesIn(StatField field) {
    return switch (field.shape()) {
      case LIST -> List.of("0");
      case MAP -> keys.getOrDefault(field.keys(), List.of());
      default -> field.childNames();
    };
  }
}
