package org.hcasim.cli.study;

import com.google.common.base.Splitter;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.hcasim.cli.common.ProgramsOption;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.study.Workers;
import org.hcasim.lab.study.sweep.SlurmBatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = SweepTaskCommand.NAME,
    hidden = true,
    description = "Internal: run one task of the job array that sweep --slurm submits.",
    footer = {"%nExample:", "  hcasim sweep-task --task 3 DIR/slurm/batch-0123456789abcdef.json"})
@SuppressWarnings("NullAway.Init")
public final class SweepTaskCommand extends Subcommand {
  public static final String NAME = "sweep-task";

  private static final String MAIN_CLASS = "org.hcasim.cli.Main";

  @Mixin ProgramsOption programs;

  @Parameters(paramLabel = "BATCH", description = "The file that sweep --slurm wrote.")
  Path batch;

  @Option(
      names = "--task",
      defaultValue = "${env:SLURM_ARRAY_TASK_ID:-0}",
      description = "The task's index. Default: SLURM_ARRAY_TASK_ID.")
  int task;

  @Option(
      names = "--jobs",
      defaultValue = "${env:SLURM_CPUS_PER_TASK:-1}",
      description = "How many simulations run in parallel. Default: the task's CPUs.")
  int jobs;

  /**
   * The command line that starts this command with the Java, the JVM flags and the classes of this
   * process.
   */
  static List<String> commandLine(boolean allowsPrograms) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.startsWith("-X"))
        .forEach(words::add);
    String classPath =
        Splitter.on(File.pathSeparator)
            .omitEmptyStrings()
            .splitToStream(System.getProperty("java.class.path"))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(Collectors.joining(File.pathSeparator));
    words.addAll(List.of("-cp", classPath, MAIN_CLASS, NAME));
    if (allowsPrograms) {
      words.add("--allow-programs");
    }
    return words;
  }

  @Override
  public Integer call() {
    int ran = SlurmBatch.runTask(batch, task, new Workers(jobs), programs.allowed);
    String node = System.getenv().getOrDefault("SLURMD_NODENAME", "this machine");
    out().println("Task " + task + " on " + node + ", points run: " + ran);
    return ExitStatus.DONE;
  }
}
