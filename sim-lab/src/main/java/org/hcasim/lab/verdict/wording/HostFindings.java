package org.hcasim.lab.verdict.wording;

import org.hcasim.core.Finding;
import org.hcasim.core.Finding.Kind;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** The findings about hosts and their adapters. {@code group} is the name of a host group. */
public final class HostFindings {
  private HostFindings() {}

  /** {@code unmeasured}: no measurement at all stands behind the profile, rather than a few. */
  public static Finding estimatedProfile(
      String profile, boolean unmeasured, String note, boolean calibrated) {
    String advice =
        calibrated
            ? "What the calibration did not fit is an estimate."
            : "Treat its timing as an estimate, or fit it with hcasim calibrate.";
    return of(
        Kind.ACCURACY,
        "%s measurement stands behind %s. %s %s"
            .formatted(unmeasured ? "No" : "Little", profile, note, advice));
  }

  public static Finding calibrationOfOtherAdapter(String group, String fitted, String adapter) {
    return of(
        Kind.ACCURACY,
        "hosts.%s.calibration was fitted to %s, but the adapter is %s. The run supposes that every fitted value holds for this adapter too, and so does its range."
            .formatted(group, fitted, adapter));
  }

  public static Finding calibrationOfOtherFabric(String group, String fitted, String fabric) {
    return of(
        Kind.ACCURACY,
        "hosts.%s.calibration was fitted with %s, but this scenario has %s. The fitted path delay includes any delay of the measured fabric that the model lacks."
            .formatted(group, fitted, fabric));
  }

  public static Finding startupTerm(String group) {
    return of(
        Kind.ACCURACY,
        "hosts.%s: QPs spent over 5%% of their time in the slow start after being idle, which is fitted and has no known cause. adapter.startup_bytes=0 shows the result without it."
            .formatted(group));
  }

  /** {@code clause} comes from the adapter's family, and begins with the key. */
  public static Finding idleOption(String group, String clause) {
    return of(Kind.NO_EFFECT, "hosts." + group + ".adapter." + clause + ".");
  }

  public static Finding unusedKey(String group, String key, String reason) {
    return idleOption(group, key + " had no effect: " + reason);
  }

  public static Finding unusedHostKey(String group, String key, String reason) {
    return of(Kind.NO_EFFECT, "hosts.%s.%s had no effect: %s.".formatted(group, key, reason));
  }

  /** {@code bitsPerSecond} is null if no ceiling is assumed. */
  public static Finding estimatedCeiling(
      String group, String key, @Nullable Long bitsPerSecond, String of) {
    return of(
        Kind.ACCURACY,
        "hosts.%s.%s is %s, an estimate for %s. Platforms differ several times over, so set it or fit it with hcasim calibrate."
            .formatted(
                group,
                key,
                bitsPerSecond == null ? "unlimited" : Unit.RATE.format(bitsPerSecond),
                of));
  }

  public static Finding lateFault(String hosts, long atPs) {
    return of(
        Kind.NO_EFFECT,
        "The fault on %s at %s came after the run had ended.".formatted(hosts, Format.time(atPs)));
  }

  public static Finding beyondHardware(String key, String asked, String adapter, String most) {
    return of(
        Kind.WARNING,
        "%s is %s, but a real %s stops at %s; the run supposes one that does not."
            .formatted(key, asked, adapter, most));
  }

  private static Finding of(Kind kind, String text) {
    return new Finding(kind, 0, text);
  }
}
