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
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** The scenario of a test: hosts named {@code node}, on one switch unless a key says otherwise. */
final class JobScenario {
  static final String WORKLOAD = "nccl";
  static final String WORKLOAD_PATH = "workloads." + WORKLOAD;
  static final String GROUP = "node";
  private static final List<String> WORKLOAD_KEYS = List.of("collective", "qps", "qp");
  private static final List<String> TOP_KEYS = List.of("fabric", "hosts", "seed", "faults");

  private JobScenario() {}

  static ScenarioSource of(Setup setup, Nodes nodes, TestLine line, NcclEnvironment environment) {
    if (nodes.count() == null) {
      throw new BadInputException("--nodes is needed: how many hosts take part");
    }
    int gpus = requireNonNullElse(nodes.gpus(), line.gpusOfProcess());
    if (gpus % line.gpusOfProcess() != 0) {
      throw new BadInputException(
          "--gpus must be a multiple of -g times -t, the GPUs of one process");
    }
    Buffers.End buffers = setup.buffers().client();
    if (buffers.memory() != null || !buffers.equals(setup.buffers().server())) {
      throw new BadInputException(
          "all nodes are alike, with one --gpu-path and no --memory; NCCL_NET_GDR_LEVEL=LOC puts the buffers in host memory");
    }
    GpuPath path = path(setup);
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("name", TestLine.program(line.op));
    ObjectNode host = json.putObject("hosts").putObject(GROUP).put("count", nodes.count());
    String usual =
        switch (nodes.generation()) {
          case VOLTA -> "connectx-5";
          case AMPERE -> "connectx-6";
          case HOPPER -> "connectx-7";
        };
    host.put("adapter", requireNonNullElse(setup.statedAdapter(), usual));
    host.put("adapters_per_host", requireNonNullElse(nodes.nics(), gpus));
    host.putObject("gpus")
        .put("count", gpus)
        .put("path", Names.of(path))
        .put("nvlink_rate", nodes.nvlinkRate());
    setup.describeCalibrationAndSlot(host);
    describeFabric(json.putObject("fabric"), setup);
    ObjectNode workload =
        json.putObject("workloads")
            .putObject(WORKLOAD)
            .put("pattern", "collective")
            .put("from", GROUP);
    workload.putObject("qp").put("timeout", 20).put("max_rd_atomic", 1);
    workload
        .putObject("collective")
        .put("op", Names.of(line.op))
        .put("gpu", Names.of(nodes.generation()))
        .put("gpu_direct", environment.allowsGpuDirect(path));
    ScenarioSource source = new ScenarioSource(Input.of(json, "setup"), Path.of(""), WORKLOAD);
    for (Map.Entry<String, Input> key : environment.keys.entrySet()) {
      source = source.with(WORKLOAD_PATH + "." + key.getKey(), key.getValue());
    }
    return source.withAll(setup.assignments().stream().map(JobScenario::placed).toList());
  }

  static WorkloadSpec workloadOf(Scenario scenario) {
    return requireNonNull(scenario.spec().workloads().get(WORKLOAD));
  }

  static GpuPath path(Setup setup) {
    return requireNonNullElse(setup.buffers().client().gpuPath(), GpuPath.PIX);
  }

  /** Whether nothing is stated through which one rail or node could slow another. */
  static boolean isUniform(Setup setup, NcclEnvironment environment) {
    GpuPath path = path(setup);
    boolean avoidsCpu =
        (path == GpuPath.PIX || path == GpuPath.PXB) && environment.allowsGpuDirect(path);
    return avoidsCpu
        && setup.calibration() == null
        && setup.assignments().stream()
            .allMatch(
                each ->
                    each.matches("(qps|collective\\.(?!gpu_direct)[\\w.]+|gpus\\.nvlink_rate)=.*"));
  }

  private static void describeFabric(ObjectNode fabric, Setup setup) {
    setup.describeLink(fabric);
    if (requireNonNullElse(setup.hops(), 1) != 1) {
      throw new BadInputException(
          "--hops: the nodes hang on one switch; for another fabric give keys, as in --set fabric.topology=rail");
    }
    fabric.put("topology", "star");
  }

  private static String placed(String assignment) {
    String first = assignment.split("[.=]", 2)[0].strip();
    if (first.equals("workloads")) {
      throw new BadInputException(
          "--set: give the workload's keys without its name; they start with "
              + String.join(", ", WORKLOAD_KEYS));
    }
    return (WORKLOAD_KEYS.contains(first)
            ? WORKLOAD_PATH + "."
            : TOP_KEYS.contains(first) ? "" : "hosts." + GROUP + ".")
        + assignment;
  }
}
