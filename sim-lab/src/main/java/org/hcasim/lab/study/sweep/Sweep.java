package org.hcasim.lab.study.sweep;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.KeyPath;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.Variants;
import org.hcasim.lab.study.Workers;

/** The points of a sweep, numbered in the order of its grid, and which of them have yet to run. */
public final class Sweep {
  private static final int MAX_POINTS = 100_000;

  /** The key of a point whose scenario cannot be read: there is nothing to run or store. */
  private static final String UNREADABLE = "";

  private final Variants variants;
  private final Path folder;
  private final Workers workers;
  private final PointStore store;
  private final List<List<Integer>> settings;
  private final List<String> keys;

  public Sweep(Variants variants, Path folder, Workers workers) {
    this(variants, folder, workers, BuildFingerprint.ofThisBuild());
  }

  Sweep(Variants variants, Path folder, Workers workers, String build) {
    this.variants = variants;
    this.folder = folder;
    this.workers = workers;
    this.store = new PointStore(folder, build);
    this.settings = variants.grid().settings();
    this.keys = workers.map(settings, this::keyOf);
  }

  /**
   * The scenario's {@code sweep} key, without the paths that the command line varies or sets, and
   * then the command line's axes.
   *
   * @param assignments each {@code PATH=VALUE} of {@code --set}
   */
  public static Grid gridOf(ScenarioSource source, List<Axis> varied, List<String> assignments) {
    List<String> setPaths = assignments.stream().map(KeyPath::assignedBy).toList();
    List<Axis> axes = SweepKey.axes(source.sweep(), varied, setPaths);
    Grid grid = new Grid(axes);
    grid.checkNotSet(assignments);
    if (axes.isEmpty()) {
      throw new BadInputException(
          "nothing to sweep; give --vary PATH=A,B,... or --seeds N, or a sweep key in the scenario");
    }
    if (grid.size() > MAX_POINTS) {
      throw new BadInputException(
          String.join(" x ", axes.stream().map(axis -> Integer.toString(axis.size())).toList())
              + " points are past the limit of "
              + MAX_POINTS
              + "; take larger steps, or let hcasim tune search the grid");
    }
    return grid;
  }

  private String keyOf(List<Integer> setting) {
    try {
      String key = store.keyOf(variants.at(setting));
      // A point that ran out of memory is tried again, since the heap may now be larger.
      if (store.exists(key)
          && store.load(key).filter(row -> !row.outcome().equals(Row.OUT_OF_MEMORY)).isEmpty()) {
        store.discard(key);
      }
      return key;
    } catch (BadInputException refusal) {
      return UNREADABLE;
    }
  }

  Grid grid() {
    return variants.grid();
  }

  Path folder() {
    return folder;
  }

  int size() {
    return settings.size();
  }

  /** The points that have yet to be run. */
  public List<Integer> missing() {
    return IntStream.range(0, size()).filter(this::isMissing).boxed().toList();
  }

  /** Such as {@code 9 points, 4 of them still to run}. */
  public String status() {
    int missing = missing().size();
    return Format.count(size(), "point")
        + (missing == size() ? "" : ", " + Format.count(missing) + " of them still to run");
  }

  boolean isMissing(int point) {
    return !keys.get(point).equals(UNREADABLE) && !store.exists(keys.get(point));
  }

  /** Runs points in this process, saving each as it ends. */
  public void run(List<Integer> points, DoubleConsumer progress) {
    AtomicInteger done = new AtomicInteger();
    workers.forEach(
        points,
        point -> {
          store.save(keys.get(point), variants.run(settings.get(point), Row::of));
          progress.accept(done.incrementAndGet() / (double) points.size());
        });
  }

  /** The row of a point that is not missing. */
  Row row(List<Integer> setting) {
    int point = 0;
    for (int axis = 0; axis < setting.size(); axis++) {
      point = point * grid().axes().get(axis).size() + setting.get(axis);
    }
    String key = keys.get(point);
    if (key.equals(UNREADABLE)) {
      return variants.run(setting, Row::of);
    }
    return store
        .load(key)
        .orElseThrow(
            () ->
                couldNotFinish(
                    "the point "
                        + grid().describe(setting)
                        + " is gone from "
                        + folder
                        + "; run the same command again."));
  }

  Variants variants() {
    return variants;
  }

  Workers workers() {
    return workers;
  }

  String build() {
    return store.build();
  }

  static UncheckedIOException couldNotFinish(String sentence) {
    return new UncheckedIOException(sentence, new IOException(sentence));
  }
}
