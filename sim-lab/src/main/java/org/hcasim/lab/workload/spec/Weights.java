package org.hcasim.lab.workload.spec;

import org.hcasim.core.param.Input;
import org.hcasim.core.param.Unit;

/** The relative shares of a mix. */
final class Weights {
  private static final double MAX_WEIGHT = 1e15;

  private Weights() {}

  static double read(Input input) {
    double weight = input.amount(Unit.FRACTION).doubleValue();
    if (weight < 0 || weight > MAX_WEIGHT) {
      throw input.error("a share must be from 0 to 1e15, such as 3, 0.25 or 25%");
    }
    return weight;
  }
}
