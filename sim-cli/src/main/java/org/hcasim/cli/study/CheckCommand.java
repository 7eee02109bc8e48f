package org.hcasim.cli.study;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.cli.common.JobsOption;
import org.hcasim.cli.common.ProgramsOption;
import org.hcasim.cli.common.Progress;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Names;
import org.hcasim.lab.output.FileKind;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.study.check.CheckReport;
import org.hcasim.lab.study.check.Checker;
import org.hcasim.lab.study.check.Tolerance;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Run scenarios, and check the results against their expect keys and baselines.",
    footer = {
      "%nExample:",
      "  hcasim check scenarios --baseline results/baselines --junit check.xml"
    })
@SuppressWarnings("NullAway.Init")
public final class CheckCommand extends Subcommand {
  @Mixin JobsOption jobs;
  @Mixin ProgramsOption programs;

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A scenario, or a folder to search for them.")
  List<Path> paths;

  @Option(
      names = "--baseline",
      paramLabel = "DIR",
      description = "The folder of baselines: earlier results, each with its scenario's file name.")
  @Nullable Path baselines;

  @Option(
      names = "--update",
      description = "Write the baseline of each scenario that meets its expectations.")
  boolean update;

  @Option(
      names = "--tolerance",
      paramLabel = "[PATH=]MARGIN",
      description =
          "How far values may differ from the baseline, such as 2%% or 'workloads.*.latency_ns=50ns'."
              + " Default: no difference. May be repeated; --update stores it.")
  List<String> tolerances = new ArrayList<>();

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the outcome of each scenario as JUnit XML.")
  @Nullable Path junitFile;

  @Option(names = "--json", description = "Print the outcome of each scenario as JSON.")
  boolean json;

  @Override
  public Integer call() {
    Checker checker =
        new Checker(
            baselines,
            update,
            tolerances.stream().map(Tolerance::parse).toList(),
            programs.allowed);
    if (junitFile != null) {
      FileKind.JUNIT.checkReplaceable(junitFile);
    }
    CheckReport report;
    try (Progress progress = new Progress("check")) {
      report = new CheckReport(checker.check(paths, jobs.workers(), progress));
    }
    out().print(json ? JsonText.pretty(report.json()) : report.text());
    out().flush();
    if (baselines == null) {
      notice("only expectations were checked; --baseline DIR compares whole results too.");
    }
    for (Tolerance unused : checker.unusedTolerances()) {
      notice("the tolerance for " + Names.quote(unused.path()) + " covered no value.");
    }
    if (junitFile != null) {
      OutputFiles.write(junitFile, FileKind.JUNIT, report.junitXml());
    }
    return report.exitStatus();
  }
}
