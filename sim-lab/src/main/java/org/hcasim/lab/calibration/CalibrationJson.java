package org.hcasim.lab.calibration;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.lab.scenario.Calibration;

/** Builds a calibration from the keys of its file. */
public final class CalibrationJson {
  private CalibrationJson() {}

  public static ObjectNode empty() {
    return JsonNodeFactory.instance.objectNode().put("format", Calibration.FORMAT);
  }

  public static Calibration bind(ObjectNode json) {
    return Params.bind(Calibration.class, Input.of(json, "calibration"));
  }

  /** A time as the value of a key, to a tenth of a nanosecond. */
  public static String nanoseconds(double ns) {
    return Math.round(ns * 10) / 10.0 + "ns";
  }
}
