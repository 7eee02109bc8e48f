package org.hcasim.lab.calibration.fit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.lab.calibration.CalibrationJson;
import org.hcasim.lab.scenario.Calibration;

/** A calibration that is being filled in, with a record of the host's values that were fitted. */
final class CalibrationDraft {
  /** {@code value} is as a user would write it. */
  record Fitted(String value, String meaning) {}

  private final Map<String, Fitted> fitted = new LinkedHashMap<>();
  private Calibration calibration;

  CalibrationDraft(Calibration start) {
    calibration = start;
  }

  Calibration calibration() {
    return calibration;
  }

  /** By their paths in the calibration. */
  Map<String, Fitted> fitted() {
    return fitted;
  }

  /** Continues from a calibration that was made from the present one. */
  void continueFrom(Calibration later) {
    calibration = later;
  }

  /** The calibration with one more value, which is not kept. */
  Calibration trying(String path, String value) {
    return with(path, TextNode.valueOf(value));
  }

  Calibration trying(JitterSpec jitter) {
    return with("jitter", Params.keysToJson(jitter));
  }

  void keep(JitterSpec jitter) {
    calibration = trying(jitter);
    fitted.put(
        "jitter.noise",
        new Fitted(Unit.TIME.format(jitter.noisePs()), "fine noise, from the 99% column"));
    fitted.put(
        "jitter.stall",
        new Fitted(
            Unit.TIME.format(jitter.stallPs()), "the length of a stall, from the 99.9% column"));
    fitted.put(
        "jitter.stall_interval",
        new Fitted(
            Unit.TIME.format(jitter.stallIntervalPs()),
            "chosen so that about one round in 160 meets a stall"));
  }

  void keep(String path, String value, String meaning) {
    calibration = trying(path, value);
    fitted.put(path, new Fitted(value, meaning));
  }

  private Calibration with(String path, JsonNode value) {
    ObjectNode json = Params.keysToJson(calibration);
    List<String> steps = KeyPath.steps(path);
    ObjectNode holder = json;
    for (String step : steps.subList(0, steps.size() - 1)) {
      holder =
          holder.path(step).isObject() ? holder.withObjectProperty(step) : holder.putObject(step);
    }
    holder.set(steps.get(steps.size() - 1), value);
    return CalibrationJson.bind(json);
  }
}
