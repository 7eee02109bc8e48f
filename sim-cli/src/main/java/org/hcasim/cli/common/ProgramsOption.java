package org.hcasim.cli.common;

import picocli.CommandLine.Option;

/** {@code --allow-programs}, for every command that runs a scenario. */
public final class ProgramsOption {
  @Option(
      names = "--allow-programs",
      description =
          "Let a scenario start the real programs that it names. They run with your rights.")
  public boolean allowed;
}
