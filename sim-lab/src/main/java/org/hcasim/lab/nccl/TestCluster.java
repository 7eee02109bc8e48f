package org.hcasim.lab.nccl;

import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.jspecify.annotations.Nullable;

/**
 * The hosts and fabric on which a test runs, before the options change them.
 *
 * @param keys a scenario without workloads, which names no file by a relative path
 * @param hosts those that {@code --hosts} picks, or the whole of the group that takes part
 */
public record TestCluster(Input keys, HostSelector hosts) {
  /** All else about these is left to the options. */
  public static final TestCluster ONE_SWITCH =
      new TestCluster(
          JsonReader.argument(
              "{\"hosts\": {\"node\": {}}, \"fabric\": {\"topology\": \"star\"}}", "setup", ""),
          HostSelector.parse("node"));

  /** What the file has, if there is one. {@code hosts} is the value of {@code --hosts}. */
  public static TestCluster read(
      @Nullable Path file, @Nullable String hosts, Consumer<String> notices) {
    if (file == null && hosts != null) {
      throw new BadInputException("--hosts picks from the hosts of --scenario, which is not given");
    } else if (file == null) {
      return ONE_SWITCH;
    }
    ScenarioSource source = ScenarioSource.read(file);
    // The checks come here, so that an error names its place in the file.
    Scenario scenario =
        source.without("expect", "sweep").with("workloads", "{}").check(List.of("benchmark"));
    Input keys = source.input().only(List.of("hosts", "fabric", "faults", "seed"));
    for (HostGroup group : scenario.hosts().values()) {
      keys = withoutRelativePaths(keys, group, source.folder());
    }
    String first = scenario.hosts().keySet().iterator().next();
    if (hosts == null && scenario.hosts().size() > 1) {
      notices.accept(
          "--scenario: the nodes are of the first group, "
              + Names.quote(first)
              + "; --hosts picks others");
    }
    return new TestCluster(
        keys,
        hosts == null
            ? new HostSelector(first, List.of())
            : Input.of(TextNode.valueOf(hosts), "--hosts")
                .placing(() -> new HostChoice(scenario).named(hosts)));
  }

  private static Input withoutRelativePaths(Input keys, HostGroup group, Path folder) {
    Input adapter = group.spec().adapter();
    Input profile = adapter.isObject() ? adapter.get("profile") : adapter;
    List<String> steps = new ArrayList<>(List.of("hosts", group.name(), "calibration"));
    Input changed =
        group.calibration() == null
            ? keys
            : keys.with(steps, keys.replacedBy(Params.toJson(group.calibration())));
    if (profile == null || !Files.isRegularFile(profile.path(folder))) {
      return changed;
    }
    steps.set(2, "adapter");
    if (adapter.isObject()) {
      steps.add("profile");
    }
    String absolute = profile.path(folder).toAbsolutePath().normalize().toString();
    return changed.with(steps, profile.replacedBy(TextNode.valueOf(absolute)));
  }

  /** Whether a scenario describes the nodes. */
  boolean isStated() {
    return !equals(ONE_SWITCH);
  }

  /** The keys of the group that takes part. */
  Input group() {
    return keys.require("hosts").require(hosts.group());
  }

  /** Whether {@code fabric.links} fixes the number of hosts and of their ports. */
  boolean isCabled() {
    return keys.objectAt("fabric").get("links") != null;
  }

  /** Whether it has nothing through which one rail or node could slow another. */
  boolean isUniform() {
    Input fabric = keys.objectAt("fabric");
    Input topology = fabric.get("topology");
    return keys.get("faults") == null
        && (topology == null || topology.text().equals("star"))
        && hasOnly(fabric, "topology", "layer", "rate", "mtu")
        && hasOnly(group(), "count", "adapter", "adapters_per_host", "labels", "gpus", "pcie")
        && hasOnly(group().objectAt("gpus"), "count", "path", "nvlink_rate")
        && group().objectAt("pcie").get("upstream") == null;
  }

  private static boolean hasOnly(Input object, String... keys) {
    return object.without(List.of(keys)).members().isEmpty();
  }
}
