package org.hcasim.lab.calibration.fit;

import static org.hcasim.core.Format.format;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.Format;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Params;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.SignificantDigits;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.scenario.Calibration;

/** A machine fitted to its runs: the parameters that changed, and the error before and after. */
public final class CalibrationReport {

  private final Hardware start;
  private final Setup setup;
  private final Map<MachineParameter, Double> fittedNs;
  private final Map<String, CalibrationDraft.Fitted> hostValues;
  private final List<Prediction> before;
  private final List<Prediction> after;
  private final Calibration calibration;
  private final Set<MachineParameter> determined;
  private final CalibrationAdvice advice;

  public CalibrationReport(List<MeasuredRun> runs) {
    MachineFit fit = MachineFit.of(runs);
    start = fit.start();
    hostValues = fit.hostValues();
    setup = runs.get(0).test().setup();
    fittedNs = fit.timesNs();

    before = Prediction.of(runs);
    after = Prediction.of(runs, fit.calibration());
    List<String> notes = new ArrayList<>();
    runs.forEach(run -> notes.add("Fitted to " + run.command() + "."));
    notes.add(errorSentence());
    determined = fit.determined();
    advice = CalibrationAdvice.of(fit, after);
    warnings().forEach(notes::add);
    calibration = fit.withNotes(notes.stream().distinct().toList());
  }

  /** Reasons not to trust the fit. */
  public List<String> warnings() {
    return advice.warnings().stream().map(warning -> "Warning: " + warning).toList();
  }

  /** The content of the calibration file. */
  public String fileText() {
    return JsonText.pretty(Params.toJson(calibration));
  }

  /** The part of the setup that the file records but does not apply. */
  public String setupFlags() {
    return setup.fabricOptions();
  }

  public String text() {
    return format(
        "%s, %s\n\n%s\n%s\n%s\n%s",
        start.profile().name(),
        setupFlags(),
        parameters().text(),
        points().text(),
        errorSentence(),
        String.join("\n", advice.sentences()) + "\n");
  }

  /** {@code usage} says how to use the calibration. */
  public String html(String usage) {
    Page page =
        new Page("Calibration", start.profile().name(), setupFlags())
            .answer(
                fittedNs.isEmpty() || !warnings().isEmpty() ? Page.Tone.BAD : Page.Tone.NEUTRAL,
                errorSentence());
    warnings().forEach(page::detail);
    advice.sentences().forEach(page::detail);
    page.detail(
        "That is the error on the runs that were fitted; check it on others with hcasim validate.");
    page.detail(usage).table(Page.Width.FULL, "Parameters", "", parameters());
    CalibrationCharts.addTo(page, before, after);
    return page.table(Page.Width.FULL, "Every point", "", points()).html();
  }

  private Table parameters() {
    Table parameters = new Table("parameter", "before", "after", "");
    for (MachineParameter parameter : MachineParameter.values()) {
      Double ns = fittedNs.get(parameter);
      parameters.row(
          parameter.path(),
          format("%.0f ns", parameter.nsIn(start)),
          ns == null ? "-" : format("%.0f ns", ns),
          parameter.meaning
              + (ns == null
                  ? ": these runs do not determine it"
                  : determined.contains(parameter) ? "" : ": its usual share of the delay"));
    }
    hostValues.forEach((path, value) -> parameters.row(path, "-", value.value(), value.meaning()));
    return parameters;
  }

  private Table points() {
    Table points = new Table("test", "bytes", "measured", "before", "error", "after", "error");
    for (int i = 0; i < after.size(); i++) {
      Prediction now = after.get(i);
      points.row(
          now.run().command().program().name(),
          Integer.toString(now.point().sizeBytes()),
          SignificantDigits.four(now.point().value()) + " " + now.unit(),
          SignificantDigits.four(before.get(i).value()),
          Format.signedPercent(before.get(i).error()),
          SignificantDigits.four(now.value()),
          Format.signedPercent(now.error()));
    }
    return points;
  }

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1);
    ObjectNode moved = json.putObject("parameters_ns");
    fittedNs.forEach(
        (parameter, ns) ->
            moved
                .putObject(parameter.path())
                .put("before", parameter.nsIn(start))
                .put("after", SignificantDigits.six(ns)));
    ObjectNode host = json.putObject("host_values");
    hostValues.forEach((path, value) -> host.put(path, value.value()));
    advice.warnings().forEach(json.putArray("warnings")::add);
    json.put("next_command", advice.next().command());
    json.put("points", after.size());
    json.put("mean_error_before", SignificantDigits.six(Prediction.meanError(before)));
    json.put("mean_error_after", SignificantDigits.six(Prediction.meanError(after)));
    return json.set("calibration", Params.toJson(calibration));
  }

  private String errorSentence() {
    return format(
        "Mean error on the %s given: %s before, %s after.",
        after.size() == 1 ? "one point" : after.size() + " points",
        Format.fixedPercent(Prediction.meanError(before)),
        Format.fixedPercent(Prediction.meanError(after)));
  }
}
