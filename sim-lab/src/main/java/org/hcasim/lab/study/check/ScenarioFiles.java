package org.hcasim.lab.study.check;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.output.OutputFolder;
import org.jspecify.annotations.Nullable;

/** Finds the files to check. */
final class ScenarioFiles {

  private ScenarioFiles() {}

  /**
   * The files named, and the JSON files below the folders named, each once; baselines and hcasim's
   * own output are left out.
   */
  static List<Path> find(List<Path> paths, @Nullable Path baselines) {
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw new BadInputException(path + ": no such file or folder");
      }
      List<Path> found = Files.isDirectory(path) ? below(path, baselines) : List.of(path);
      if (found.isEmpty()) {
        throw new BadInputException(path + ": there is no scenario (*.json) in this folder");
      }
      found.forEach(file -> files.putIfAbsent(absolute(file), file));
    }
    if (baselines != null) {
      checkBaselinesApart(List.copyOf(files.values()), baselines);
    }
    return List.copyOf(files.values());
  }

  /** Named for the file alone, so that it is the same whether the file or its folder is checked. */
  static Path baselineOf(Path scenario, Path baselines) {
    return baselines.resolve(MoreFiles.getNameWithoutExtension(scenario) + ".json");
  }

  private static List<Path> below(Path folder, @Nullable Path baselines) {
    boolean holdsBaselines = baselines != null && !absolute(folder).startsWith(absolute(baselines));
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(file -> MoreFiles.getFileExtension(file).equalsIgnoreCase("json"))
          .filter(file -> !Files.isDirectory(file) && !isHidden(folder.relativize(file)))
          .filter(file -> !isOutput(file))
          .filter(
              file ->
                  !(holdsBaselines
                      && baselines != null
                      && absolute(file).startsWith(absolute(baselines))))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new BadInputException(folder + ": cannot be read (" + e.getMessage() + ")", e);
    }
  }

  private static boolean isHidden(Path relative) {
    return ("/" + relative).contains("/.");
  }

  /** Whether a run or a study wrote the file. */
  private static boolean isOutput(Path file) {
    return OutputFolder.isEntry(file)
        || Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
            .anyMatch(
                above ->
                    (above.endsWith("points") || above.endsWith("slurm"))
                        && Files.exists(above.resolveSibling("points").resolve("format.json")));
  }

  private static void checkBaselinesApart(List<Path> files, Path baselines) {
    Map<String, Path> owners = new HashMap<>();
    for (Path file : files) {
      Path baseline = baselineOf(file, baselines);
      if (absolute(baseline).equals(absolute(file))) {
        throw new BadInputException(
            file + " would be its own baseline; give --baseline a folder of its own");
      }
      Path other = owners.put(baseline.toString().toLowerCase(Locale.ROOT), file);
      if (other != null) {
        throw new BadInputException(
            other + " and " + file + " would share the baseline " + baseline + "; rename one");
      }
    }
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
