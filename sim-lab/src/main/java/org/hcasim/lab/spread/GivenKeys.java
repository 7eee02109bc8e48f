package org.hcasim.lab.spread;

import org.hcasim.core.param.Input;
import org.hcasim.hca.profile.HostValues;
import org.hcasim.hca.profile.Profile;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.HostGroupSpec;
import org.jspecify.annotations.Nullable;

/** Tells which of a host's values the scenario or a calibration gives, and not the profile. */
public final class GivenKeys {
  private GivenKeys() {}

  /**
   * Whether the scenario states the value, in any of the places that take it.
   *
   * @param section {@code cpu}, {@code pcie} or {@code adapter}
   */
  public static boolean isStated(HostGroup group, String section, String key) {
    HostGroupSpec spec = group.spec();
    return switch (section) {
      case Profile.CPU -> has(spec.cpu(), key) || has(spec.adapter(), section, key);
      case Profile.PCIE -> has(spec.pcie(), key) || has(spec.adapter(), section, key);
      default ->
          has(spec.adapter(), key)
              || (key.equals(HostValues.PATH_DELAY) && spec.pathDelayPs() != null);
    };
  }

  static boolean isCalibrated(HostGroup group, String section, String key) {
    Calibration calibration = group.calibration();
    return calibration != null
        && switch (section) {
          case Profile.CPU -> has(calibration.cpu(), key);
          case Profile.PCIE -> has(calibration.pcie(), key);
          default -> has(calibration.adapter(), key);
        };
  }

  private static boolean has(@Nullable Input object, String... steps) {
    Input at = object;
    for (String step : steps) {
      at = at == null || !at.isObject() ? null : at.get(step);
    }
    return at != null;
  }
}
