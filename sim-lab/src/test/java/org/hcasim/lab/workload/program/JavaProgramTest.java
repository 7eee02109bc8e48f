package org.hcasim.lab.workload.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.api.JavaWorkload;
import org.hcasim.lab.api.Simulation;
import org.hcasim.lab.api.SimulationResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaProgramTest {
  private static final int BYTES = 4096;
  private static final int DEPTH = 16;
  private static final int MESSAGES = 400;
  private static final Simulation HOSTS =
      Simulation.fromJson(
          """
          {"hosts": {"client": {"adapter": "connectx-6"}, "server": {"adapter": "connectx-6"}}}
          """);

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void theSameVerbsCallsGiveTheSameFiguresAsABuiltInWorkload(int signalEvery) {
    String workloads =
        """
        {"bulk": {"from": "client", "to": "server", "op": "write", "size": %d, "depth": %d,
                  "messages_per_qp": %d, "signal_every": %d, "cq": {"poll_batch": 16}}}
        """
            .formatted(BYTES, DEPTH, MESSAGES, signalEvery);
    SimulationResult builtIn = HOSTS.with("workloads", workloads).run();
    SimulationResult java = HOSTS.withWorkload("bulk", hosts -> setUp(hosts, signalEvery)).run();

    assertThat(java.number("workloads.bulk.messages")).isEqualTo(MESSAGES);
    for (String field : List.of("gbps", "duration_ns", "latency_ns", "stages_ns")) {
      assertThat(java.text("workloads.bulk." + field))
          .isEqualTo(builtIn.text("workloads.bulk." + field));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fabric.link_delay=20us",
        "hosts.client.cpu.post_cost=2us",
        "fabric.loss=1",
        "hosts.client.adapter.clock=10MHz"
      })
  void itsAdviceNamesNoKeyOfABuiltInWorkload(String setting) {
    String[] pathAndValue = setting.split("=", 2);
    SimulationResult result =
        HOSTS
            .with(pathAndValue[0], pathAndValue[1])
            .withWorkload("bulk", hosts -> setUp(hosts, 1))
            .run();

    assertThat(result.text("workloads.bulk.bottleneck.explanation")).contains("; ");
    assertThat(result.summary()).doesNotContain("workloads.bulk.", "qp.");
  }

  @Test
  void theFindingsOfFabricAndAdapterNameNoKeyOfABuiltInWorkload() {
    Simulation oversize =
        HOSTS
            .with("fabric.mtu", "1024")
            .withWorkload("bulk", hosts -> setUp(hosts, 1, DEPTH, qp -> qp.pathMtuBytes = 4096));
    Simulation overrun =
        HOSTS
            .with("hosts.client.cpu.poll_cost", "20us")
            .withWorkload("bulk", hosts -> setUp(hosts, 1, 1, qp -> {}));
    Simulation mixed =
        oversize.with(
            "workloads", "{'w': {'from': 'client', 'to': 'server', 'messages_per_qp': 1}}");

    assertThat(String.join(" ", oversize.run().findings()))
        .contains("Lower the QP's pathMtuBytes, or")
        .doesNotContain("qp.");
    assertThat(String.join(" ", overrun.run().findings()))
        .contains("Raise the entries argument of createCq.")
        .doesNotContain("cq.");
    assertThat(String.join(" ", mixed.run().findings()))
        .contains("pathMtuBytes (qp.path_mtu in a built-in workload)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"connectx-6", "thor", "infinihost"})
  void aDriversRefusalNamesNoKeyOfABuiltInWorkload(String adapter) {
    Simulation hosts =
        HOSTS.with("hosts.client.adapter", adapter).with("hosts.server.adapter", adapter);
    List<Consumer<Context>> calls =
        List.of(context -> context.createCq(0), context -> context.createSrq(1 << 30, 1));

    assertThatThrownBy(
            () ->
                hosts
                    .withWorkload("w", all -> calls.get(0).accept(all.one("client").open(0)))
                    .run())
        .hasMessageContaining("the entries argument of createCq is 0");
    assertThatThrownBy(
            () ->
                hosts
                    .withWorkload("w", all -> calls.get(1).accept(all.one("client").open(0)))
                    .run())
        .hasMessageContaining("1073741824")
        .hasMessageNotContaining("receiver.");
  }

  /** The code 3 is 10 Gb/s, of which headers take less than 2% at this size. */
  @Test
  void aStaticRateIsNamedAsTheLimit() {
    SimulationResult result =
        HOSTS.withWorkload("bulk", hosts -> setUp(hosts, 1, DEPTH, qp -> qp.staticRate = 3)).run();

    assertThat(result.number("workloads.bulk.gbps")).isBetween(9.7, 10.0);
    assertThat(result.text("workloads.bulk.bottleneck.resource")).isEqualTo("link");
    assertThat(result.text("workloads.bulk.bottleneck.explanation"))
        .contains("static rate holds it", "staticRate")
        .doesNotContain("fabric.rate");
  }

  @Test
  void payloadCountsForTheWorkloadThatSentIt() {
    List<Writer> servers = new ArrayList<>();
    SimulationResult result =
        HOSTS
            .withWorkload("sink", hosts -> servers.add(new Writer(hosts.one("server").open(0), 1)))
            .withWorkload(
                "bulk",
                hosts -> {
                  Writer client = new Writer(hosts.one("client").open(0), 1);
                  client.connect(servers.get(0));
                  servers.get(0).connect(client);
                  hosts.one("client").start(client, 0);
                })
            .run();

    double gbpsSum =
        IntStream.range(0, 80)
            .mapToDouble(
                interval -> result.number("workloads.bulk.timeline.gbps[" + interval + "]"))
            .sum();
    assertThat(gbpsSum / 80).isCloseTo(result.number("workloads.bulk.gbps"), withinPercentage(5));
  }

  private static void setUp(JavaWorkload.Hosts hosts, int signalEvery) {
    setUp(hosts, signalEvery, DEPTH, qp -> {});
  }

  private static void setUp(
      JavaWorkload.Hosts hosts, int signalEvery, int cqEntries, Consumer<QpAttributes> change) {
    Writer client = new Writer(hosts.one("client").open(0), signalEvery, cqEntries);
    Writer server = new Writer(hosts.one("server").open(0), signalEvery);
    client.connect(server, change);
    server.connect(client, change);
    hosts.one("client").start(client, 0);
  }

  /** Posts while its window has room, and polls otherwise. Every request has the same wr_id. */
  private static final class Writer implements Task {
    private final Context context;
    private final MemoryRegion buffer;
    private final CompletionQueue cq;
    private final QueuePair qp;
    private final int signalEvery;
    private final SendRequest write = new SendRequest();
    private final WorkCompletion[] completions = WorkCompletion.array(16);
    private int posted;
    private int completed;

    Writer(Context context, int signalEvery) {
      this(context, signalEvery, DEPTH);
    }

    Writer(Context context, int signalEvery, int cqEntries) {
      this.context = context;
      this.signalEvery = signalEvery;
      buffer = context.register(context.memory().allocate(BYTES), BYTES, Access.ALL);
      cq = context.createCq(cqEntries);
      qp = context.createQp(new QpInit(QpType.RC, new QpCaps(DEPTH, 0, 1, 1, 0), cq, cq));
    }

    void connect(Writer peer) {
      connect(peer, attributes -> {});
    }

    void connect(Writer peer, Consumer<QpAttributes> change) {
      QpAttributes attributes = new QpAttributes();
      change.accept(attributes);
      attributes.destinationLid = peer.context.lid(0);
      attributes.destinationQpn = peer.qp.number();
      qp.connect(attributes);
      write.opcode = Opcode.RDMA_WRITE;
      write.sges.add(buffer.address(), BYTES, buffer.lkey());
      write.remoteAddress = peer.buffer.address();
      write.rkey = peer.buffer.rkey();
    }

    @Override
    public Next step(Cpu cpu) {
      if (posted < MESSAGES && posted - completed < DEPTH) {
        write.flags = ++posted % signalEvery == 0 ? SendFlags.SIGNALED : 0;
        return qp.postSend(write) ? Next.AGAIN : Next.DONE;
      }
      int found = cq.poll(completions, completions.length);
      completed += found * signalEvery;
      return completed == MESSAGES ? Next.DONE : found > 0 ? Next.AGAIN : Next.SPIN;
    }
  }
}
