package org.hcasim.lab.spread;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.annotations.VisibleForTesting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.TextInput;

/**
 * What was fitted to each published machine. The profiles' fitted numbers are medians over these,
 * and no machine's fit sees another's runs, so {@link #without} leaves a source out of everything.
 */
public record Machines(List<Machine> all) {
  private static final String FILE = "machines.json";

  /** Of a normal distribution. */
  private static final double DEVIATIONS_PER_MEDIAN_DISTANCE = 1.4826;

  /**
   * One source's machine with one adapter.
   *
   * @param ownHost whether its profile describes a host of its own, unlike today's
   * @param traits those that its runs determine
   */
  public record Machine(String source, String adapter, boolean ownHost, Map<Trait, Double> traits) {
    double traitOrStart(Trait trait) {
      return traits.getOrDefault(trait, trait.start);
    }

    double delayNs() {
      return traitOrStart(Trait.PATH_DELAY_NS) + traitOrStart(Trait.PCIE_LATENCY_NS);
    }
  }

  public static Machines published() {
    List<Machine> all = new ArrayList<>();
    String text = TextInput.bundled(Machines.class, FILE);
    for (JsonNode machine : JsonReader.read(text, FILE).toJson().required("machines")) {
      Map<Trait, Double> traits = new EnumMap<>(Trait.class);
      for (Trait trait : Trait.values()) {
        if (machine.has(Names.of(trait))) {
          traits.put(trait, machine.required(Names.of(trait)).asDouble());
        }
      }
      all.add(
          new Machine(
              machine.required("source").asText(),
              machine.required("adapter").asText(),
              machine.path("own_host").asBoolean(),
              traits));
    }
    return new Machines(all);
  }

  /** The content of the bundled file, which the fit of the profiles writes. */
  @VisibleForTesting
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1);
    ArrayNode list = json.putArray("machines");
    for (Machine machine : all) {
      ObjectNode entry =
          list.addObject().put("source", machine.source()).put("adapter", machine.adapter());
      if (machine.ownHost()) {
        entry.put("own_host", true);
      }
      machine.traits().forEach((trait, value) -> entry.put(Names.of(trait), value));
    }
    return json;
  }

  public Machines without(String source) {
    return those(machine -> !machine.source().equals(source));
  }

  /** Those whose adapters get the default host. */
  public Machines ofToday() {
    return those(machine -> !machine.ownHost());
  }

  public Machines withAdapter(String adapter) {
    return those(machine -> machine.adapter().equals(adapter));
  }

  private Machines those(Predicate<Machine> kept) {
    return new Machines(all.stream().filter(kept).toList());
  }

  public boolean shows(Trait trait) {
    return values(trait).length > 0;
  }

  public double median(Trait trait) {
    return percentile(trait, 50);
  }

  /** For a loss that other faults of a machine can only add to. */
  public double lowerMedian(Trait trait) {
    double[] sorted = values(trait);
    return sorted.length == 0 ? trait.start : sorted[(sorted.length - 1) / 2];
  }

  double percentile(Trait trait, double percent) {
    if (!shows(trait)) {
      return trait.start;
    }
    return trait.variesByFactors()
        ? Math.exp(
            StatUtils.percentile(Arrays.stream(values(trait)).map(Math::log).toArray(), percent))
        : StatUtils.percentile(values(trait), percent);
  }

  /**
   * From the least to the greatest value that is no outlier by Hampel's rule: within three standard
   * deviations of the median, as the median distance from it estimates them.
   */
  Interval withoutOutliers(Trait trait) {
    double median = median(trait);
    double[] values = values(trait);
    double[] distances = Arrays.stream(values).map(value -> Math.abs(value - median)).toArray();
    double limit = 3 * DEVIATIONS_PER_MEDIAN_DISTANCE * StatUtils.percentile(distances, 50);
    return Interval.around(
        Arrays.stream(values).filter(value -> Math.abs(value - median) <= limit).toArray());
  }

  private double[] values(Trait trait) {
    return all.stream()
        .filter(machine -> machine.traits().containsKey(trait))
        .mapToDouble(machine -> valueOf(machine, trait))
        .sorted()
        .toArray();
  }

  /**
   * A machine whose runs do not show its slot's latency was fitted with the starting value. Its
   * start-up time is counted again, in the round trips of a machine with a delay like its own.
   */
  private double valueOf(Machine machine, Trait trait) {
    double value = machine.traitOrStart(trait);
    if (trait != Trait.STARTUP_ROUND_TRIPS || machine.traits().containsKey(Trait.PCIE_LATENCY_NS)) {
      return value;
    }
    double pcieNs = delaySplit().pcieOfDelayNs(machine.delayNs());
    return value * Trait.PCIE_LATENCY_NS.start / pcieNs;
  }

  /**
   * A percentile of how far a slot's latency is from {@link #delaySplit}, as a share of the delay.
   */
  double splitMiss(double percent) {
    DelaySplit split = delaySplit();
    double[] misses =
        all.stream()
            .filter(machine -> machine.traits().containsKey(Trait.PCIE_LATENCY_NS))
            .mapToDouble(
                machine -> {
                  double pcieNs = machine.traitOrStart(Trait.PCIE_LATENCY_NS);
                  return Math.abs(pcieNs - split.pcieOfDelayNs(machine.delayNs()))
                      / machine.delayNs();
                })
            .toArray();
    return StatUtils.percentile(misses, percent);
  }

  /** How the machines whose runs tell the slot's latency from the path's divide their delay. */
  public DelaySplit delaySplit() {
    SimpleRegression line = new SimpleRegression();
    for (Machine machine : all) {
      if (machine.traits().containsKey(Trait.PCIE_LATENCY_NS)) {
        line.addData(
            Math.log(machine.delayNs()), Math.log(machine.traitOrStart(Trait.PCIE_LATENCY_NS)));
      }
    }
    return line.getN() < 2
        ? new DelaySplit(median(Trait.PCIE_LATENCY_NS), 0, 0)
        : new DelaySplit(Math.exp(line.getIntercept()), line.getSlope(), delayNs(100));
  }

  /**
   * A percentile of the slot's latency plus the path delay. That sum is what one small message's
   * latency shows, so every machine with a latency run counts.
   */
  public double delayNs(double percent) {
    double[] sums =
        all.stream()
            .filter(machine -> machine.traits().containsKey(Trait.PATH_DELAY_NS))
            .mapToDouble(Machine::delayNs)
            .toArray();
    return sums.length == 0 ? Trait.PCIE_LATENCY_NS.start : StatUtils.percentile(sums, percent);
  }
}
