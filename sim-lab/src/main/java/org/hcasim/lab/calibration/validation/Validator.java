package org.hcasim.lab.calibration.validation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.nccl.MeasuredTable;
import org.hcasim.lab.nccl.Nodes;
import org.hcasim.lab.nccl.TableReader;
import org.hcasim.lab.nccl.TableValidation;
import org.hcasim.lab.paste.InputText;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.report.page.Report;
import org.hcasim.lab.spread.Machines;

/**
 * Chooses how to validate: against the published runs, perftest's runs, or tables of nccl-tests.
 */
public final class Validator {
  private Validator() {}

  /** Without files, the published runs. What is stated overrides what a run says. */
  public static Report validate(
      List<InputText> files, Setup stated, Nodes nodes, Consumer<String> notices) {
    files.forEach(InputText::checkNotEmpty);
    if (files.stream().anyMatch(file -> TableReader.recognises(file.text()))) {
      return ofTables(files, stated, nodes, notices);
    }
    if (!nodes.equals(Nodes.UNSTATED)) {
      throw new BadInputException(
          "--nodes, --gpus, --nics, --gpu and --env describe a run of nccl-tests, and no file holds its table");
    }
    if (!files.isEmpty()) {
      return ValidationReport.ofOwnRuns(Validation.of(Measurements.in(files, stated, notices)));
    }
    List<MeasuredRun> runs = Measurements.published().stream().map(run -> run.on(stated)).toList();
    return stated.equals(Setup.UNSTATED)
        ? new LeftOutReport(LeftOut.of(runs, Machines.published()))
        : ValidationReport.ofPublishedRuns(Validation.of(runs));
  }

  private static Report ofTables(
      List<InputText> files, Setup stated, Nodes nodes, Consumer<String> notices) {
    List<MeasuredTable> tables = new ArrayList<>();
    for (InputText file : files) {
      if (!TableReader.recognises(file.text())) {
        throw new BadInputException(
            file.source()
                + " holds no table of nccl-tests, as other files do; validate it by itself");
      }
      tables.addAll(TableReader.read(file.text(), file.source(), nodes, notices));
    }
    return new TableValidation(tables, stated, nodes, notices);
  }
}
