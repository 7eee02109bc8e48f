package org.hcasim.lab.workload.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.host.route.GpuSpec;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.collective.nccl.Communicator;
import org.hcasim.lab.workload.collective.nccl.Wiring;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.CollectiveSpec.Generation;
import org.hcasim.lab.workload.spec.CollectiveSpec.WireProtocol;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.MemorySpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.Sizes;

/**
 * A collective as NCCL runs it, with a rank on each GPU of the hosts of {@code from}.
 *
 * @param warmups the operations that are not timed
 * @param iterations the operations after the warm-up
 * @param qps of each connection
 */
public record CollectiveKind(
    List<Host> hosts,
    Chunking chunking,
    Wiring wiring,
    long sizeBytes,
    int warmups,
    int iterations,
    int qps)
    implements ExchangeKind {
  public static final int CLEAR_TO_SEND_BYTES = 64;
  public static final int MAX_ITERATIONS = 100_000;
  public static final int MAX_QPS = 128;
  private static final long DEFAULT_BYTES = 32 << 20;
  private static final long DEFAULT_ITERATIONS = 5;
  private static final Set<String> KEYS = Set.of("collective", "size", "messages_per_qp", "qps");
  private static final Set<String> SET_BY_NCCL = Set.of("signal_every", "post_list", "memory");

  static CollectiveKind of(WorkloadSpec spec, Cluster cluster, long maxFlows) {
    List<Host> hosts = Participants.select(cluster, spec.from(), "from");
    Communicator job = communicator(spec, hosts);
    Sizes size = requireNonNullElse(spec.size(), Sizes.of(DEFAULT_BYTES));
    BadKeyException.check(
        size.minBytes() == size.maxBytes(),
        "size",
        "a collective has one size: that of its buffer");
    long bytes = job.spec().op().roundedBytes(size.maxBytes(), job.ranks());
    BadKeyException.check(
        bytes > 0,
        "size",
        job.spec().op().hasShares()
            ? "must give each of the " + job.ranks() + " ranks at least 16 bytes"
            : "must be at least 1");
    long iterations = requireNonNullElse(spec.messagesPerQp(), DEFAULT_ITERATIONS);
    BadKeyException.check(
        iterations <= MAX_ITERATIONS,
        "messages_per_qp",
        "counts whole collectives, and is at most " + MAX_ITERATIONS);
    Chunking chunking = Chunking.of(job, bytes, Set.of());
    Participants.checkFlows(Wiring.mostHops(chunking) * spec.qps(), maxFlows);
    return new CollectiveKind(
        hosts,
        chunking,
        new Wiring(chunking, Wiring.Scope.whole(job)),
        bytes,
        job.spec().warmupIterations(),
        (int) iterations,
        spec.qps());
  }

  /** Checks the workload's keys, and describes its hosts. A host without GPUs is one rank. */
  public static Communicator communicator(WorkloadSpec spec, List<Host> hosts) {
    checkKeys(spec);
    Host host = hosts.get(0);
    GpuSpec gpus = host.layout().gpus();
    List<Site> ports = Site.allOf(host);
    Communicator job =
        new Communicator(
            requireNonNullElse(spec.collective(), Params.bind(CollectiveSpec.class, "{}")),
            hosts.size(),
            Math.max(1, host.layout().gpuCount()),
            ports.size(),
            ports.get(0).port().bitsPerSecond() / 8,
            gpus == null ? 0 : gpus.nvlinkBitsPerSecond() / 8.0);
    BadKeyException.check(
        job.ranks() > 1, "from", "a collective needs at least two ranks, and has one on each GPU");
    return job;
  }

  public CollectiveSpec spec() {
    return chunking.job().spec();
  }

  /** Those of the warm-up included. */
  public int operations() {
    return warmups + iterations;
  }

  /** What each connection carries in the whole run. */
  public long connectionMessages() {
    return operations() * chunking.messages();
  }

  public boolean usesGpuMemory() {
    return spec().gpuDirect() && hosts.get(0).layout().gpuCount() > 0;
  }

  /** Before Hopper, a write is sure to be in GPU memory only once a read has followed it. */
  public boolean flushes() {
    return usesGpuMemory()
        && chunking.protocol() == WireProtocol.SIMPLE
        && spec().gpu() != Generation.HOPPER;
  }

  public Layer layer() {
    return Site.allOf(hosts.get(0)).get(0).port().layer();
  }

  @Override
  public Traffic traffic() {
    Map<Pair, Long> messages = new LinkedHashMap<>();
    wiring.hops().stream()
        .filter(Wiring.Hop::crossesNetwork)
        .forEach(
            hop ->
                messages.merge(
                    new Pair(hosts.get(hop.from().node()), hosts.get(hop.to().node())),
                    connectionMessages(),
                    Long::sum));
    if (messages.isEmpty()) {
      // The defaults of the QPs' keys come from the adapters of some pair.
      messages.put(new Pair(hosts.get(0), hosts.get(0)), 0L);
    }
    LongSummaryStatistics bytes =
        chunking.phases().stream().mapToLong(chunking::messageBytes).summaryStatistics();
    bytes.accept(CLEAR_TO_SEND_BYTES);
    Set<Op> ops =
        flushes()
            ? EnumSet.of(Op.WRITE, Op.WRITE_IMM, Op.READ)
            : EnumSet.of(Op.WRITE, Op.WRITE_IMM);
    return new Traffic(messages, ops, bytes.getMin(), bytes.getMax());
  }

  @Override
  public Set<String> keys() {
    return KEYS;
  }

  @Override
  public boolean takes(String key) {
    return ExchangeKeys.includes(KEYS, key) && !SET_BY_NCCL.contains(key.split("\\.", 2)[0]);
  }

  @Override
  public void fillDefaults(ObjectNode keys) {
    keys.set("collective", Params.keysToJson(spec()));
    keys.set("size", Sizes.of(sizeBytes).toJson());
    keys.put("messages_per_qp", iterations);
  }

  private static void checkKeys(WorkloadSpec spec) {
    String fixed = "where NCCL's channels and buffers say what is sent, to whom and when";
    Map<String, String> reasons = new HashMap<>();
    Stream.of("to", "arrival", "depth", "thread_depth").forEach(key -> reasons.put(key, fixed));
    reasons.put("op", "whose operation is collective.op");
    reasons.put("threads", "where each GPU has one proxy thread");
    reasons.put(
        "duration", "whose ranks must agree on how many operations they run (messages_per_qp)");
    reasons.put("warmup", "which has collective.warmup_iterations");
    ExchangeKeys.check(spec, "the pattern collective", KEYS, reasons);
    String refused = "cannot be used with the pattern collective, where ";
    BadKeyException.check(
        spec.signalEvery() == 1,
        "signal_every",
        refused + "NCCL says what is signalled; leave it out");
    BadKeyException.check(
        spec.postList() == 1,
        "post_list",
        refused + "NCCL says what is posted together; leave it out");
    BadKeyException.check(
        spec.memory().equals(new MemorySpec(MemoryKind.LOCAL, MemoryKind.LOCAL)),
        "memory",
        refused
            + "the buffers lie in GPU memory unless collective.gpu_direct is false; leave it out");
    BadKeyException.check(
        spec.qps() <= MAX_QPS, "qps", "NCCL has at most " + MAX_QPS + " QPs a connection");
  }
}
