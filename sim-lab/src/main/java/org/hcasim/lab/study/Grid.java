package org.hcasim.lab.study;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;

/** Every combination of the values of some axes. A setting is an index into each axis. */
public record Grid(List<Axis> axes) {
  public Grid {
    axes = List.copyOf(axes);
    List<Axis> keys = keysOf(axes);
    for (int i = 0; i < keys.size(); i++) {
      String path = keys.get(i).path();
      if (keys.stream().skip(i + 1L).anyMatch(later -> later.hasPath(path))) {
        throw new BadInputException(
            Names.printable(path) + " is varied twice; list all its values in one place");
      }
    }
  }

  private static List<Axis> keysOf(List<Axis> axes) {
    return axes.stream().flatMap(axis -> axis.keys().stream()).toList();
  }

  /** Every varied key: each axis, followed by the keys in step with it. */
  List<Axis> keys() {
    return keysOf(axes);
  }

  /** Refuses a {@code PATH=VALUE} of {@code --set} whose key is varied, and so would do nothing. */
  public void checkNotSet(List<String> assignments) {
    for (String assignment : assignments) {
      String path = KeyPath.assignedBy(assignment);
      if (keys().stream().anyMatch(key -> key.hasPath(path))) {
        throw new BadInputException(Names.printable(path) + " is both set and varied; keep one");
      }
    }
  }

  public long size() {
    return axes.stream().mapToLong(Axis::size).reduce(1, LongMath::saturatedMultiply);
  }

  /** A view of all settings, in which the last axis changes fastest. */
  public List<List<Integer>> settings() {
    return Lists.cartesianProduct(
        axes.stream().map(axis -> IntStream.range(0, axis.size()).boxed().toList()).toList());
  }

  public List<String> paths() {
    return axes.stream().map(Axis::path).toList();
  }

  /** The value of each of {@link #keys}. */
  public List<String> values(List<Integer> setting) {
    return IntStream.range(0, axes.size())
        .boxed()
        .flatMap(a -> axes.get(a).keys().stream().map(key -> key.values().get(setting.get(a))))
        .toList();
  }

  /** Each key's path and value. */
  public ObjectNode toJson(List<Integer> setting) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    Streams.forEachPair(
        keys().stream(),
        values(setting).stream(),
        (key, value) ->
            json.set(key.path(), JsonReader.argument(value, key.origin(), key.path()).toJson()));
    return json;
  }

  /** The axis's last key, or its whole path where another axis ends in the same key. */
  public String label(int axis) {
    return label(axes.get(axis));
  }

  private String label(Axis named) {
    boolean shared = keys().stream().filter(other -> other.key().equals(named.key())).count() > 1;
    return shared ? named.path() : named.key();
  }

  /** The label of each of {@link #keys}. */
  public List<String> labels() {
    return keys().stream().map(this::label).toList();
  }

  /** Such as {@code depth=16, size=4K}. */
  public String describe(List<Integer> setting) {
    return describeWithout(setting, -1);
  }

  /** As {@link #describe}, without one axis. */
  public String describeWithout(List<Integer> setting, int axis) {
    return IntStream.range(0, axes.size())
        .filter(a -> a != axis)
        .mapToObj(a -> describeAxis(setting, a))
        .collect(Collectors.joining(", "));
  }

  /** As {@link #describe}, of one axis and the keys in step with it. */
  public String describeAxis(List<Integer> setting, int axis) {
    return axes.get(axis).keys().stream()
        .map(key -> label(key) + "=" + key.values().get(setting.get(axis)))
        .collect(Collectors.joining(", "));
  }

  /** A setting with another index on one axis. */
  public static List<Integer> moved(List<Integer> setting, int axis, int index) {
    List<Integer> moved = new ArrayList<>(setting);
    moved.set(axis, index);
    return List.copyOf(moved);
  }
}
