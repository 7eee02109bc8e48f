package org.hcasim.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.calibration.validation.Validator;
import org.hcasim.lab.nccl.Nodes;
import org.hcasim.lab.nccl.TestCluster;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.output.OutputFolder;
import org.hcasim.lab.output.OutputFolder.Entry;
import org.hcasim.lab.paste.InputText;
import org.hcasim.lab.report.page.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    description = "Compare predictions with measured runs, point by point, and plot them.",
    footer = {"%nExample:", "  hcasim validate --calibration my.json --link ib:200 read-bw.txt"})
@SuppressWarnings("NullAway.Init")
public final class ValidateCommand extends Subcommand {
  @Mixin SetupArguments setup;
  @Mixin NodeOptions nodes;

  @Parameters(
      paramLabel = "MEASURED",
      description =
          "The output of perftest or nccl-tests, or runs in JSON Lines; - is standard input. Default: the published runs that ship with hcasim.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for report.html. Default: results/runs/validation.")
  Path folder = OutputFiles.defaultFolder("validation");

  @Option(names = "--json", description = "Print the errors and the points as JSON.")
  boolean json;

  @Override
  public Integer call() {
    OutputFolder output = new OutputFolder(folder, List.of());
    List<InputText> measured = files.stream().map(InputText::read).toList();
    Report report = validate(measured);
    out().print(json ? JsonText.pretty(report.json()) : report.text());
    out().flush();
    output.writePage(report.html(), this::notice);
    (json ? err() : out()).println("The plot is in " + output.pathOf(Entry.PAGE));
    return ExitStatus.DONE;
  }

  private Report validate(List<InputText> measured) {
    if (Validator.areTables(measured)) {
      TestCluster cluster = TestCluster.read(setup.scenario, nodes.hosts, this::notice);
      return Validator.ofTables(measured, cluster, setup.stated(), nodes.read(), this::notice);
    } else if (nodes.hosts != null || !nodes.read().equals(Nodes.UNSTATED)) {
      throw new BadInputException(
          "--nodes, --hosts, --gpus, --nics, --gpu and --env describe a run of nccl-tests, and no file holds its table");
    }
    return Validator.ofPerftest(measured, setup.read(this::notice), this::notice);
  }
}
