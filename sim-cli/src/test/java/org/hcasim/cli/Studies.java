package org.hcasim.cli;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the tests of the study commands share. */
final class Studies {
  static final String DEPTH = "workloads.w.depth";

  private Studies() {}

  /** Writes a short scenario; {@code moreKeys} are top-level keys, each with a final comma. */
  static Path scenario(Path file, String moreKeys) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(
        file,
        """
        {MORE
          "hosts": {"a": {"adapter": "connectx-5"}, "b": {"adapter": "connectx-5"}},
          "fabric": {"layer": "roce", "rate": "100Gbps", "mtu": 1024},
          "workloads": {"w": {"from": "a", "to": "b", "messages_per_qp": 500, "depth": 64}}
        }
        """
            .replace("MORE", moreKeys));
  }

  static List<String> sweep(Path scenario, Path out, String... more) {
    List<String> words = new ArrayList<>(List.of("sweep", scenario.toString()));
    words.addAll(List.of("--out", out.toString()));
    words.addAll(List.of(more));
    return words;
  }

  static Invocation run(List<String> words, String... more) {
    return Invocation.of(Stream.concat(words.stream(), Stream.of(more)).toArray());
  }

  static List<Map<String, String>> rows(Path csv) throws IOException {
    try (MappingIterator<Map<String, String>> rows =
        new CsvMapper()
            .readerForMapOf(String.class)
            .with(CsvSchema.emptySchema().withHeader())
            .readValues(csv.toFile())) {
      return rows.readAll();
    }
  }

  /** The saved points of a sweep folder, while it is being written too. */
  static List<Path> points(Path folder) {
    return children(folder.resolve("points"))
        .flatMap(Studies::children)
        .filter(file -> file.toString().endsWith(".json"))
        .toList();
  }

  static Stream<Path> children(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? Stream.empty() : Stream.of(names).sorted().map(folder::resolve);
  }
}
