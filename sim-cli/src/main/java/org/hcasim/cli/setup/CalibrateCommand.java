package org.hcasim.cli.setup;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.calibration.fit.CalibrationReport;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.output.FileKind;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.output.OutputFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "calibrate",
    description = "Fit a host's delays, ceilings and jitter to your perftest measurements.",
    footer = {
      "%nExample:",
      "  hcasim calibrate --adapter connectx-6 --link ib:200 lat.txt bw.txt --out my.json"
    })
@SuppressWarnings("NullAway.Init")
public final class CalibrateCommand extends Subcommand {
  @Mixin SetupArguments setup;

  @Parameters(
      arity = "1..*",
      paramLabel = "MEASURED",
      description =
          "Files of perftest's output as it printed it, or of runs in JSON Lines; - is standard input.")
  List<Path> files;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The calibration file to write.")
  Path outFile;

  @Option(
      names = "--report",
      paramLabel = "DIR",
      description = "The folder for report.html. Default: results/runs/calibration.")
  @Nullable Path reportFolder;

  @Option(names = "--json", description = "Print the fit as JSON.")
  boolean json;

  @Override
  public Integer call() {
    if (files.stream().anyMatch(file -> OutputFiles.isSameFile(file, outFile))) {
      throw new BadInputException("--out: " + outFile + " holds measurements; name another file");
    }
    if (setup.calibration != null && OutputFiles.isSameFile(setup.calibration, outFile)) {
      throw new BadInputException(
          "--out: " + outFile + " is the calibration that this fit starts from; name another file");
    }
    FileKind.CALIBRATION.checkReplaceable(outFile);
    Optional<OutputFolder> output = pageFolder();
    CalibrationReport report =
        new CalibrationReport(
            Measurements.read(
                files, setup.readWithoutScenariosCalibration(this::notice), this::notice));
    OutputFiles.write(outFile, FileKind.CALIBRATION, report.fileText());
    String usage = usage(report);
    output.ifPresent(folder -> folder.writePage(report.html(usage), this::notice));
    if (json) {
      out().print(JsonText.pretty(report.json()));
    } else {
      out().print(report.text());
      out().println("\nWritten. " + usage);
      output.ifPresent(folder -> out().println("The plots are in report.html, in " + folder));
    }
    out().flush();
    report.warnings().forEach(err()::println);
    return ExitStatus.DONE;
  }

  private String usage(CalibrationReport report) {
    if (setup.scenario == null) {
      return "Use it as: --calibration " + outFile + " " + report.setupFlags();
    }
    // A scenario's files are found from its own folder.
    Path folder = setup.scenario.toAbsolutePath().normalize().resolveSibling("");
    return "Use it in the hosts of %s as: \"calibration\": \"%s\""
        .formatted(setup.scenario, folder.relativize(outFile.toAbsolutePath().normalize()));
  }

  /** A page that nobody asked for must not stop the fit, as in a read-only working directory. */
  private Optional<OutputFolder> pageFolder() {
    if (reportFolder != null) {
      return Optional.of(new OutputFolder(reportFolder, List.of()));
    }
    try {
      return Optional.of(new OutputFolder(OutputFiles.defaultFolder("calibration"), List.of()));
    } catch (BadInputException unusable) {
      notice("no page is written unless --report names a folder: " + unusable.getMessage());
      return Optional.empty();
    }
  }
}
