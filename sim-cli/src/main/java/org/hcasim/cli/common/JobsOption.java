package org.hcasim.cli.common;

import org.hcasim.lab.study.Workers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code [--jobs N]}, for every command that makes many runs. */
public final class JobsOption {
  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "How many simulations run in parallel. Default: one for each core.")
  public @Nullable Integer jobs;

  public Workers workers() {
    return jobs == null ? Workers.onAllCores() : new Workers(jobs);
  }
}
