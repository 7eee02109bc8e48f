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
import org.hcasim.lab.nccl.TestCluster;
import org.hcasim.lab.paste.InputText;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.report.page.Report;
import org.hcasim.lab.spread.Machines;

/**
 * Chooses how to validate: against the published runs, perftest's runs, or tables of nccl-tests.
 */
public final class Validator {
  private Validator() {}

  /** Whether the files are for {@link #ofTables}, or {@link #ofPerftest}. Refuses an empty one. */
  public static boolean areTables(List<InputText> files) {
    files.forEach(InputText::checkNotEmpty);
    return files.stream().anyMatch(file -> TableReader.recognises(file.text()));
  }

  /** Without files, the published runs. What is stated overrides what a run says. */
  public static Report ofPerftest(List<InputText> files, Setup stated, Consumer<String> notices) {
    if (!files.isEmpty()) {
      return ValidationReport.ofOwnRuns(Validation.of(Measurements.in(files, stated, notices)));
    }
    List<MeasuredRun> runs = Measurements.published().stream().map(run -> run.on(stated)).toList();
    return stated.equals(Setup.UNSTATED)
        ? new LeftOutReport(LeftOut.of(runs, Machines.published()))
        : ValidationReport.ofPublishedRuns(Validation.of(runs));
  }

  public static Report ofTables(
      List<InputText> files,
      TestCluster cluster,
      Setup stated,
      Nodes nodes,
      Consumer<String> notices) {
    List<MeasuredTable> tables = new ArrayList<>();
    for (InputText file : files) {
      if (!TableReader.recognises(file.text())) {
        throw new BadInputException(
            file.source()
                + " holds no table of nccl-tests, as other files do; validate it by itself");
      }
      tables.addAll(TableReader.read(file.text(), file.source(), nodes, notices));
    }
    return new TableValidation(tables, cluster, stated, nodes, notices);
  }
}
