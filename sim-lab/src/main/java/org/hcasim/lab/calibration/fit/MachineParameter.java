package org.hcasim.lab.calibration.fit;

import java.util.function.ToDoubleFunction;
import org.hcasim.core.Time;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.lab.spread.Interval;

/**
 * The parameters that differ most between two machines with the same adapter. Each is a time in
 * nanoseconds.
 */
enum MachineParameter {
  POST_COST(
      "cpu", "post_cost", "CPU time for a post", 20, 20_000, h -> Time.toNs(h.cpu().postCostPs())),
  PATH_DELAY(
      "adapter",
      "path_delay",
      "fixed path delay",
      0,
      20_000,
      h -> Time.toNs(h.adapter().pathDelayPs())),
  BUS_LATENCY(
      "pcie", "latency", "bus round trip", 100, 10_000, h -> Time.toNs(h.pcie().latencyPs())),
  WAKEUP(
      "cpu", "wakeup", "wake-up after an event", 0, 1_000_000, h -> Time.toNs(h.cpu().wakeupPs()));

  final String section;
  final String key;
  final String meaning;
  private final double minNs;
  private final double maxNs;

  @SuppressWarnings("ImmutableEnumChecker") // The function holds no state.
  private final ToDoubleFunction<Hardware> reader;

  MachineParameter(
      String section,
      String key,
      String meaning,
      double minNs,
      double maxNs,
      ToDoubleFunction<Hardware> reader) {
    this.section = section;
    this.key = key;
    this.meaning = meaning;
    this.minNs = minNs;
    this.maxNs = maxNs;
    this.reader = reader;
  }

  String path() {
    return section + "." + key;
  }

  double nsIn(Hardware hardware) {
    return reader.applyAsDouble(hardware);
  }

  /** Wider than the published machines, and an estimate. */
  Interval plausibleNs() {
    return switch (this) {
      case POST_COST -> new Interval(50, 1000);
      case PATH_DELAY -> new Interval(0, 3000);
      case BUS_LATENCY -> new Interval(200, 1500);
      case WAKEUP -> new Interval(1000, 30_000);
    };
  }

  RobustFit.Range around(double ns) {
    return new RobustFit.Range(minNs, maxNs, Math.max(ns / 4, this == PATH_DELAY ? 200 : 10));
  }
}
