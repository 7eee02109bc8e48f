package org.hcasim.lab.workload.spec;

import static java.util.Objects.requireNonNull;

import java.util.function.DoubleSupplier;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** When the messages of an open loop fall due. */
public record ArrivalSpec(
    @Param(key = "process", byDefault = "fixed", doc = "Even gaps, or exponential ones.")
        Spacing process,
    @Param(
            key = "rate",
            unit = Unit.FREQUENCY,
            min = "1/s",
            max = "100000Mpps",
            doc = "Messages a second that each sending host offers, shared among its threads.")
        @Nullable Long messagesPerSecond,
    @Param(
            key = "bandwidth",
            unit = Unit.RATE,
            min = "1Kbps",
            max = "100000Gbps",
            doc = "Payload that each sending host offers, in place of rate.")
        @Nullable Long bitsPerSecond,
    @Param(
            key = "burst",
            byDefault = "1",
            min = "1",
            max = "16777216",
            doc = "Messages that fall due together. The mean rate stays as given.")
        int burst) {
  /** How the gaps between arrivals are drawn. */
  public enum Spacing {
    FIXED,
    POISSON
  }

  public ArrivalSpec {
    BadKeyException.check(
        (messagesPerSecond == null) != (bitsPerSecond == null),
        "rate",
        "give either rate (such as 2Mpps) or bandwidth (such as 50Gbps)");
  }

  /**
   * The messages a second that each host offers. The mean size is asked for only with a bandwidth.
   */
  public double offeredPerSecond(DoubleSupplier meanBytes) {
    return bitsPerSecond == null
        ? (double) requireNonNull(messagesPerSecond)
        : bitsPerSecond / (Byte.SIZE * Math.max(1, meanBytes.getAsDouble()));
  }
}
