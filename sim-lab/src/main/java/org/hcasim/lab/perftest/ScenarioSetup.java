package org.hcasim.lab.perftest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.ScenarioSource;
import org.jspecify.annotations.Nullable;

/** The machine and the link that a scenario describes, as the setup of a benchmark. */
public final class ScenarioSetup {
  /** What a benchmark's own options and flags say, and so is not taken from a host group. */
  private static final List<String> LEFT_TO_THE_BENCHMARK =
      List.of("count", "adapters_per_host", "ports_per_adapter", "labels");

  private static final List<String> READ_APART = List.of("adapter", "calibration", "pcie", "gpus");

  /** The keys of a fabric that describe one cable. */
  private static final List<String> OF_A_CABLE =
      List.of("mtu", "ethernet_mtu", "extra_header", "link_overhead", "link_delay");

  private final ScenarioSource scenario;
  private final Input host;
  private final Input fabric;
  private final Layer layer;

  /** Reads the first host group. A notice names whatever of the hosts and the fabric is left. */
  public ScenarioSetup(Path file, Consumer<String> notices) {
    scenario = ScenarioSource.read(file);
    Input hosts = scenario.input().require("hosts");
    if (hosts.members().isEmpty()) {
      throw hosts.expected("at least one group of hosts");
    }
    String group = hosts.members().keySet().iterator().next();
    host = hosts.require(group);
    fabric = scenario.input().objectAt("fabric");
    // The checks come here, so that an error names its place in the file.
    layer =
        scenario
            .without("faults", "expect", "sweep")
            .with("hosts.*.calibration", "null")
            .with("workloads", "{}")
            .check(List.of("benchmark"))
            .fabric()
            .layer();
    if (hosts.members().size() > 1) {
      notices.accept("--scenario: every host is one of the first group, " + Names.quote(group));
    }
    Input unused = fabric.without(OF_A_CABLE).without(List.of("layer", "rate"));
    if (!unused.members().isEmpty()) {
      notices.accept(
          "--scenario: only the hosts' link is taken from the fabric, and not its "
              + String.join(", ", unused.members().keySet()));
    }
  }

  /** The calibration that the host group has, if any. */
  public @Nullable Calibration calibration() {
    Input named = host.get("calibration");
    return named == null ? null : Calibration.read(named, scenario.folder());
  }

  /** {@code stated}, with whatever it leaves open taken from the scenario, but no calibration. */
  public Setup under(Setup stated) {
    List<String> assignments = new ArrayList<>();
    Input adapter = host.require("adapter");
    if (adapter.isObject() && stated.adapter() == null) {
      assign("adapter.", adapter.without(List.of("profile")), assignments);
    }
    Setup.Slot slot = slot();
    Input pcie = host.objectAt("pcie");
    if (slot != null || stated.slot() != null) {
      pcie = pcie.without(List.of("gen", "lanes"));
    }
    assign("pcie.", pcie, assignments);
    // It is the default, and stating it would overrule perftest's --disable_pcie_relaxed.
    assignments.remove("pcie.relaxed_ordering=true");
    assign("gpus.", host.objectAt("gpus").without(List.of("count", "path")), assignments);
    assign("", host.without(READ_APART).without(LEFT_TO_THE_BENCHMARK), assignments);
    assign("fabric.", fabric.only(OF_A_CABLE), assignments);
    Input path = host.objectAt("gpus").get("path");
    Buffers.End end = new Buffers.End(null, path == null ? null : Params.bind(GpuPath.class, path));
    return stated.over(
        new Setup(profile(adapter), link(), slot, null, null, assignments, new Buffers(end, end)));
  }

  private String profile(Input adapter) {
    Input name = adapter.isObject() ? adapter.require("profile") : adapter;
    Path file = name.path(scenario.folder());
    return Files.isRegularFile(file) ? file.toString() : name.text();
  }

  private Setup.@Nullable Slot slot() {
    Input generation = host.objectAt("pcie").get("gen");
    Input lanes = host.objectAt("pcie").get("lanes");
    return generation == null || lanes == null
        ? null
        : new Setup.Slot(
            generation.amount(Unit.NONE).intValue(), lanes.amount(Unit.NONE).intValue());
  }

  private Setup.Link link() {
    Input rate = fabric.get("rate");
    return new Setup.Link(layer, rate == null ? null : rate.amount(Unit.RATE).longValue());
  }

  private static void assign(String prefix, Input keys, List<String> assignments) {
    keys.members()
        .forEach(
            (key, value) -> assignments.add(prefix + key + "=" + JsonText.compact(value.toJson())));
  }
}
