package org.hcasim.lab.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.TextInput;

/**
 * A scenario as written, not yet checked. It is immutable, so threads can share it.
 *
 * @param folder where the files that it names are found
 * @param defaultName its name if it gives none
 * @param allowsPrograms whether the person who runs it lets it start real programs. No file can say
 *     so.
 */
public record ScenarioSource(Input input, Path folder, String defaultName, boolean allowsPrograms) {
  static final int FORMAT = 1;

  public ScenarioSource {
    Params.checkFormat(input, FORMAT);
  }

  public ScenarioSource(Input input, Path folder, String defaultName) {
    this(input, folder, defaultName, false);
  }

  public static ScenarioSource read(Path file) {
    return new ScenarioSource(
        JsonReader.read(file), file.resolveSibling(""), MoreFiles.getNameWithoutExtension(file));
  }

  /**
   * Files that the text names are found relative to the working directory. The text is decoded as a
   * file is, since {@code Files.readString} leaves a byte-order mark in it.
   */
  public static ScenarioSource parse(String json) {
    return new ScenarioSource(
        JsonReader.read(
            TextInput.read(
                new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)), "scenario"),
            "scenario"),
        Path.of(""),
        "scenario");
  }

  /** Errors call the tree {@code source}. */
  public static ScenarioSource of(JsonNode json, String source, Path folder) {
    return new ScenarioSource(Input.of(json, source), folder, "scenario");
  }

  public ScenarioSource allowingPrograms(boolean allowed) {
    return new ScenarioSource(input, folder, defaultName, allowed);
  }

  /** Applies each {@code PATH=VALUE} of {@code --set}, in order. */
  public ScenarioSource withAll(List<String> assignments) {
    ScenarioSource changed = this;
    for (String assignment : assignments) {
      int equals = KeyPath.assignedBy(assignment).length();
      if (equals == assignment.length()) {
        throw new BadInputException(
            "--set: expected PATH=VALUE, such as fabric.mtu=4096, not " + Names.quote(assignment));
      }
      changed = changed.with(assignment.substring(0, equals), assignment.substring(equals + 1));
    }
    return changed;
  }

  public ScenarioSource with(String path, String value) {
    return with(path, value, "--set");
  }

  /** The value is JSON or bare text, and {@code null} restores a default. Errors name the flag. */
  public ScenarioSource with(String path, String value, String flag) {
    return with(path, JsonReader.argument(value, flag, path));
  }

  /** The value keeps its own place in errors, as one from the {@code sweep} key should. */
  public ScenarioSource with(String path, Input value) {
    List<String> steps = KeyPath.steps(path);
    if (steps.isEmpty() || steps.size() > JsonReader.MAX_NESTING) {
      throw value.error("expected a path, such as fabric.mtu, not " + Names.quote(path));
    }
    return namesEvery(steps) ? withEvery(steps, value) : with(steps, value);
  }

  private ScenarioSource with(List<String> steps, Input value) {
    Input root = input;
    if (steps.size() > 1 && isOneOf(steps.get(0), "expect", "sweep")) {
      steps = List.of(steps.get(0), String.join(".", steps.subList(1, steps.size())));
    } else if (steps.size() > 2 && isOneOf(steps.get(0), "hosts", "workloads")) {
      Input named = existing(steps.get(0), steps.get(1), value);
      Input adapter = named.get("adapter");
      if (steps.size() > 3
          && isOneOf(steps.get(2), "adapter")
          && adapter != null
          && adapter.isScalar()) {
        root =
            root.with(steps.subList(0, 3), adapter.emptyObject().with(List.of("profile"), adapter));
      }
    }
    return new ScenarioSource(root.with(steps, value), folder, defaultName, allowsPrograms);
  }

  /** A {@code *} stands for every host group or workload, unless one has that very name. */
  private boolean namesEvery(List<String> steps) {
    return steps.size() > 1
        && isOneOf(steps.get(0), "hosts", "workloads")
        && steps.get(1).equals(KeyPath.EVERY)
        && input.require(steps.get(0)).get(KeyPath.EVERY) == null;
  }

  private ScenarioSource withEvery(List<String> steps, Input value) {
    Set<String> names =
        Maps.filterValues(input.require(steps.get(0)).members(), member -> !member.isNull())
            .keySet();
    if (names.isEmpty()) {
      throw value.error("* stands for nothing, since the scenario has no " + steps.get(0));
    }
    ScenarioSource changed = this;
    for (String name : names) {
      List<String> named = new ArrayList<>(steps);
      named.set(1, name);
      changed = changed.with(named, value);
    }
    return changed;
  }

  /** The {@code sweep} key: for each path, a list of values or a range as text. */
  public ImmutableMap<String, Input> sweep() {
    Input sweep = input.get("sweep");
    return sweep == null ? ImmutableMap.of() : sweep.members();
  }

  /** Without top-level keys, such as {@code sweep} and {@code expect}. */
  public ScenarioSource without(String... keys) {
    return new ScenarioSource(input.without(List.of(keys)), folder, defaultName, allowsPrograms);
  }

  /** Checks everything that can be known before the hosts are built. */
  public Scenario check() {
    return check(List.of());
  }

  /** As {@link #check()}, for a run that also has workloads of these names written in Java. */
  public Scenario check(List<String> javaWorkloads) {
    return ScenarioChecker.check(this, javaWorkloads);
  }

  private Input existing(String section, String name, Input value) {
    Input all = input.require(section);
    Input named = all.get(name);
    if (named == null) {
      String what = isOneOf(section, "hosts") ? "host group" : "workload";
      throw value.error(Names.unknown(what, name, all.members().keySet()));
    }
    return named;
  }

  private static boolean isOneOf(String step, String... keys) {
    return Names.match(step, List.of(keys)) != null;
  }
}
