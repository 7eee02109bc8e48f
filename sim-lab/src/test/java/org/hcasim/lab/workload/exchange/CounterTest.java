package org.hcasim.lab.workload.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.Engine;
import org.hcasim.core.Time;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.workload.Runs;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.WorkloadEnd;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.message.Op;
import org.junit.jupiter.api.Test;

/** A window of steps under clear-to-send writes, as NCCL drives a connection. */
class CounterTest {
  private static final int WINDOW = 8;
  private static final int STEPS = 80;

  private record Step(int number) {}

  private final List<Integer> received = new ArrayList<>();
  private int sent;
  private long lastPs;

  @Test
  void aWindowOfStepsTakesOneRoundTrip() {
    Scenario scenario =
        Runs.source(List.of("fabric.link_delay=1ms", "fabric.topology=direct", ".op=write_imm"))
            .check();
    Cluster cluster = Runner.cluster(scenario, null);
    Plan plan = new Plan("w", scenario.spec().workloads().get("w"), cluster, 1);
    WorkloadEnd end = new WorkloadEnd(cluster.engine(), 0, () -> {});
    Mesh mesh = new Mesh(plan, cluster, new Meter("w", cluster, null, 0, 0), end);
    Reactor sender = mesh.newThread(cluster.hosts().get(0), Reactor.Duty.PEER);
    Reactor receiver = mesh.newThread(cluster.hosts().get(1), Reactor.Duty.PEER);
    Mesh.Ends ends = mesh.connect(sender, receiver);
    ends.near().reserveSends(Op.WRITE_IMM, WINDOW, "op");
    ends.far().reserveReceives(2 * WINDOW);
    ends.far().reserveSends(Op.WRITE, 32, "op");
    ends.far().batch(1, 16);
    ends.near()
        .watchCounter(
            cleared -> {
              while (sent < Math.min(cleared, STEPS)) {
                ends.near().post(new Outgoing(Op.WRITE_IMM, 4096).carrying(new Step(sent++)));
              }
            });
    receiver.at(0, () -> ends.far().post(Outgoing.counter(WINDOW, 64)));
    receiver.onMessage(
        message -> {
          received.add(((Step) message.header()).number());
          lastPs = receiver.nowPs();
          message.end().post(Outgoing.counter((long) WINDOW + received.size(), 64));
        });
    end.expect(1);
    mesh.start();
    cluster.engine().runUntil(Time.S, Engine.Threads.ONE);

    assertThat(received).isEqualTo(IntStream.range(0, STEPS).boxed().toList());
    assertThat((double) lastPs).isCloseTo(2.0 * Time.MS * STEPS / WINDOW, withinPercentage(1));
    assertThat(mesh.meter.failures()).isEmpty();
  }
}
