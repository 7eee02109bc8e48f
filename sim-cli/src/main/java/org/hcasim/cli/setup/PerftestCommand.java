package org.hcasim.cli.setup;

import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.FileKind;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.HelpText;
import org.hcasim.lab.perftest.command.Launchers;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.perftest.output.Explanation;
import org.hcasim.lab.perftest.output.NearestScenario;
import org.hcasim.lab.perftest.output.OutJson;
import org.hcasim.lab.perftest.output.Printout;
import org.hcasim.lab.perftest.output.RateLimits;
import org.hcasim.lab.perftest.output.RunJson;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@CommandLine.Command(
    name = "perftest",
    description =
        "Run a perftest command line on simulated hardware, and print the client's table.",
    footer = {
      "%nExample:",
      "  hcasim perftest --adapter connectx-6 --link ib:200 -- ib_write_bw -a --report_gbits"
    })
@SuppressWarnings("NullAway.Init")
public final class PerftestCommand extends Subcommand {

  @Mixin SetupArguments setup;

  @Option(
      names = "--json",
      description =
          "Print the run as one line of JSON, in the form that calibrate and validate read.")
  boolean json;

  @Option(
      names = "--exact",
      description = "Simulate every message. By default a steady rate is extrapolated.")
  boolean exact;

  @Option(
      names = "--explain",
      description =
          "Also say on standard error what limits each size, going by the scenario closest to this run.")
  boolean explain;

  @Option(
      names = "--emit-scenario",
      paramLabel = "FILE",
      description = "Also write the scenario closest to this run, as a start for your own.")
  @Nullable Path scenarioFile;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "After --, one of ib_{write,read,send,atomic}_{bw,lat} and its flags.")
  List<String> words;

  /** Everything from the program's name on is perftest's, even without the {@code --}. */
  @Spec
  void stopAtProgram(CommandSpec command) {
    command.parser().stopAtPositional(true);
  }

  @Override
  public Integer call() {
    Command command = Launchers.commandIn(words, this::notice);
    String usage = HelpText.answer(command);
    if (usage != null) {
      out().print(usage);
      out().flush();
      return ExitStatus.DONE;
    }
    Perftest test = new Perftest(setup.read(this::notice), command, exact);
    Printout printout = new Printout(test);
    test.notices().forEach(this::notice);
    OutJson outJson = printout.outJson();
    Path jsonFile = outJson.file();
    if (jsonFile != null) {
      FileKind.PERFTEST_JSON.checkReplaceable(jsonFile);
    }
    if (scenarioFile != null) {
      OutputFiles.write(
          scenarioFile, FileKind.NEAREST_SCENARIO, JsonText.pretty(NearestScenario.of(test)));
    }

    PrintWriter table = json ? new PrintWriter(Writer.nullWriter()) : out();
    List<PerftestRow> rows = new ArrayList<>();
    printout.printHead(table);
    for (int sizeBytes : test.sizes()) {
      rows.add(test.run(sizeBytes));
      printout.printRow(rows.get(rows.size() - 1), table);
    }
    printout.printFoot(table);
    out().print(json ? JsonText.compact(RunJson.of(test, rows)) + "\n" : "");
    out().flush();

    test.notices(rows).forEach(this::notice);
    if (jsonFile != null) {
      OutputFiles.write(
          jsonFile,
          FileKind.PERFTEST_JSON,
          JsonText.pretty(outJson.content(rows.get(rows.size() - 1))));
    }
    if (explain) {
      rows.forEach(row -> notice(Explanation.of(test, row)));
    }
    List<String> missed = RateLimits.missed(test.settings, rows);
    missed.forEach(err()::println);
    return missed.isEmpty() ? ExitStatus.DONE : ExitStatus.MISSED;
  }
}
