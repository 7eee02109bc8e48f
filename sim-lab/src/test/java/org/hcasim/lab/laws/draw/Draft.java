package org.hcasim.lab.laws.draw;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A scenario being drawn, and what earlier topics chose that later ones must fit. */
final class Draft {
  final long seed;
  final Dice dice;
  final Conditions conditions;
  final Keys top;

  /** The files that the scenario names, and their text. */
  final Map<String, String> files = new TreeMap<>();

  final List<Platform> platforms = new ArrayList<>();
  String layer;
  int gbps;
  int mtuBytes;

  /** Links, as a fault names them. */
  final List<String> links = new ArrayList<>();

  /** About the least time that the longest workload can take. */
  double lengthNs;

  Draft(long seed, Dice dice, Conditions conditions) {
    this.seed = seed;
    this.dice = dice;
    this.conditions = conditions;
    this.top = new Keys(JsonNodeFactory.instance.objectNode(), dice);
  }

  boolean allHave(String ability) {
    return platforms.stream().allMatch(platform -> platform.has(ability));
  }

  boolean usesAtomics() {
    String text = top.json.path("workloads") + " " + files;
    return text.contains("fetch_add") || text.contains("compare_swap");
  }

  boolean isHarsh() {
    return conditions == Conditions.HARSH;
  }

  boolean isSteady() {
    return conditions == Conditions.STEADY;
  }

  int hosts(String group) {
    return top.number("hosts." + group + ".count", 1);
  }

  int portsOfHost(String group) {
    return top.number("hosts." + group + ".adapters_per_host", 1)
        * top.number("hosts." + group + ".ports_per_adapter", 1);
  }

  /** A time of about {@code ns}, as a key takes it. */
  static String time(double ns) {
    return Math.max(1, Math.round(ns)) + "ns";
  }
}
