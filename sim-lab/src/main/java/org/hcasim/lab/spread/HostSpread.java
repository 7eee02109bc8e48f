package org.hcasim.lab.spread;

import static org.hcasim.lab.spread.GivenKeys.isStated;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Time;
import org.hcasim.hca.host.route.GpuPathSpec;
import org.hcasim.hca.host.route.GpuSpec;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.hca.profile.HostValues;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.Scenario;

/**
 * The quick and the slow host between which 80% of published machines lie. A value that the
 * scenario states is held, and one that a calibration gives moves only by what a calibration
 * misses.
 */
public final class HostSpread {
  /** The share of machines that a range is meant to hold. */
  private static final double COVERAGE = 0.8;

  /** An estimate, whose coverage validate reports; see docs/accuracy.md. */
  private static final double GPU_CEILING_FACTOR = 2;

  /** One end of the spread. */
  public enum End {
    QUICK(-1),
    SLOW(1);

    private final int sign;

    End(int sign) {
      this.sign = sign;
    }

    private double percent() {
      return 50 + sign * 50 * COVERAGE;
    }
  }

  private final Machines machines;
  private final boolean trustsCalibrations;

  private HostSpread(Machines machines, boolean trustsCalibrations) {
    this.machines = machines.ofToday();
    this.trustsCalibrations = trustsCalibrations;
  }

  public static HostSpread of(Machines machines) {
    return new HostSpread(machines, true);
  }

  /** For hosts whose calibration holds only a prediction made from {@code machines}. */
  public static HostSpread ofUnseen(Machines machines) {
    return new HostSpread(machines, false);
  }

  /** The same scenario on the hosts of one end. */
  public Scenario at(End end, Scenario scenario) {
    return scenario.source().withAll(assignments(end, scenario)).check();
  }

  /** As {@code --set} takes them. */
  private List<String> assignments(End end, Scenario scenario) {
    List<String> all = new ArrayList<>();
    for (HostGroup group : scenario.hosts().values()) {
      List<String> own = new ArrayList<>();
      postCost(end, group, own);
      delays(end, group, own);
      startup(end, group, own);
      maxPayload(end, group, own);
      gpuCeilings(end, group, own);
      own.forEach(set -> all.add("hosts." + group.name() + "." + set));
    }
    return all;
  }

  /** From a rate as predicted and at both ends. Machines also differ in what large messages get. */
  public Interval ofRate(double... rates) {
    Interval span = Interval.around(rates);
    Interval share = largeMessageShare();
    return new Interval(span.low() * share.low(), span.high() * share.high());
  }

  /** From a latency as predicted and at both ends. */
  public Interval ofLatency(double... latencies) {
    Interval span = Interval.around(latencies);
    Interval share = largeMessageShare();
    return new Interval(span.low() / share.high(), span.high() / share.low());
  }

  /** The outliers are machines with a ceiling of their own, which only a calibration can find. */
  private Interval largeMessageShare() {
    Interval share = machines.withoutOutliers(Trait.LARGE_MESSAGE_SHARE);
    return Interval.around(share.low(), 1, share.high());
  }

  private void postCost(End end, HostGroup group, List<String> sets) {
    if (isStated(group, "cpu", "post_cost")) {
      return;
    }

    double givenNs = Time.toNs(group.hardware().cpu().postCostPs());
    double ns = machines.percentile(Trait.POST_COST_NS, end.percent());
    if (isFitted(group, "cpu", "post_cost")) {
      ns = givenNs * (1 + end.sign * machines.percentile(Trait.RATE_SCATTER, 100 * COVERAGE));
    } else if (hasOwnHost(group.hardware())) {
      ns *= givenNs / machines.median(Trait.POST_COST_NS);
    }
    sets.add("cpu.post_cost=" + Math.round(ns) + "ns");
  }

  private void delays(End end, HostGroup group, List<String> sets) {
    boolean pathIsFitted = isFitted(group, "adapter", HostValues.PATH_DELAY);
    boolean pcieIsFitted = isFitted(group, "pcie", "latency");
    double givenPathNs = Time.toNs(group.hardware().adapter().pathDelayPs());
    double givenPcieNs = Time.toNs(group.hardware().pcie().latencyPs());
    double margin = 1 + end.sign * machines.splitMiss(100 * COVERAGE);

    double delayNs = machines.delayNs(end.percent());
    double pathNs = machines.delaySplit().pathNs(delayNs);
    double pcieNs = delayNs - pathNs;
    if (hasOwnHost(group.hardware())) {
      double scale = delayNs / machines.delayNs(50);
      pathNs = givenPathNs * scale;
      pcieNs = givenPcieNs * scale;
    }
    if (!isStated(group, "adapter", HostValues.PATH_DELAY)) {
      // The key ends at 20 us.
      double ns = Math.min(20_000, pathIsFitted ? givenPathNs * margin : pathNs);
      sets.add("path_delay=" + Math.round(ns) + "ns");
    }
    if (!isStated(group, "pcie", "latency")) {
      // A fitted path delay holds whatever the slot's latency left of the measured one.
      double ns = pcieIsFitted || pathIsFitted ? givenPcieNs * margin : pcieNs;
      sets.add("pcie.latency=" + Math.round(ns) + "ns");
    }
  }

  private void startup(End end, HostGroup group, List<String> sets) {
    Hardware hardware = group.hardware();

    if (hardware.adapter().startupBytes() > 0
        && !isFitted(group, "adapter", "startup_round_trips")
        && !isStated(group, "adapter", "startup_round_trips")) {
      double trips =
          hardware.adapter().startupRoundTrips()
              * machines.percentile(Trait.STARTUP_ROUND_TRIPS, end.percent())
              / machines.median(Trait.STARTUP_ROUND_TRIPS);
      sets.add("adapter.startup_round_trips=" + Math.min(1000, Math.round(100 * trips) / 100.0));
    }
  }

  /** The host's firmware chooses it, and it matters where the slot is slower than the link. */
  private void maxPayload(End end, HostGroup group, List<String> sets) {
    if (end == End.QUICK
        && !isStated(group, "pcie", "max_payload")
        && !isFitted(group, "pcie", "max_payload")) {
      // The key ends at 4 KiB.
      sets.add("pcie.max_payload=" + Math.min(4096, 2 * group.hardware().pcie().maxPayloadBytes()));
    }
  }

  private static void gpuCeilings(End end, HostGroup group, List<String> sets) {
    GpuSpec gpus = group.layout().gpus();
    if (gpus == null) {
      return;
    }
    GpuPathSpec stated = group.layout().stated(gpus.path());
    GpuPathSpec used = group.layout().statedOrEstimated(gpus.path());
    double factor = Math.pow(GPU_CEILING_FACTOR, -end.sign);
    Long read = used.readBitsPerSecond();
    if (stated.readBitsPerSecond() == null && read != null) {
      sets.add("gpus.read_rate=" + Math.round(read * factor / 1e9) + "Gbps");
    }
    Long write = used.writeBitsPerSecond();
    if (stated.writeBitsPerSecond() == null && write != null) {
      sets.add("gpus.write_rate=" + Math.round(write * factor / 1e9) + "Gbps");
    }
  }

  private boolean isFitted(HostGroup group, String section, String key) {
    return trustsCalibrations && GivenKeys.isCalibrated(group, section, key);
  }

  /** Whether the adapter's profile describes a host of its own, unlike today's. */
  public static boolean hasOwnHost(Hardware hardware) {
    String builtIn = hardware.profile().builtIn();
    return builtIn == null || !HostValues.areDefaultIn(Profiles.named(builtIn));
  }
}
