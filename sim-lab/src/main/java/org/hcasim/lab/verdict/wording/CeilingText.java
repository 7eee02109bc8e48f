package org.hcasim.lab.verdict.wording;

import java.util.Map;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;

/** The finding about a calibration's rate limits on hardware that was not measured. */
public final class CeilingText {
  private CeilingText() {}

  /**
   * Says how to see the result without the limits too.
   *
   * @param ceilings in bits a second, by their paths
   * @param changes each part of the run's hardware that differs, by the part that was measured
   * @param ampleBitsPerSecond a ceiling that the run cannot reach
   */
  public static Finding ofOtherHardware(
      Map<String, Long> ceilings, Map<String, String> changes, long ampleBitsPerSecond) {
    boolean one = ceilings.size() == 1;
    return new Finding(
        Finding.Kind.ACCURACY,
        0,
        "The rate is held back by %s, which the calibration fitted with %s. This run has %s, with which the real %s higher. For the most that this hardware could give, %s."
            .formatted(
                Format.listed(
                    ceilings.entrySet().stream()
                        .map(each -> each.getKey() + " of " + Unit.RATE.format(each.getValue()))
                        .toList()),
                Names.printable(Format.listed(changes.keySet())),
                Format.listed(changes.values()),
                one ? "limit may be" : "limits may be",
                (one ? "set that key to " : "set those keys to ")
                    + Unit.RATE.format(ampleBitsPerSecond)));
  }
}
