package org.hcasim.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test of a study a short scenario, and a folder for its output. */
abstract class WithShortScenario {
  @TempDir Path temp;
  Path scenario;
  Path out;
  Path csv;

  @BeforeEach
  void writeScenario() throws IOException {
    scenario = Studies.scenario(temp.resolve("s.json"), "");
    out = temp.resolve("out");
    csv = out.resolve("sweep.csv");
  }
}
