package org.hcasim.cli.common;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.catalog.Examples;
import org.hcasim.lab.scenario.ScenarioSource;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code SCENARIO [--set PATH=VALUE]...}, for every command that takes one scenario. */
@SuppressWarnings("NullAway.Init")
public final class ScenarioArguments {
  @Parameters(index = "0", paramLabel = "SCENARIO", description = "A scenario file, in JSON.")
  public Path file;

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      description = "Change one key of the scenario, such as fabric.mtu=4096. May be repeated.")
  public List<String> assignments = new ArrayList<>();

  @Mixin public ProgramsOption programs;

  public ScenarioSource read() {
    String name = file.toString().replaceFirst("^scenarios/", "");
    if (Files.notExists(file) && new Examples().has(name)) {
      throw new BadInputException(
          file
              + ": no such file; to use the example, save it with hcasim examples "
              + name
              + " > FILE");
    }
    return ScenarioSource.read(file).withAll(assignments).allowingPrograms(programs.allowed);
  }
}
