package org.hcasim.cli.study;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.cli.common.JobsOption;
import org.hcasim.cli.common.Progress;
import org.hcasim.cli.common.ScenarioArguments;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Names;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.output.OutputFiles.Content;
import org.hcasim.lab.output.OutputFolder;
import org.hcasim.lab.output.OutputFolder.Entry;
import org.hcasim.lab.report.sweep.SweepReport;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.Variants;
import org.hcasim.lab.study.sweep.SlurmSweep;
import org.hcasim.lab.study.sweep.Sweep;
import org.hcasim.lab.study.sweep.SweepResults;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sweep",
    description = "Run a scenario with every combination of the values of some keys.",
    footer = {
      "%nTo resume an interrupted sweep, give the same command again.",
      "%nExample:",
      "  hcasim sweep scenarios/write-bw.json --vary 'workloads.bulk.depth=1..256*2'"
    })
@SuppressWarnings("NullAway.Init")
public final class SweepCommand extends Subcommand {
  @Mixin ScenarioArguments arguments;
  @Mixin JobsOption jobs;
  @Mixin VaryOptions varied;

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "Run each combination with the seeds 1 to N, for confidence intervals.")
  @Nullable Integer seeds;

  @Option(
      names = "--metric",
      paramLabel = "PATH",
      description =
          "The result field in which to find the knee. Default: the first workload's gbps.")
  @Nullable String metric;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for the output files. Default: results/runs/NAME-sweep.")
  @Nullable Path outFolder;

  @Option(
      names = "--slurm",
      description =
          "Run the sweep as a Slurm job array, at most --jobs tasks at once. The nodes must"
              + " share DIR, this program and its Java.")
  boolean slurm;

  @Option(
      names = "--sbatch",
      paramLabel = "OPTION",
      description = "Pass an option to sbatch, as in --sbatch=--time=30. May be repeated.")
  List<String> sbatchOptions = new ArrayList<>();

  @Option(
      names = "--points-per-task",
      paramLabel = "N",
      description = "Runs in each Slurm task. Default: enough for 100 tasks, and at least 4.")
  @Nullable Integer pointsPerTask;

  @Option(names = "--json", description = "Print the answer, the knees and the points as JSON.")
  boolean json;

  @Override
  public Integer call() {
    SlurmSweep cluster = cluster();
    ScenarioSource source = arguments.read();
    Variants variants = new Variants(source, Sweep.gridOf(source, axes(), arguments.assignments));
    String name = variants.probe().name();
    Metric lead = metric == null ? null : new Metric(metric);
    if (lead != null) {
      variants.checkMetric("--metric", lead, List.of());
    }
    Path folder = outFolder == null ? OutputFiles.defaultFolder(name + "-sweep") : outFolder;

    boolean hasMeans =
        variants.grid().axes().stream().anyMatch(axis -> axis.isSeed() && axis.size() > 1);
    OutputFolder output =
        new OutputFolder(
            folder,
            hasMeans ? List.of(Entry.SWEEP_RUNS, Entry.SWEEP_MEANS) : List.of(Entry.SWEEP_RUNS));
    Sweep sweep = new Sweep(variants, folder, jobs.workers());
    List<Integer> missing = sweep.missing();
    PrintWriter status = json ? err() : out();
    status.println(Names.printable(name) + ": " + sweep.status());
    status.flush();
    try (Progress progress = new Progress(Names.printable(name))) {
      if (cluster == null) {
        sweep.run(missing, progress);
      } else {
        cluster.run(sweep, err()::println, progress);
      }
    }

    SweepResults results = new SweepResults(sweep, lead);
    SweepReport report = new SweepReport(results);
    Map<Entry, Content> files = new LinkedHashMap<>();
    files.put(Entry.SWEEP_RUNS, results::writeRuns);
    if (hasMeans) {
      files.put(Entry.SWEEP_MEANS, results::writeMeans);
    }
    files.put(Entry.PAGE, Content.of(report.html()));
    output.write(files, this::notice);
    out().print(json ? JsonText.pretty(report.json()) : "\n" + report.text() + "\n");
    status.println("Written to " + folder);
    boolean unfinished =
        results.outcomes().contains(Row.CRASHED) || results.outcomes().contains(Row.OUT_OF_MEMORY);
    return unfinished ? ExitStatus.COULD_NOT_FINISH : ExitStatus.DONE;
  }

  private List<Axis> axes() {
    List<Axis> axes = new ArrayList<>(varied.axes());
    if (seeds != null) {
      axes.add(Axis.seeds(seeds));
    }
    return axes;
  }

  private @Nullable SlurmSweep cluster() {
    if (!slurm && (!sbatchOptions.isEmpty() || pointsPerTask != null)) {
      throw new BadInputException("--sbatch and --points-per-task need --slurm");
    }
    return slurm
        ? new SlurmSweep(
            SweepTaskCommand.commandLine(arguments.programs.allowed),
            sbatchOptions,
            pointsPerTask,
            jobs.jobs)
        : null;
  }
}
