package org.hcasim.cli.study;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.cli.common.JobsOption;
import org.hcasim.cli.common.ProgramsOption;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.output.OutputFolder;
import org.hcasim.lab.report.compare.ComparisonReport;
import org.hcasim.lab.report.compare.SpreadAnswer;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.study.SharedHeap;
import org.hcasim.lab.study.compare.Comparison;
import org.hcasim.lab.study.compare.Side;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = "Compare two scenarios or results: which inputs differ, and how the results do.",
    footer = {
      "%nExample:",
      "  hcasim compare before.json after.json",
      "  hcasim compare scenarios/write-bw.json --change fabric.mtu=4096"
    })
@SuppressWarnings("NullAway.Init")
public final class CompareCommand extends Subcommand {
  @Mixin JobsOption jobs;
  @Mixin ProgramsOption programs;

  @Parameters(
      index = "0",
      paramLabel = "A",
      description = "A scenario, a result, or a run's folder.")
  Path a;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description = "The same kinds as A. Default: A with the changes of --change.")
  @Nullable Path b;

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      description = "Change a key of both scenarios. May be repeated.")
  List<String> inBoth = new ArrayList<>();

  @Option(
      names = "--change",
      paramLabel = "PATH=VALUE",
      description = "Change a key of B alone. May be repeated.")
  List<String> changes = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for report.html. Default: results/runs/NAME-compare.")
  @Nullable Path outFolder;

  @Option(names = "--json", description = "Print the inputs that differ, and what moved, as JSON.")
  boolean json;

  @Option(
      names = "--no-range",
      description =
          "Do not run both sides again on a quick and a slow host, which takes three times as long.")
  boolean noRange;

  @Override
  public Integer call() {
    if (b == null && changes.isEmpty()) {
      throw new BadInputException("name a second file, or give --change PATH=VALUE");
    }
    Path second = b == null ? a : b;
    List<String> inB = ImmutableList.<String>builder().addAll(inBoth).addAll(changes).build();
    SharedHeap heap = new SharedHeap();
    List<Side> sides =
        List.of(
            Side.read(a, inBoth, heap, programs.allowed),
            Side.read(second, inB, heap, programs.allowed));
    OutputFolder named = outFolder == null ? null : folder(outFolder);
    List<Result> results = jobs.workers().map(sides, side -> side.result().get());
    Comparison comparison = new Comparison(results.get(0), results.get(1));
    ComparisonReport report =
        new ComparisonReport(
            comparison,
            label(a, inBoth),
            b == null ? label("A", changes) : label(b, inB),
            noRange ? List.of() : SpreadAnswer.of(sides, comparison, heap, jobs.workers()));
    OutputFolder folder =
        named != null ? named : folder(OutputFiles.defaultFolder(comparison.name() + "-compare"));
    folder.writePage(report.html(), this::notice);
    out().print(json ? JsonText.pretty(report.json()) : report.text() + "\n");
    (json ? err() : out()).println("Written to " + folder);
    return ExitStatus.DONE;
  }

  private OutputFolder folder(Path path) {
    OutputFolder folder = new OutputFolder(path, List.of());
    folder.checkKeeps(a);
    folder.checkKeeps(b == null ? a : b);
    return folder;
  }

  private static String label(Object file, List<String> assignments) {
    return file + (assignments.isEmpty() ? "" : " with " + String.join(", ", assignments));
  }
}
