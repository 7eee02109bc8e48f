package org.hcasim.cli.run;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.hcasim.cli.common.Progress;
import org.hcasim.cli.common.ScenarioArguments;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.Names;
import org.hcasim.lab.capture.CaptureRequest;
import org.hcasim.lab.capture.FabricObserver;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.output.StreamedFile;
import org.hcasim.lab.report.run.RunFiles;
import org.hcasim.lab.report.run.Summary;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.RunOptions;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.SpreadRuns;
import org.hcasim.lab.study.Workers;
import org.hcasim.lab.trace.ChromeTrace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Run one scenario, print a summary and write the result.",
    footer = {"%nExample:", "  hcasim run scenarios/write-bw.json --set workloads.bulk.depth=16"})
@SuppressWarnings("NullAway.Init")
public final class RunCommand extends Subcommand {
  @Mixin ScenarioArguments arguments;
  @Mixin TraceOptions tracing;
  @Mixin CaptureOptions capturing;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for the output files. Default: results/runs/NAME.")
  @Nullable Path outFolder;

  @Option(names = "--json", description = "Print result.json in place of the summary.")
  boolean json;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description =
          "The most threads that the run may use. The result is the same for any N."
              + " Default: one for each core. A small scenario uses fewer.")
  @Nullable Integer jobs;

  @Option(
      names = "--range",
      description =
          "Also run on a quick and a slow host, and give the range in which 80%% of such machines fall.")
  boolean range;

  @Override
  public Integer call() {
    int mostThreads = (jobs == null ? Workers.onAllCores() : new Workers(jobs)).jobs();
    ChromeTrace trace = tracing.open();
    CaptureRequest capture = capturing.request();
    ScenarioSource source = arguments.read();
    Scenario scenario = source.check();

    Path path = outFolder == null ? OutputFiles.defaultFolder(scenario.name()) : outFolder;
    RunFiles folder = new RunFiles(path, scenario, trace, capture != null);
    if (!source.sweep().isEmpty()) {
      notice("this is one run, so the sweep key is left aside; hcasim sweep runs it.");
    }

    try (StreamedFile packets = folder.streamCapture()) {
      FabricObserver observer = new FabricObserver(capture, packets);
      RunOptions options =
          trace == null ? RunOptions.onThreads(mostThreads) : RunOptions.traced(trace);
      Result result = run(scenario, options.startingWith(observer::start));
      observer.finishCapture().ifPresent(this::notice);
      if (range) {
        result =
            SpreadRuns.of(
                    scenario, result, end -> Runner.run(end, RunOptions.onThreads(mostThreads)))
                .withRanges(this::notice);
      }
      Judgement judgement = Judgement.of(result, scenario.expectations());

      if (trace != null) {
        notice(trace.coverage());
      }
      print(result, judgement);
      folder.write(result, judgement, observer.load(), packets, this::notice);
      if (!json) {
        out().println("\nWritten to " + path);
      }
      return judgement.exitStatus();
    }
  }

  private Result run(Scenario scenario, RunOptions options) {
    AtomicInteger threadsUsed = new AtomicInteger();
    Result result;
    try (Progress progress = new Progress(Names.printable(scenario.name()))) {
      result =
          Runner.run(
              scenario,
              options.watchedBy(progress, engine -> threadsUsed.set(engine.mostThreads())));
    }
    if (jobs != null && threadsUsed.get() < jobs) {
      notice(
          "the run used "
              + threadsUsed
              + " of the "
              + jobs
              + " threads that --jobs allows: "
              + (scenario.hasPrograms()
                  ? "a run of real programs has one."
                  : options.trace() == null
                      ? "it has too few hosts, or too short a link delay, to keep more busy."
                      : "a traced run has one."));
    }
    return result;
  }

  private void print(Result result, Judgement judgement) {
    if (json) {
      out().print(result.text());
      err().print(Summary.ofMisses(judgement));
    } else {
      out().print(Summary.of(result, judgement));
    }
    out().flush();
  }
}
