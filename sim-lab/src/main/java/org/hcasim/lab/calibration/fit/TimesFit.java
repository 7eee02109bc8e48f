package org.hcasim.lab.calibration.fit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Params;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.lab.calibration.CalibrationJson;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.spread.DelaySplit;
import org.hcasim.lab.spread.HostSpread;
import org.hcasim.lab.spread.Machines;

/**
 * Fits one machine's times, each a {@link MachineParameter}, to its measured runs. The parameters
 * are considered in order. One is fitted only if it changes the predictions by more than the
 * measurement noise, in a way that the parameters before it cannot.
 */
final class TimesFit {
  /** Larger messages say little about any parameter, and cost the most to simulate. */
  private static final int MAX_FITTED_BYTES = 64 << 10;

  private static final int MAX_FITTED_RATES = 6;

  final Hardware hardware;
  private final String fabricOptions;
  private final List<MeasuredRun> runs;
  private final Map<MachineParameter, Double> valuesNs = new EnumMap<>(MachineParameter.class);

  private final Map<Map<MachineParameter, Double>, double[]> knownResiduals = new HashMap<>();

  private final DelaySplit split;

  /** Whether the slot's latency follows the path delay, because the runs show only their sum. */
  private boolean sharesDelay;

  private boolean shared;

  TimesFit(List<MeasuredRun> measured) {
    this(measured, Machines.published());
  }

  /** {@code known} shows how machines divide a delay between the slot and the path. */
  TimesFit(List<MeasuredRun> measured, Machines known) {
    split = known.ofToday().delaySplit();
    List<Hardware> all = measured.stream().map(run -> run.test().hardware()).toList();
    List<String> adapters = all.stream().map(h -> h.profile().name()).distinct().toList();
    if (adapters.size() > 1) {
      throw new BadInputException(
          "a calibration is of one machine, but these runs are on "
              + String.join(" and ", adapters));
    }
    hardware = all.get(0);
    fabricOptions = measured.get(0).test().setup().fabricOptions();
    runs = measured.stream().map(TimesFit::withFittedPoints).toList();
  }

  /** The value of each parameter that the runs determine. */
  Map<MachineParameter, Double> fit() {
    List<MachineParameter> open = new ArrayList<>(List.of(MachineParameter.values()));
    OptionalDouble postNs = runs.stream().flatMapToDouble(TimesFit::nsPerSmallMessage).min();
    open.removeIf(this::isSetByUser);
    if (postNs.isPresent() && open.contains(MachineParameter.POST_COST)) {
      double guessNs = postNs.getAsDouble();
      valuesNs.put(
          MachineParameter.POST_COST, MachineParameter.POST_COST.around(guessNs).clamp(guessNs));
    } else {
      open.remove(MachineParameter.POST_COST);
    }
    if (runs.stream().noneMatch(run -> run.command().has(Flag.EVENTS))) {
      open.remove(MachineParameter.WAKEUP);
    }
    // If a parameter stops at its lower bound, fit again without it, so that a later parameter with
    // the same effect is fitted.
    boolean atBound = true;
    while (atBound && !open.isEmpty()) {
      atBound = false;
      List<MachineParameter> moved = determined(open);
      sharesDelay =
          moved.contains(MachineParameter.PATH_DELAY)
              && open.contains(MachineParameter.BUS_LATENCY)
              && !moved.contains(MachineParameter.BUS_LATENCY)
              && !HostSpread.hasOwnHost(hardware);
      double[] fitted = moved.isEmpty() ? new double[0] : fitOf(moved).search(startOf(moved));
      for (int k = 0; k < fitted.length; k++) {
        valuesNs.put(moved.get(k), fitted[k]);
        if (fitted[k] <= moved.get(k).around(fitted[k]).min()) {
          atBound |= open.remove(moved.get(k));
        }
      }
      valuesNs.putAll(withSharedDelay(valuesNs));
      shared = sharesDelay || (shared && !moved.contains(MachineParameter.BUS_LATENCY));
      sharesDelay = false;
    }
    return valuesNs;
  }

  /** After {@link #fit}: what the runs or the user gave, without a mere share of the delay. */
  Set<MachineParameter> determined() {
    Set<MachineParameter> known = EnumSet.allOf(MachineParameter.class);
    known.removeIf(each -> !isSetByUser(each) && !valuesNs.containsKey(each));
    if (shared) {
      known.remove(MachineParameter.BUS_LATENCY);
    }
    return known;
  }

  private Map<MachineParameter, Double> withSharedDelay(Map<MachineParameter, Double> values) {
    Map<MachineParameter, Double> all = new EnumMap<>(values);
    Double pathNs = values.get(MachineParameter.PATH_DELAY);
    if (sharesDelay && pathNs != null) {
      all.put(MachineParameter.BUS_LATENCY, split.pcieNs(pathNs));
    }
    return all;
  }

  /** The calibration that the runs already had, if any, with these values replaced. */
  Calibration calibration(Map<MachineParameter, Double> values) {
    Setup setup = runs.get(0).setup();
    ObjectNode json =
        setup.calibration() == null
            ? CalibrationJson.empty()
            : Params.keysToJson(setup.calibration());
    json.put("profile", hardware.profile().name()).remove("fit");
    json.put("setup", fabricOptions);
    json.putArray("notes");
    if (setup.slot() != null) {
      json.withObjectProperty("pcie")
          .put("gen", setup.slot().generation())
          .put("lanes", setup.slot().lanes());
    }
    values.forEach(
        (parameter, ns) ->
            json.withObjectProperty(parameter.section)
                .put(parameter.key, CalibrationJson.nanoseconds(ns)));
    return CalibrationJson.bind(json);
  }

  private List<MachineParameter> determined(List<MachineParameter> open) {
    double[] start = startOf(open);
    RealMatrix effects = fitOf(open).effects(start, residuals(open, start));
    List<MachineParameter> chosen = new ArrayList<>();
    List<RealVector> explained = new ArrayList<>();
    for (int k = 0; k < open.size(); k++) {
      RealVector own = effects.getColumnVector(k);
      for (RealVector direction : explained) {
        own = own.subtract(own.projection(direction));
      }
      if (own.getNorm() >= RobustFit.NOISE) {
        chosen.add(open.get(k));
        explained.add(own);
      }
    }
    return chosen;
  }

  private RobustFit fitOf(List<MachineParameter> parameters) {
    return new RobustFit(
        values -> residuals(parameters, values),
        parameters.stream()
            .map(parameter -> parameter.around(nsOf(parameter)))
            .toArray(RobustFit.Range[]::new));
  }

  private double[] residuals(List<MachineParameter> parameters, double[] values) {
    Map<MachineParameter, Double> tried = new EnumMap<>(valuesNs);
    for (int k = 0; k < values.length; k++) {
      tried.put(parameters.get(k), values[k]);
    }
    tried.putAll(withSharedDelay(tried));
    tried.entrySet().removeIf(value -> value.getValue() == value.getKey().nsIn(hardware));
    return knownResiduals.computeIfAbsent(tried, this::residuals);
  }

  private double[] residuals(Map<MachineParameter, Double> tried) {
    return Prediction.logRatios(runs, calibration(tried));
  }

  private double[] startOf(List<MachineParameter> parameters) {
    return parameters.stream().mapToDouble(this::nsOf).toArray();
  }

  private double nsOf(MachineParameter parameter) {
    return valuesNs.getOrDefault(parameter, parameter.nsIn(hardware));
  }

  private boolean isSetByUser(MachineParameter parameter) {
    return runs.get(0).states(parameter.section, parameter.key);
  }

  private static MeasuredRun withFittedPoints(MeasuredRun run) {
    // A larger message's latency holds the slow start, which would bend the slot's latency.
    int most = run.isLatency() ? StartupFit.MIN_BYTES - 1 : MAX_FITTED_BYTES;
    int limit = Math.max(most, run.smallest().sizeBytes());
    List<MeasuredPoint> points = run.withSizes(bytes -> bytes <= limit).points();
    // Rates at neighbouring sizes add little information, and each costs thousands of messages.
    int stride = run.isLatency() ? 1 : (points.size() + MAX_FITTED_RATES - 1) / MAX_FITTED_RATES;
    return run.with(
        Lists.partition(points, stride).stream().map(part -> part.get(part.size() - 1)).toList());
  }

  private static DoubleStream nsPerSmallMessage(MeasuredRun run) {
    return run.withCpuBoundPoints().points().stream()
        .mapToDouble(point -> run.directions() * point.sizeBytes() * Byte.SIZE / point.value());
  }
}
