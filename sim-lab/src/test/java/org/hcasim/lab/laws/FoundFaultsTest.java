package org.hcasim.lab.laws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.lab.Checkout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scenarios that once broke a law, kept because a seed's scenario changes with the generator. */
class FoundFaultsTest {
  private static final Path FOLDER =
      Checkout.path("sim-lab/src/test/resources/org/hcasim/lab/laws");

  static List<Path> scenarios() throws IOException {
    return MoreFiles.listFiles(FOLDER).stream()
        .filter(file -> file.toString().endsWith(".json"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void keepsEveryLaw(Path file) throws IOException {
    JsonNode scenario = new ObjectMapper().readTree(file.toFile());
    Trial trial = new Trial((ObjectNode) scenario, FOLDER, Survey.LAWS);
    assertThat(trial.found.values()).allSatisfy(checks -> assertThat(checks.breaches).isEmpty());
  }
}
