package org.hcasim.cli.study;

import java.nio.file.Path;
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
import org.hcasim.lab.report.advise.AdviceReport;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.advise.Advice;
import org.hcasim.lab.study.advise.Advisor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "advise",
    description =
        "Try the changes that a run's evidence suggests, and rank them by what they gained.",
    footer = {
      "%nExample:",
      "  hcasim advise scenarios/shallow-window.json",
      "  hcasim advise scenarios/write-bw.json --goal workloads.bulk.latency_ns.p99"
    })
@SuppressWarnings("NullAway.Init")
public final class AdviseCommand extends Subcommand {
  @Mixin ScenarioArguments arguments;
  @Mixin JobsOption jobs;

  @Option(
      names = "--goal",
      paramLabel = "PATH",
      description =
          "The result field to improve, such as a latency. Default: the first workload's gbps.")
  @Nullable String goal;

  @Option(
      names = "--minimize",
      paramLabel = "PATH",
      description = "In place of --goal, for one of a program's metrics of which less is better.")
  @Nullable String minimize;

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      defaultValue = "" + Advisor.USUAL_RUNS,
      description = "Make at most this many runs. Default: ${DEFAULT-VALUE}.")
  int maxRuns;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for the output files. Default: results/runs/NAME-advise.")
  @Nullable Path outFolder;

  @Option(names = "--json", description = "Print advice.json in place of the summary.")
  boolean json;

  @Override
  public Integer call() {
    if (goal != null && minimize != null) {
      throw new BadInputException(
          "advise improves one number, so give --goal or --minimize, not both");
    }
    ScenarioSource source = arguments.read();
    String name = source.without("sweep", "expect").check().name();
    OutputFolder folder =
        new OutputFolder(
            outFolder == null ? OutputFiles.defaultFolder(name + "-advise") : outFolder,
            List.of(Entry.ADVICE));
    folder.checkKeeps(arguments.file);
    if (!source.sweep().isEmpty()) {
      notice("advice is for one run, so the sweep key is left aside.");
    }

    Advice advice;
    try (Progress progress = new Progress(Names.printable(name))) {
      advice =
          new Advisor(source, maxRuns, jobs.workers(), progress)
              .advise(minimize == null ? goal : minimize, minimize != null);
    }
    AdviceReport report = new AdviceReport(advice);
    String text = JsonText.pretty(advice.toJson());
    folder.write(
        Map.of(Entry.ADVICE, Content.of(text), Entry.PAGE, Content.of(report.html())),
        this::notice);
    out().print(json ? text : report.text() + "\nWritten to " + folder + "\n");
    boolean stillFails = !advice.base().problem().isEmpty() && advice.changes().isEmpty();
    return stillFails ? ExitStatus.SYSTEM_FAILED : ExitStatus.DONE;
  }
}
