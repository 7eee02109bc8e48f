package org.hcasim.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.calibration.validation.LeftOut;
import org.hcasim.lab.calibration.validation.Validation;
import org.hcasim.lab.calibration.validation.ValidationReport;
import org.hcasim.lab.nccl.MeasuredTable;
import org.hcasim.lab.nccl.TableValidation;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.output.OutputFiles.Content;
import org.hcasim.lab.output.OutputFolder;
import org.hcasim.lab.output.OutputFolder.Entry;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.spread.Machines;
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
          "The output of perftest or nccl-tests, or runs in JSON Lines. Default: the published runs that ship with hcasim.")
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
    Setup stated = setup.read();
    List<MeasuredTable> tables = TableValidation.read(files, nodes.read());
    if (!tables.isEmpty()) {
      OutputFolder output = new OutputFolder(folder, List.of());
      TableValidation report = new TableValidation(tables, stated, nodes.read(), this::notice);
      return show(output, json ? JsonText.pretty(report.json()) : report.text(), report.html());
    }
    List<MeasuredRun> runs =
        files.isEmpty()
            ? Measurements.published().stream().map(run -> run.on(stated)).toList()
            : Measurements.read(files, stated, this::notice);
    OutputFolder output = new OutputFolder(folder, List.of());
    ValidationReport report =
        files.isEmpty() && stated.equals(Setup.UNSTATED)
            ? ValidationReport.of(LeftOut.of(runs, Machines.published()))
            : new ValidationReport(Validation.of(runs), files.isEmpty());
    return show(output, json ? JsonText.pretty(report.json()) : report.text(), report.html());
  }

  private int show(OutputFolder output, String text, String html) {
    out().print(text);
    out().flush();
    Path page = folder.resolve("report.html");
    output.write(Map.of(Entry.PAGE, Content.of(html)), err()::println);
    (json ? err() : out()).println("The plot is in " + page);
    return ExitStatus.DONE;
  }
}
