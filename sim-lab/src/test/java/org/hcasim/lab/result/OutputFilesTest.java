package org.hcasim.lab.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hcasim.lab.result.OutputFiles.Content;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFilesTest {
  @Test
  void aFullDiskLeavesTheEarlierFilesAndNothingElse(@TempDir Path folder) {
    Path result = folder.resolve("result.json");
    OutputFiles.write(result, "earlier");
    Map<Path, Content> files = new LinkedHashMap<>();
    files.put(result, Content.of("later"));
    files.put(
        folder.resolve("report.html"),
        out -> {
          out.write("half");
          throw new IOException("No space left on device");
        });

    assertThatThrownBy(() -> OutputFiles.write(files))
        .hasMessageContaining("report.html: No space left on device");
    assertThat(result).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactly("result.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "../../x", "/etc", "a b", "a\\b", "-rf", "帯域", "x\u0000"})
  void anyNameStaysOneFolderOfItsOwn(String name) {
    Path folder = OutputFiles.defaultFolder(name);

    assertThat(folder.normalize().getParent()).isEqualTo(Path.of("results", "runs"));
    assertThat(folder.getFileName().toString()).matches("\\w[\\w.-]*");
    assertThat(OutputFiles.defaultFolder(name + "?")).isNotEqualTo(folder);
  }
}
