package org.hcasim.lab.workload.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.Task;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.api.JavaWorkload;
import org.hcasim.lab.api.Simulation;
import org.hcasim.lab.api.SimulationResult;
import org.junit.jupiter.api.Test;

class WritePingPongTest {
  private static final Simulation CABLE =
      Simulation.fromJson(
          """
          {"hosts": {"client": {"adapter": "connectx-6"}, "server": {"adapter": "connectx-6"}},
           "fabric": {"topology": "direct", "link_delay": "10ns"}}
          """);

  @Test
  void isMeteredAndTakesTwoTripsOfTheCableARound() {
    Simulation game = CABLE.withWorkload("pong", new WritePingPong(1000));
    SimulationResult near = game.run();
    assertThat(near.outcome()).isEqualTo("completed");
    assertThat(near.number("workloads.pong.statuses.SUCCESS")).isEqualTo(2000);
    assertThat(near.text("workloads.pong.bottleneck.resource")).isEqualTo("window");

    SimulationResult far = game.with("fabric.link_delay", "1010ns").run();
    assertThat(far.number("workloads.pong.duration_ns") - near.number("workloads.pong.duration_ns"))
        .isCloseTo(1000 * 2 * 1000, withinPercentage(2));
  }

  @Test
  void aGameCutShortIsUnfinishedAndItsTimelineHasItsRate() {
    SimulationResult result =
        CABLE.withWorkload("pong", new WritePingPong(100_000)).with("time_limit", "10ms").run();
    assertThat(result.number("workloads.pong.flows.unfinished")).isEqualTo(2);
    assertThat(result.number("workloads.pong.timeline.gbps[30]"))
        .isCloseTo(result.number("workloads.pong.gbps"), withinPercentage(3));
  }

  @Test
  void anErrorCompletionFailsTheRun() {
    SimulationResult result =
        CABLE
            .withWorkload("pong", new WritePingPong(1))
            .with("faults", "[{\"at\": 0, \"link\": \"client\", \"action\": \"down\"}]")
            .run();
    assertThat(result.outcome()).isEqualTo("failed");
    assertThat(result.number("workloads.pong.statuses.RETRY_EXC_ERR")).isEqualTo(1);
  }

  @Test
  void aProgramMayDestroyItsQps() {
    JavaWorkload tidy =
        hosts -> {
          Context context = hosts.one("client").open(0);
          CompletionQueue cq = context.createCq(1);
          QueuePair qp = context.createQp(new QpInit(QpType.RC, new QpCaps(1, 1, 1, 1, 0), cq, cq));
          hosts
              .one("client")
              .start(
                  cpu -> {
                    qp.destroy();
                    return Task.Next.DONE;
                  },
                  0);
        };
    assertThat(CABLE.withWorkload("tidy", tidy).run().outcome()).isEqualTo("completed");
  }

  @Test
  void aTaskThatNeverEndsIsAStall() {
    SimulationResult result =
        CABLE
            .withWorkload("idle", hosts -> hosts.one("client").start(cpu -> Task.Next.SPIN, 0))
            .run();
    assertThat(result.outcome()).isEqualTo("stalled");
    assertThat(result.findings()).anyMatch(text -> text.contains("DONE"));
  }

  @Test
  void theGuideShowsThisVeryCode() throws IOException {

    String source =
        Files.readString(
            Checkout.path(
                "sim-lab/src/test/java/org/hcasim/lab/workload/example/WritePingPong.java"));
    assertThat(Files.readString(Checkout.path("docs/java-workloads.md")))
        .contains(source.substring(source.indexOf("/**")));
  }
}
