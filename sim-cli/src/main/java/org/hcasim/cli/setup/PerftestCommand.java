package org.hcasim.cli.setup;

import com.google.common.collect.Iterables;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Names;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.FileKind;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.HelpText;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.perftest.output.NearestScenario;
import org.hcasim.lab.perftest.output.Printout;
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
  /** Programs that only set the user, the priority or the cores of a test. */
  private static final Set<String> LAUNCHERS = Set.of("sudo", "numactl", "taskset", "nice", "chrt");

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
    Command command = command();
    String usage = HelpText.answer(command);
    if (usage != null) {
      out().print(usage);
      out().flush();
      return ExitStatus.DONE;
    }
    Perftest test = new Perftest(setup.read(), command, exact);
    Printout printout = new Printout(test);
    test.notices().forEach(this::notice);
    Path jsonFile = printout.jsonFile();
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

    Perftest.notices(rows).forEach(this::notice);
    if (jsonFile != null) {
      OutputFiles.write(
          jsonFile,
          FileKind.PERFTEST_JSON,
          JsonText.pretty(printout.json(rows.get(rows.size() - 1))));
    }
    List<String> missed = printout.missedLimits(rows);
    missed.forEach(err()::println);
    return missed.isEmpty() ? ExitStatus.DONE : ExitStatus.MISSED;
  }

  private Command command() {
    List<String> line = words.size() == 1 ? List.of(words.get(0).strip().split("\\s+")) : words;
    int program = Iterables.indexOf(line, word -> word.matches("(.*/)?ib_[a-z]+_(bw|lat)"));
    if (program <= 0 || !LAUNCHERS.contains(line.get(0))) {
      return Command.parse(line);
    }
    List<String> launcher = line.subList(0, program);
    for (String word : launcher) {
      if (word.matches("\\w+=.*")) {
        throw new BadInputException(
            Names.quote(word)
                + ": the environment is not read; a driver's options are keys, as in --set adapter.blueflame=false");
      }
    }
    notice(
        Names.quote(String.join(" ", launcher))
            + " is left aside; hosts have no NUMA, and each thread has a core");
    return Command.parse(line.subList(program, line.size()));
  }
}
