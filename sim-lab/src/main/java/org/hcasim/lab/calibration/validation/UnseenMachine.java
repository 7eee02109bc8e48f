package org.hcasim.lab.calibration.validation;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.ToDoubleFunction;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.hca.profile.HostValues;
import org.hcasim.lab.calibration.CalibrationJson;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.spread.Machines;
import org.hcasim.lab.spread.Trait;

/** Replaces every fitted number of a run's setup, so that none comes from the run itself. */
final class UnseenMachine {
  private static final long EDR = 100_000_000_000L;

  private UnseenMachine() {}

  /** The run on the median of these machines. */
  static MeasuredRun medianOf(Machines machines, MeasuredRun run) {
    Hardware hardware = run.test().hardware();
    Machines peers =
        hasOwnHost(hardware) ? machines.withAdapter(hardware.profile().name()) : machines.ofToday();
    double delayNs = peers.delayNs(50);
    double pathNs = peers.delaySplit().pathNs(delayNs);
    return with(
        run,
        trait ->
            switch (trait) {
              case PATH_DELAY_NS -> pathNs;
              case PCIE_LATENCY_NS -> delayNs - pathNs;
              case EDR_LINK_OVERHEAD ->
                  machines.lowerMedian(machines.shows(trait) ? trait : Trait.LINK_OVERHEAD);
              case LINK_OVERHEAD -> machines.lowerMedian(trait);
              default -> peers.median(trait);
            });
  }

  /** The run with these traits. They go in a calibration, so that a later fit can change them. */
  static MeasuredRun with(MeasuredRun run, ToDoubleFunction<Trait> traits) {
    Perftest test = run.test();
    Hardware hardware = test.hardware();
    ObjectNode json = CalibrationJson.empty();
    ObjectNode cpu = json.putObject("cpu").put("wakeup", ns(traits, Trait.WAKEUP_NS));
    cpu.put("page_fault", ns(traits, Trait.PAGE_FAULT_NS));
    if (!hasOwnHost(hardware)) {
      json.putObject("pcie").put("latency", ns(traits, Trait.PCIE_LATENCY_NS));
      cpu.put("post_cost", ns(traits, Trait.POST_COST_NS));
    }
    ObjectNode adapter =
        json.putObject("adapter").put("path_delay", ns(traits, Trait.PATH_DELAY_NS));
    adapter.setAll(adapterValues(hardware, traits));
    MeasuredRun placed = run.calibrated(CalibrationJson.bind(json));
    if (!isOnInfiniBand(test)) {
      return placed;
    }
    String overhead = "fabric.link_overhead=" + traits.applyAsDouble(overheadTrait(hardware));
    return placed.on(Setup.UNSTATED.setting(overhead));
  }

  /** The fitted keys of the adapter's own. Only adapters with a start-up term have runs for any. */
  static ObjectNode adapterValues(Hardware hardware, ToDoubleFunction<Trait> traits) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    if (hardware.adapter().startupBytes() > 0) {
      double scatterNs = traits.applyAsDouble(Trait.SCATTER_LATENCY_NS);
      double speed = (double) hardware.port().nominalBitsPerSecond() / EDR;
      double trips = traits.applyAsDouble(Trait.STARTUP_ROUND_TRIPS) / Math.max(1, speed);
      json.put("scatter_latency", Math.round(scatterNs * hardware.adapter().clockHz() / 1e9));
      json.put("startup_round_trips", Math.round(100 * trips) / 100.0);
      json.put("startup_bytes", Math.round(traits.applyAsDouble(Trait.STARTUP_KIB)) + "KiB");
    }
    return json;
  }

  static Trait overheadTrait(Hardware hardware) {
    return hardware.port().nominalBitsPerSecond() == EDR
        ? Trait.EDR_LINK_OVERHEAD
        : Trait.LINK_OVERHEAD;
  }

  static boolean isOnInfiniBand(Perftest test) {
    return test.scenario.fabric().layer() == Layer.IB;
  }

  static boolean hasOwnHost(Hardware hardware) {
    return !HostValues.areDefaultIn(hardware.profile());
  }

  private static String ns(ToDoubleFunction<Trait> traits, Trait trait) {
    return CalibrationJson.nanoseconds(traits.applyAsDouble(trait));
  }
}
