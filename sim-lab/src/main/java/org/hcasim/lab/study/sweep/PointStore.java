package org.hcasim.lab.study.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Params;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.study.FileDigest;
import org.hcasim.lab.study.Row;

/**
 * The finished points of a sweep folder, one file each. A file's name is a hash of everything that
 * decides its content, and the file is written atomically. So any number of processes may share the
 * folder, and be killed at any time, with no lock.
 */
final class PointStore {
  static final int FORMAT = 1;
  private static final int KEY_DIGITS = 32;

  private final Path points;
  private final String build;
  private final Map<Path, HashCode> fileDigests = new ConcurrentHashMap<>();

  PointStore(Path sweepFolder, String build) {
    this.points = sweepFolder.resolve("points");
    this.build = build;
    OutputFiles.checkFolder(points);
    Path version = points.resolve("format.json");
    if (Files.exists(version)) {
      Params.checkFormat(JsonReader.read(version), FORMAT);
    } else {
      OutputFiles.replace(version, "{\"format\": " + FORMAT + "}\n");
    }
  }

  String build() {
    return build;
  }

  /**
   * A hash of the simulator's build, the filled-in scenario and the traces, schedules and programs
   * that it uses.
   */
  String keyOf(Scenario scenario) {
    Hasher hasher = Hashing.sha256().newHasher().putString(build, StandardCharsets.UTF_8);
    ObjectNode json = scenario.toJson();
    hasher.putString(JsonText.compact(json), StandardCharsets.UTF_8);
    for (JsonNode workload : json.path("workloads")) {
      for (String key : List.of("trace", "schedule")) {
        if (workload.path(key).isTextual()) {
          Path file = scenario.source().folder().resolve(workload.path(key).asText());
          hasher.putBytes(fileDigests.computeIfAbsent(file, FileDigest::of).asBytes());
        }
      }
    }
    for (Path program : scenario.programFiles()) {
      hasher.putBytes(fileDigests.computeIfAbsent(program, FileDigest::of).asBytes());
    }
    return hasher.hash().toString().substring(0, KEY_DIGITS);
  }

  void save(String key, Row row) {
    OutputFiles.replace(
        fileOf(key), JsonText.compact(JsonNodeFactory.instance.objectNode().setAll(row.values())));
  }

  boolean exists(String key) {
    return Files.exists(fileOf(key));
  }

  /** Empty if the point is missing, or was damaged, as a power cut can do. */
  Optional<Row> load(String key) {
    Map<String, JsonNode> values = new LinkedHashMap<>();
    try {
      JsonReader.read(fileOf(key)).members().forEach((path, v) -> values.put(path, v.toJson()));
    } catch (BadInputException unreadable) {
      return Optional.empty();
    }
    return values.containsKey(Row.OUTCOME) ? Optional.of(new Row(values)) : Optional.empty();
  }

  /** Removes a point, so that it is run again. */
  void discard(String key) {
    fileOf(key).toFile().delete();
  }

  private Path fileOf(String key) {
    return points.resolve(key.substring(0, 2)).resolve(key + ".json");
  }
}
