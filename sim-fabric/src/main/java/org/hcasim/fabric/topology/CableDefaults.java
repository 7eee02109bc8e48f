package org.hcasim.fabric.topology;

import static java.util.Objects.requireNonNullElse;

import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.spec.LinkRates;
import org.jspecify.annotations.Nullable;

/** The properties of a cable that has none of its own. */
public record CableDefaults(Layer layer, long nominalBitsPerSecond, long delayPs, double loss) {
  /** The data rate of a cable with this nominal rate, or with the default one if it is null. */
  public double bitsPerSecond(@Nullable Long ownRate) {
    return LinkRates.dataRate(layer, requireNonNullElse(ownRate, nominalBitsPerSecond));
  }

  public double bitsPerSecond() {
    return bitsPerSecond(null);
  }
}
