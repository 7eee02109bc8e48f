package org.hcasim.cli.setup;

import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.nccl.NcclTest;
import org.hcasim.lab.nccl.TestCluster;
import org.hcasim.lab.nccl.TestLine;
import org.hcasim.lab.nccl.TestOutput;
import org.hcasim.lab.nccl.Timing;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.FileKind;
import org.hcasim.lab.output.OutputFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "nccl",
    description = {
      "Run an nccl-tests command line on a simulated cluster, and print its table.",
      "Here --set takes a host's keys, those under fabric, and a workload's qps, qp and collective.",
      "The nodes are alike, and share one switch unless --scenario has a fabric. --hops and --memory do not apply."
    },
    footer = {
      "%nExample:",
      "  hcasim nccl --nodes 2 --gpus 8 --gpu A100 -- all_reduce_perf -b 1M -e 1G -f 4",
      "  hcasim nccl --scenario fabric.json --hosts 'gpu[01-08]' -- alltoall_perf -b 64M -e 64M"
    })
@SuppressWarnings("NullAway.Init")
public final class NcclCommand extends Subcommand {
  @Mixin SetupArguments setup;
  @Mixin NodeOptions nodes;

  @Option(
      names = "--json",
      description = "Print the run as one line of JSON, in the form that validate reads.")
  boolean json;

  @Option(
      names = "--exact",
      description =
          "Simulate every packet of every iteration. By default what only repeats is left out.")
  boolean exact;

  @Option(
      names = "--emit-scenario",
      paramLabel = "FILE",
      description = "Also write the scenario of the last size, for run, advise and sweep.")
  @Nullable Path scenarioFile;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description =
          "After --, one of {all_reduce,all_gather,reduce_scatter,broadcast,alltoall,sendrecv}_perf and its flags.")
  List<String> words;

  /** Everything from the program's name on is the test's, even without the {@code --}. */
  @Spec
  void stopAtProgram(CommandSpec command) {
    command.parser().stopAtPositional(true);
  }

  @Override
  public Integer call() {
    TestLine line = new TestLine(words);
    TestCluster cluster = TestCluster.read(setup.scenario, nodes.hosts, this::notice);
    NcclTest test = new NcclTest(cluster, setup.stated(), nodes.read(), line, exact);
    test.notices().forEach(this::notice);
    if (scenarioFile != null) {
      OutputFiles.write(
          scenarioFile, FileKind.NEAREST_SCENARIO, JsonText.pretty(test.nearestScenario()));
    }
    TestOutput output = new TestOutput(test);
    PrintWriter table = json ? new PrintWriter(Writer.nullWriter()) : out();
    List<Timing> rows = new ArrayList<>();
    table.print(output.head());
    for (long bytes : line.sizes()) {
      Timing row = test.run(bytes);
      rows.add(row);
      table.print(output.row(row));
      table.flush();
    }
    out().print(json ? JsonText.compact(output.json(rows)) + "\n" : output.foot(rows));
    out().flush();
    test.notices(rows).forEach(this::notice);
    return ExitStatus.DONE;
  }
}
