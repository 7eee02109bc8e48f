package org.hcasim.lab.fabric;

import java.nio.file.Path;
import java.util.List;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;

/** Runs scenarios with settings in the form of {@code --set}. */
final class Runs {
  private Runs() {}

  static ScenarioSource shipped(String name) {
    return ScenarioSource.read(
        Path.of(System.getProperty("hcasim.checkout"), "scenarios", name + ".json"));
  }

  static Result run(ScenarioSource source, String... settings) {
    return Runner.run(source.withAll(List.of(settings)).check());
  }

  static String text(Result result, String path) {
    return result.at(path).asText();
  }
}
