package org.hcasim.lab.run;

import org.hcasim.core.param.Input;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.route.GpuPathSpec;
import org.hcasim.hca.host.route.HostLayout;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.HostGroup;
import org.jspecify.annotations.Nullable;

/** The limits on a host's rate of payload that a calibration can fit. */
public enum FittedCeiling {
  ROOT("pcie.root_rate"),
  STRICT_WRITES("pcie.strict_write_rate"),
  SOCKET_LINK("socket_link.rate"),
  GPU_READS("gpus.read_rate"),
  GPU_WRITES("gpus.write_rate"),
  GPU_TWO_WAY("gpus.two_way_rate");

  final String key;

  FittedCeiling(String key) {
    this.key = key;
  }

  /** The key by which a verdict's evidence of this ceiling is known: that of its remedy. */
  String relievedBy() {
    return this == STRICT_WRITES ? "pcie.relaxed_ordering" : key;
  }

  /** Null unless the group's value is the one that its calibration gives. */
  @Nullable Long bitsPerSecondIn(HostGroup group) {
    Calibration calibration = group.calibration();
    if (calibration == null) {
      return null;
    }
    HostLayout layout = group.layout();
    Long fitted;
    Long used;
    switch (this) {
      case ROOT -> {
        fitted = rate(calibration.pcie(), "root_rate");
        used = group.hardware().pcie().rootBitsPerSecond();
      }
      case STRICT_WRITES -> {
        fitted = rate(calibration.pcie(), "strict_write_rate");
        used = group.hardware().pcie().strictWriteBitsPerSecond();
      }
      case SOCKET_LINK -> {
        fitted = calibration.socketLink() == null ? null : calibration.socketLink().bitsPerSecond();
        used = layout.socketLink().bitsPerSecond();
      }
      default -> {
        if (layout.gpus() == null) {
          return null;
        }
        fitted = rate(layout.fittedGpuPaths().get(layout.gpus().path()));
        used = rate(layout.stated(layout.gpus().path()));
      }
    }
    // Values are compared, since a result's scenario states every one.
    return fitted != null && fitted.equals(used) ? fitted : null;
  }

  private @Nullable Long rate(@Nullable GpuPathSpec path) {
    if (path == null) {
      return null;
    }
    return this == GPU_READS
        ? path.readBitsPerSecond()
        : this == GPU_WRITES ? path.writeBitsPerSecond() : path.twoWayBitsPerSecond();
  }

  private static @Nullable Long rate(@Nullable Input keys, String key) {
    Input value = keys == null ? null : keys.get(key);
    return value == null ? null : value.amount(Unit.RATE).longValue();
  }
}
