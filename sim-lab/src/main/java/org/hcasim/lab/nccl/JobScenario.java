package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** The scenario of a test: its cluster's keys, over the defaults and under the options. */
record JobScenario(
    TestCluster cluster, Setup setup, Nodes nodes, TestLine line, NcclEnvironment environment) {
  static final String WORKLOAD = "nccl";
  static final String WORKLOAD_PATH = "workloads." + WORKLOAD;
  private static final List<String> WORKLOAD_KEYS = List.of("collective", "qps", "qp");
  private static final List<String> TOP_KEYS = List.of("fabric", "hosts", "seed", "faults");

  ScenarioSource source() {
    checkOptions();
    ObjectNode job = object().put("name", TestLine.program(line.op));
    ObjectNode link = object();
    setup.describeLink(link.putObject("fabric"));
    describeWorkload(job.putObject("workloads").putObject(WORKLOAD));
    Input given =
        setup.calibration() == null
            ? cluster.group()
            : cluster.group().without(List.of("calibration"));
    Input keys =
        input(job)
            .overlaidWith(cluster.keys())
            .with(
                List.of("hosts", cluster.hosts().group()),
                input(defaultHost()).overlaidWith(given).overlaidWith(input(statedHost())));
    ScenarioSource source =
        new ScenarioSource(
            keys.with(
                List.of("fabric"), keys.objectAt("fabric").overlaidWith(input(link).get("fabric"))),
            Path.of(""),
            WORKLOAD);
    for (Map.Entry<String, Input> key : environment.keys.entrySet()) {
      source = source.with(WORKLOAD_PATH + "." + key.getKey(), key.getValue());
    }
    return source.withAll(assignments());
  }

  static WorkloadSpec workloadOf(Scenario scenario) {
    return requireNonNull(scenario.spec().workloads().get(WORKLOAD));
  }

  GpuPath path() {
    GpuPath stated = setup.buffers().client().gpuPath();
    Input given = cluster.group().objectAt("gpus").get("path");
    return stated != null
        ? stated
        : given == null ? GpuPath.PIX : Params.bind(GpuPath.class, given);
  }

  /** Whether nothing is stated through which one rail or node could slow another. */
  boolean isUniform() {
    String harmless =
        "(workloads\\.nccl\\.(qps|collective\\.(?!gpu_direct)[\\w.]+)|hosts\\.[^.]+\\.gpus\\.nvlink_rate)=.*";
    return !path().crossesCpu()
        && environment.allowsGpuDirect(path())
        && cluster.isUniform()
        && setup.calibration() == null
        && assignments().stream().allMatch(each -> each.matches(harmless));
  }

  private void checkOptions() {
    Buffers.End buffers = setup.buffers().client();
    if (buffers.memory() != null || !buffers.equals(setup.buffers().server())) {
      throw new BadInputException(
          "all nodes are alike, with one --gpu-path and no --memory; NCCL_NET_GDR_LEVEL=LOC puts the buffers in host memory");
    } else if (requireNonNullElse(setup.hops(), 1) != 1) {
      throw new BadInputException(
          "--hops: for a fabric of several switches give --scenario, or keys, as in --set fabric.topology=rail");
    } else if (gpus() % line.gpusOfProcess() != 0) {
      throw new BadInputException(
          "--gpus must be a multiple of -g times -t, the GPUs of one process; it is " + gpus());
    } else if (cluster.isCabled() && adapters() != given(cluster.group(), "adapters_per_host", 1)) {
      throw new BadInputException(
          "--nics: fabric.links says which adapters the scenario's hosts have; leave it out");
    }
  }

  private ObjectNode defaultHost() {
    String usual =
        switch (nodes.generation()) {
          case VOLTA -> "connectx-5";
          case AMPERE -> "connectx-6";
          case HOPPER -> "connectx-7";
        };
    ObjectNode host = object().put("adapter", requireNonNullElse(setup.statedAdapter(), usual));
    host.putObject("gpus").put("nvlink_rate", nodes.nvlinkRate());
    return host;
  }

  private ObjectNode statedHost() {
    ObjectNode host = object().put("count", groupSize()).put("adapters_per_host", adapters());
    if (setup.adapter() != null) {
      host.put("adapter", setup.adapter());
    }
    ObjectNode gpus = host.putObject("gpus").put("count", gpus()).put("path", Names.of(path()));
    if (nodes.gpu() != null) {
      gpus.put("nvlink_rate", nodes.nvlinkRate());
    }
    setup.describeCalibrationAndSlot(host);
    return host;
  }

  private void describeWorkload(ObjectNode workload) {
    workload.put("pattern", "collective").put("from", hosts().toString());
    workload.putObject("qp").put("timeout", 20).put("max_rd_atomic", 1);
    workload
        .putObject("collective")
        .put("op", Names.of(line.op))
        .put("gpu", Names.of(nodes.generation()))
        .put("gpu_direct", environment.allowsGpuDirect(path()));
  }

  /** A group grows to {@code --nodes}. It does not shrink, so that its hosts keep their cables. */
  private int groupSize() {
    if (nodes.count() == null && !cluster.isStated()) {
      throw new BadInputException("--nodes is needed: how many hosts take part");
    }
    int given = given(cluster.group(), "count", 1);
    int asked = requireNonNullElse(nodes.count(), given);
    if (asked > given && cluster.isCabled()) {
      throw new BadInputException(
          "--nodes is %s, but the scenario has cables for %s hosts of the group %s"
              .formatted(asked, given, cluster.hosts().group()));
    }
    return Math.max(given, asked);
  }

  private HostSelector hosts() {
    HostSelector hosts = cluster.hosts();
    int chosen = hosts.indices(Map.of(hosts.group(), groupSize())).size();
    int asked = requireNonNullElse(nodes.count(), chosen);
    if (asked != chosen && !hosts.spans().isEmpty()) {
      throw new BadInputException(
          "the test has %s nodes, but --hosts names %s".formatted(asked, chosen));
    }
    return asked == chosen
        ? hosts
        : new HostSelector(hosts.group(), List.of(new HostSelector.Span(0, asked - 1)));
  }

  /** As in a scenario, there is one for each adapter unless something says otherwise. */
  private int gpus() {
    int usual = Math.max(line.gpusOfProcess(), given(cluster.group(), "adapters_per_host", 1));
    return requireNonNullElse(
        nodes.gpus(), given(cluster.group().objectAt("gpus"), "count", usual));
  }

  /** A scenario that shows a host's cables or GPUs has also shown its adapters. */
  private int adapters() {
    int usual = cluster.isCabled() || cluster.group().get("gpus") != null ? 1 : gpus();
    return requireNonNullElse(nodes.nics(), given(cluster.group(), "adapters_per_host", usual));
  }

  private static int given(Input keys, String key, int otherwise) {
    Input value = keys.get(key);
    return value == null ? otherwise : value.amount(Unit.NONE).intValue();
  }

  private List<String> assignments() {
    return setup.assignments().stream().map(this::placed).toList();
  }

  private String placed(String assignment) {
    String key = assignment.strip().replaceFirst("^workloads\\.nccl\\.", "");
    String first = key.split("[.=\\[]", 2)[0].strip();
    if (WORKLOAD_KEYS.contains(first)) {
      return WORKLOAD_PATH + "." + key;
    } else if (assignment.strip().matches("(?s)workloads[.=].*")) {
      throw new BadInputException(
          "--set: the keys of "
              + WORKLOAD_PATH
              + " that can be set start with "
              + String.join(", ", WORKLOAD_KEYS));
    }
    return TOP_KEYS.contains(first) ? key : "hosts." + cluster.hosts().group() + "." + key;
  }

  /** Whether {@code --set} takes this path. */
  static boolean canSet(String path) {
    return !path.startsWith("workloads.")
        || WORKLOAD_KEYS.contains(path.substring(WORKLOAD_PATH.length() + 1).split("\\.", 2)[0]);
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  private static Input input(ObjectNode json) {
    return Input.of(json, "setup");
  }
}
