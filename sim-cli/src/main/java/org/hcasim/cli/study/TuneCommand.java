package org.hcasim.cli.study;

import java.nio.file.Path;
import java.util.ArrayList;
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
import org.hcasim.lab.report.tune.TuningReport;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Variants;
import org.hcasim.lab.study.tune.Goal;
import org.hcasim.lab.study.tune.Requirement;
import org.hcasim.lab.study.tune.Tuning;
import org.hcasim.lab.study.tune.TuningTable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "tune",
    description = "Search for the values that minimize or maximize a number and meet requirements.",
    footer = {
      "%nExample:",
      "  hcasim tune scenarios/write-bw.json --vary workloads.bulk.depth=1..1024 \\",
      "    --minimize workloads.bulk.depth --require 'workloads.bulk.gbps>=95%%'"
    })
@SuppressWarnings("NullAway.Init")
public final class TuneCommand extends Subcommand {
  @Mixin ScenarioArguments arguments;
  @Mixin JobsOption jobs;
  @Mixin VaryOptions varied;

  @Option(
      names = "--minimize",
      paramLabel = "PATH",
      description = "What to minimize: a varied key, or a result field such as a latency.")
  @Nullable String minimized;

  @Option(
      names = "--maximize",
      paramLabel = "PATH",
      description = "What to maximize, in place of --minimize.")
  @Nullable String maximized;

  @Option(
      names = "--require",
      paramLabel = "'PATH>=X'",
      description =
          "A bound (>=, <=, > or <) on a result field. X may have a unit, or be a"
              + " percentage of the best value in any run. May be repeated.")
  List<String> required = new ArrayList<>();

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      defaultValue = "500",
      description = "Stop the search after this many runs. Default: ${DEFAULT-VALUE}.")
  int maxRuns;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for the output files. Default: results/runs/NAME-tune.")
  @Nullable Path outFolder;

  @Option(names = "--json", description = "Print tune.json in place of the summary.")
  boolean json;

  @Override
  public Integer call() {
    Goal goal = goal();
    ScenarioSource source = arguments.read();
    Variants variants = new Variants(source, goal.grid());
    Scenario scenario = variants.probe();
    OutputFolder folder =
        new OutputFolder(
            outFolder == null ? OutputFiles.defaultFolder(scenario.name() + "-tune") : outFolder,
            List.of(Entry.TUNING, Entry.TUNING_RUNS));
    if (!source.sweep().isEmpty()) {
      notice("only --vary is tuned, so the sweep key is left aside.");
    }

    Tuning tuning;
    try (Progress progress = new Progress(Names.printable(scenario.name()))) {
      tuning = Tuning.run(variants, goal, maxRuns, jobs.workers(), progress);
    }
    TuningReport report = new TuningReport(tuning, scenario);
    String text = JsonText.pretty(tuning.toJson());
    folder.write(
        Map.of(
            Entry.TUNING_RUNS,
            new TuningTable(tuning.ranking())::writeTo,
            Entry.TUNING,
            Content.of(text),
            Entry.PAGE,
            Content.of(report.html())),
        this::notice);
    boolean found = tuning.ranking().best().isPresent();
    out().print(json ? text : report.text() + "\nWritten to " + folder + "\n");
    if (json && !found) {
      notice("nothing qualifies; see \"nearest\".");
    }
    return found ? ExitStatus.DONE : ExitStatus.MISSED;
  }

  private Goal goal() {
    String objective = minimized == null ? maximized : minimized;
    if (objective == null || (minimized != null && maximized != null)) {
      throw new BadInputException("give one of --minimize PATH and --maximize PATH");
    }
    Grid grid = new Grid(varied.axes());
    if (grid.axes().isEmpty()) {
      throw new BadInputException("nothing to tune; give --vary PATH=A,B,...");
    }
    grid.checkNotSet(arguments.assignments);
    return new Goal(
        grid,
        new Metric(objective.strip()),
        minimized != null,
        required.stream().map(Requirement::parse).toList());
  }
}
