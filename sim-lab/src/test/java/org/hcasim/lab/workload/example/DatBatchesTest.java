package org.hcasim.lab.workload.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.DatReturn;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.api.JavaWorkload;
import org.hcasim.lab.api.Simulation;
import org.hcasim.lab.api.SimulationResult;
import org.junit.jupiter.api.Test;

/** uDAPL's own calls, as a user's workload reaches them. */
class DatBatchesTest {
  private static final Simulation TAVORS =
      Simulation.fromJson(
          """
          {"hosts": {"client": {"adapter": "infinihost", "driver": "udapl"},
                     "server": {"adapter": "infinihost", "driver": "udapl"}},
           "fabric": {"topology": "direct"}}
          """);

  @Test
  void aBatchIsMeteredAndTakesOneInterrupt() {
    SimulationResult result = TAVORS.withWorkload("w", new DatBatches(10, 7)).run();

    assertThat(result.outcome()).isEqualTo("completed");
    assertThat(result.number("workloads.w.statuses.SUCCESS")).isEqualTo(10 * 8);
    assertThat(result.number("workloads.w.bytes")).isEqualTo(10 * 7 * 64);
    assertThat(result.number("hosts.client.counters.key_updates")).isEqualTo(10);
    assertThat(result.number("hosts.client.counters.interrupts")).isEqualTo(10);
  }

  @Test
  void aPeekCostsItsTimeForEachCqe() {
    Simulation batches = TAVORS.withWorkload("w", new DatBatches(10, 7));
    SimulationResult slow = batches.with("hosts.client.adapter.dapl_peek_cost", "1015ns").run();

    assertThat(
            slow.number("workloads.w.duration_ns")
                - batches.run().number("workloads.w.duration_ns"))
        .isCloseTo(10 * 8 * 1000, within(1.0));
    Simulation builtIn =
        TAVORS.with(
            "workloads.w", "{\"from\": \"client\", \"to\": \"server\", \"messages_per_qp\": 2}");
    assertThat(builtIn.with("hosts.client.adapter.dapl_peek_cost", "1us").run().findings())
        .anyMatch(text -> text.contains("only a Java workload peeks"));
  }

  /**
   * A post is 400 ns, of which the doorbell is 280; a poll is 60 ns, and 60 for a completion; a
   * peek adds 15 ns for a CQE. A refused post writes nothing.
   */
  @Test
  void eachCallCostsItsThread() {
    List<Long> costsNs = new ArrayList<>();
    JavaWorkload calls =
        hosts -> {
          Context context = hosts.one("client").open(0);
          CompletionQueue cq = context.createCq(8);
          QueuePair qp = loopedBack(context, cq);
          MemoryRegion region = context.register(context.memory().allocate(4096), 4096, Access.ALL);
          int window = context.allocateKey(KeyKind.WINDOW_TYPE_1, 1);
          SendRequest write = new SendRequest();
          write.opcode = Opcode.RDMA_WRITE;
          write.flags = SendFlags.SIGNALED;
          write.sges.add(region.address(), 2048, region.lkey());
          write.remoteAddress = region.address() + 2048;
          write.rkey = region.rkey();
          WorkCompletion completion = new WorkCompletion();
          List<Runnable> steps =
              List.of(
                  () -> assertThat(cq.dat().peek()).isZero(),
                  () ->
                      assertThat(qp.dat().post(write, -1, false)).isEqualTo(DatReturn.LENGTH_ERROR),
                  () -> assertThat(qp.dat().post(write, 2048, false)).isEqualTo(DatReturn.SUCCESS),
                  () ->
                      assertThat(qp.dat().bind(1, window, region, region.address(), 64, 0))
                          .hasValue(context.nextKey(window)),
                  () ->
                      assertThat(qp.dat().post(new ReceiveRequest(), false))
                          .isEqualTo(DatReturn.SUCCESS),
                  () -> assertThat(cq.dat().peek()).isEqualTo(2),
                  () -> cq.dat().notifyAfter(5),
                  () -> assertThat(cq.dat().pollOne(completion)).isEqualTo(DatReturn.SUCCESS),
                  () -> assertThat(cq.dat().pollOne(completion)).isEqualTo(DatReturn.SUCCESS));
          Task task =
              cpu -> {
                long startPs = cpu.nowPs();
                steps.get(costsNs.size()).run();
                costsNs.add((cpu.nowPs() - startPs) / 1000);
                cpu.spend(50_000_000);
                return costsNs.size() == steps.size() ? Task.Next.DONE : Task.Next.AGAIN;
              };
          hosts.one("client").start(task, 0);
        };

    SimulationResult result = TAVORS.withWorkload("w", calls).run();

    assertThat(costsNs)
        .containsExactly(
            60L, 0L, 400L, 400L, 80L + 280, 60L + 2 * 15, 280L, 120L + 280, 120L + 280);
    assertThat(result.number("workloads.w.posted")).isEqualTo(2);
    assertThat(result.number("workloads.w.statuses.SUCCESS")).isEqualTo(2);
  }

  @Test
  void aThreadThatOnlyPeeksIsWokenByACqe() {
    JavaWorkload peeker =
        hosts -> {
          Context context = hosts.one("client").open(0);
          CompletionQueue cq = context.createCq(8);
          QueuePair qp = loopedBack(context, cq);
          MemoryRegion region = context.register(context.memory().allocate(64), 64, Access.ALL);
          int window = context.allocateKey(KeyKind.WINDOW_TYPE_1, 1);
          Task binder =
              cpu -> {
                qp.dat().bind(0, window, region, region.address(), 64, 0);
                return Task.Next.DONE;
              };
          Task waiter =
              cpu ->
                  cq.dat().peek() > 0 && cq.dat().pollOne(new WorkCompletion()) == DatReturn.SUCCESS
                      ? Task.Next.DONE
                      : Task.Next.SPIN;
          hosts.one("client").start(binder, 0);
          hosts.one("client").start(waiter, 0);
        };

    assertThat(TAVORS.withWorkload("w", peeker).run().outcome()).isEqualTo("completed");
  }

  @Test
  void anotherDriverSaysWhichOneHasTheCalls() {
    Simulation linux =
        TAVORS.with("hosts.client.driver", "user").withWorkload("w", new DatBatches(1, 1));

    assertThatThrownBy(linux::run).hasMessageContaining("driver udapl");
  }

  /** A QP that is connected to another of the same context. */
  private static QueuePair loopedBack(Context context, CompletionQueue cq) {
    QpInit init = new QpInit(QpType.RC, new QpCaps(4, 4, 1, 1, 0), cq, cq);
    QueuePair qp = context.createQp(init);
    Connections.connect(context, qp, context, context.createQp(init));
    return qp;
  }
}
