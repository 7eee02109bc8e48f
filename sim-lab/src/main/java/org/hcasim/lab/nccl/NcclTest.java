package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.HostLabels;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.run.CeilingReview;
import org.hcasim.lab.run.HostReview;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.run.ScenarioReview;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.workload.collective.CollectiveFindings;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.collective.nccl.Communicator;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Sizes;

/** One nccl-tests command line on one cluster. */
public final class NcclTest {
  final TestLine line;
  final Nodes nodes;
  final NcclEnvironment environment;
  final Scenario scenario;
  final Communicator job;
  final Layer layer;
  final HostLabels labels;
  private final HostGroup group;
  private final Stopwatch stopwatch;
  private final List<String> notices = new ArrayList<>();

  /** With {@code exact}, every packet of every iteration is simulated. */
  public NcclTest(TestCluster cluster, Setup setup, Nodes nodes, TestLine line, boolean exact) {
    this.line = line;
    this.nodes = nodes;
    this.environment =
        new NcclEnvironment(
            Stream.concat(line.variables.stream(), nodes.variables().stream()).toList(), line.op);
    JobScenario keys = new JobScenario(cluster, setup, nodes, line, environment);
    ScenarioSource source = keys.source();
    Scenario stated = source.check();
    List<Host> hosts =
        Runner.cluster(stated, null).hosts(requireNonNull(JobScenario.workloadOf(stated).from()));
    Communicator usual = communicator(stated, hosts);
    int channels =
        Math.min(environment.mostChannels, Math.max(environment.leastChannels, usual.channels()));
    if (channels != usual.channels()) {
      source =
          source.with(
              JobScenario.WORKLOAD_PATH + ".collective.channels", Integer.toString(channels));
    }
    if (line.grouped() > 1) {
      source =
          source.with(
              JobScenario.WORKLOAD_PATH + ".collective.costs.launch",
              Unit.TIME.format(usual.spec().costs().launchPs() / line.grouped()));
    }
    this.scenario = source.check();
    this.job = communicator(scenario, hosts);
    this.layer = Site.allOf(hosts.get(0)).get(0).port().layer();
    this.stopwatch = new Stopwatch(scenario, line, exact, keys.isUniform());
    this.group = requireNonNull(scenario.hosts().get(cluster.hosts().group()));
    this.labels = new HostLabels(scenario.toJson());
    if (job.spec().op() != line.op) {
      throw new BadInputException(
          "--set: collective.op cannot be changed, since the test's name gives the operation");
    }
    notices.addAll(line.notices);
    notices.addAll(environment.notices);
    ScenarioReview.of(scenario, 0).forEach(finding -> notices.add(finding.text()));
    // A key that the largest size does not read is read by none.
    new CollectiveFindings(
            JobScenario.WORKLOAD_PATH,
            chunking(TestLine.MAX_BYTES),
            JobScenario.workloadOf(scenario).qps(),
            layer)
        .list(0)
        .forEach(finding -> notices.add(finding.text()));
    if (!environment.allowsGpuDirect(keys.path())) {
      notices.add(
          "the GPUs are further from their adapters than NCCL_NET_GDR_LEVEL allows (by default PXB), so the buffers lie in host memory");
    } else if (keys.path().crossesCpu() && job.spec().gpuDirect()) {
      HostReview.of(group, MemoryKind.GPU).forEach(finding -> notices.add(finding.text()));
    }
    if (job.spec().warmupIterations() > 0) {
      notices.add("collective.warmup_iterations has no effect; -w sets the warm-up");
    }
  }

  public List<String> notices() {
    return notices;
  }

  /** Warnings about these rows, to print after the table. */
  public List<String> notices(List<Timing> rows) {
    List<Verdict> verdicts = rows.stream().map(Timing::verdict).filter(Objects::nonNull).toList();
    List<String> after = new ArrayList<>();
    CeilingReview.of(group, scenario.fabric(), verdicts).ifPresent(each -> after.add(each.text()));
    if (!scenario.spec().faults().isEmpty()
        && rows.stream().anyMatch(row -> !row.shortcuts().isEmpty())) {
      after.add(
          "the times of faults count from the start of each size, and a size that was not simulated in full may have missed one; --exact simulates all of it");
    }
    return after;
  }

  /** Runs the size that nccl-tests would if asked for this one. */
  public Timing run(long askedBytes) {
    long bytes = rounded(askedBytes);
    return scenario
        .source()
        .input()
        .at(JobScenario.WORKLOAD_PATH)
        .placing(() -> stopwatch.time(bytes, chunking(bytes)));
  }

  /**
   * The scenario of one operation of the last size, or of the largest size that a scenario takes.
   */
  public JsonNode nearestScenario() {
    long bytes = rounded(Math.min(Sizes.MAX_BYTES, Collections.max(line.sizes())));
    Chunking chunking = chunking(bytes);
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("format", 1)
            .put("description", "Nearest to: " + TestLine.program(line.op));
    json.setAll((ObjectNode) scenario.source().input().toJson());
    ObjectNode workload =
        json.withObjectProperty("workloads").withObjectProperty(JobScenario.WORKLOAD);
    workload.put("size", Unit.SIZE.format(bytes)).put("messages_per_qp", 1);
    if (!environment.excluded.isEmpty() && chunking.algorithm() != null) {
      workload
          .withObjectProperty("collective")
          .put("algorithm", Names.of(chunking.algorithm()))
          .put("protocol", Names.of(chunking.protocol()));
    }
    return json;
  }

  String adapter() {
    JsonNode adapter = group.spec().adapter().toJson();
    return adapter.isObject() ? adapter.path("profile").asText() : adapter.asText();
  }

  /** Such as {@code 2 nodes of 8 H100 and 8 connectx-7, ib at 400 Gb/s}. */
  String describe() {
    return "%s of %s %s and %s %s, %s at %s"
        .formatted(
            Format.count(job.nodes(), "node"),
            job.gpus(),
            Names.printable(nodes.model()),
            job.nics(),
            adapter(),
            Names.of(layer),
            Format.rate(8 * job.nicBytesPerSecond()));
  }

  private long rounded(long bytes) {
    return line.op.roundedBytes(bytes / line.typeBytes() * line.typeBytes(), job.ranks());
  }

  private Chunking chunking(long bytes) {
    return Chunking.of(job, bytes, environment.excluded);
  }

  private static Communicator communicator(Scenario scenario, List<Host> hosts) {
    WorkloadSpec spec = JobScenario.workloadOf(scenario);
    return scenario
        .source()
        .input()
        .at(JobScenario.WORKLOAD_PATH)
        .placing(() -> CollectiveKind.communicator(spec, hosts));
  }
}
