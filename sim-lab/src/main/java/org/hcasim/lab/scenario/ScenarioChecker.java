package org.hcasim.lab.scenario;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.config.AdapterDefaults;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.profile.PortSpec;
import org.hcasim.lab.result.Expectation;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.workload.Workloads;

/** Checks the parts of a scenario against each other, and fills in what one takes from another. */
final class ScenarioChecker {
  private static final CharMatcher NOT_IN_NAMES =
      CharMatcher.anyOf(".[]").or(CharMatcher.javaIsoControl());

  private final ScenarioSource source;
  private final Input input;
  private final ScenarioSpec spec;

  private ScenarioChecker(ScenarioSource source) {
    this.source = source;
    this.input = source.input();
    this.spec = Params.bind(ScenarioSpec.class, input.without(List.of("$schema")));
  }

  static Scenario check(ScenarioSource source, List<String> javaWorkloads) {
    if (Result.isResult(source.input())) {
      throw source.input().error("this is a result, not a scenario; its \"scenario\" field is one");
    }
    return source.input().placing(() -> new ScenarioChecker(source).scenario(javaWorkloads));
  }

  private Scenario scenario(List<String> javaWorkloads) {
    checkSizes();
    ImmutableMap<String, HostGroup> hosts = hosts();
    List<String> ports =
        hosts.values().stream().flatMap(group -> group.hostsOfPorts().stream()).toList();
    FabricConfig fabric = fabric(hosts.values(), ports);
    Workloads.checkSize(spec.workloads(), spec.groupSizes());
    checkHostFaults();
    checkPrograms();
    String name = spec.name() == null || spec.name().isEmpty() ? source.defaultName() : spec.name();
    return new Scenario(
        source, spec, name, hosts, ports, fabric, expectations(workloadNames(javaWorkloads)));
  }

  private void checkSizes() {
    BadKeyException.check(!spec.hosts().isEmpty(), "hosts", "name at least one group of hosts");
    ScenarioLimits.check(spec.hosts().size(), ScenarioLimits.MAX_HOST_GROUPS, "hosts", "groups");
    ScenarioLimits.check(
        spec.workloads().size(), ScenarioLimits.MAX_WORKLOADS, "workloads", "workloads");
    ScenarioLimits.check(spec.faults().size(), ScenarioLimits.MAX_FAULTS, "faults", "faults");
    long hostCount = 0;
    long portCount = 0;
    for (HostGroupSpec group : spec.hosts().values()) {
      hostCount += group.count();
      portCount += (long) group.count() * group.adaptersPerHost() * group.portsPerAdapter();
    }
    ScenarioLimits.check(hostCount, ScenarioLimits.MAX_HOSTS, "hosts", "hosts");
    ScenarioLimits.check(portCount, ScenarioLimits.MAX_PORTS, "hosts", "ports");
    input.require("hosts").members().forEach(ScenarioChecker::checkName);
    input.require("workloads").members().forEach(ScenarioChecker::checkName);
  }

  private static void checkName(String name, Input named) {
    if (name.isEmpty()
        || name.length() > ScenarioLimits.MAX_NAME_LENGTH
        || NOT_IN_NAMES.matchesAnyOf(name)) {
      throw named.error(
          "a name has 1 to "
              + ScenarioLimits.MAX_NAME_LENGTH
              + " characters, and no dot, bracket or control character, since paths are made of names");
    }
  }

  private ImmutableMap<String, HostGroup> hosts() {
    ImmutableMap.Builder<String, HostGroup> groups = ImmutableMap.builder();
    spec.hosts()
        .forEach(
            (name, group) ->
                groups.put(
                    name,
                    input
                        .at("hosts." + name)
                        .placing(() -> HostGroup.resolve(name, group, source.folder()))));
    return groups.buildOrThrow();
  }

  /** By default the fabric is the best that every adapter can do. */
  private FabricConfig fabric(Collection<HostGroup> groups, List<String> ports) {
    Layer asked = spec.fabric().layer();
    List<Layer> layers = new ArrayList<>(asked == null ? List.of(Layer.values()) : List.of(asked));

    int mtuBytes = Integer.MAX_VALUE;
    for (HostGroup group : groups) {
      PortSpec port = group.hardware().port();
      layers.retainAll(port.layers());
      if (layers.isEmpty()) {
        String has =
            group.hardware().profile().name() + " has only " + Names.of(port.layers().get(0));
        throw asked == null
            ? new BadKeyException(
                "hosts." + group.name() + ".adapter",
                has + ", which an earlier group's adapter lacks")
            : new BadKeyException(
                "fabric.layer", has + "; change this key, or hosts." + group.name() + ".adapter");
      }

      mtuBytes = Math.min(mtuBytes, port.mtuBytes());
    }
    long rate =
        groups.stream()
            .mapToLong(group -> group.hardware().port().bitsPerSecondOn(layers.get(0)))
            .min()
            .orElseThrow();
    AdapterDefaults defaults = new AdapterDefaults(layers.get(0), rate, mtuBytes);
    return input
        .at("fabric")
        .placing(() -> FabricConfig.resolve(spec.fabric(), defaults, ports.size()));
  }

  private void checkPrograms() {
    spec.workloads()
        .forEach(
            (name, workload) -> {
              if (workload.programs() != null) {
                ProgramCheck.check(
                    input.require("workloads").require(name), source.allowsPrograms());
              }
            });
  }

  private void checkHostFaults() {
    for (int i = 0; i < spec.faults().size(); i++) {
      if (spec.faults().get(i).event() instanceof HostFault fault) {
        input.at("faults[" + i + "].host").placing(() -> fault.hosts().indices(spec.groupSizes()));
      }
    }
  }

  private List<String> workloadNames(List<String> javaWorkloads) {
    List<String> names = new ArrayList<>(spec.workloads().keySet());
    for (String name : javaWorkloads) {
      checkName(name, input.at("workloads"));
      BadKeyException.check(
          !names.contains(name), "workloads", "there is already a workload " + Names.quote(name));
      names.add(name);
    }
    return names;
  }

  private List<Expectation> expectations(List<String> workloads) {
    ResultSchema schema = ResultSchema.of(workloads, spec.hosts().keySet());
    List<Expectation> expectations = new ArrayList<>();
    if (spec.expect() != null) {
      spec.expect()
          .forEach((path, written) -> expectations.add(Expectation.read(schema, path, written)));
    }
    return List.copyOf(expectations);
  }
}
