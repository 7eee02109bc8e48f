package org.hcasim.lab.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.example;
import static org.hcasim.lab.workload.Runs.run;

import com.google.common.math.Quantiles;
import java.util.List;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;

/** The DCQCN paper's algorithm, its fluid model, and those of its measurements that are met. */
class DcqcnPaperTest {
  @Test
  void marksThatFollowACnpAreAnsweredOnceWhenItsIntervalEnds() {
    Result burst =
        run(
            ScenarioSource.parse(
                """
                {"verify_data": true,
                 "hosts": {"s": {"count": 2, "adapter": "connectx-6"}, "r": {"adapter": "connectx-6"}},
                 "fabric": {"layer": "roce", "mtu": 1024, "congestion_control": "dcqcn",
                            "ecn": {"kmin": 0, "kmax": 1}, "dcqcn": {"cnp_interval": "500us"}},
                 "workloads": {"w": {"from": "s", "to": "r", "size": "256KiB", "messages_per_qp": 1}}}
                """));

    assertThat(burst.number("workloads.w.duration_ns")).isLessThan(400_000);
    assertThat(burst.number("hosts.r.counters.cnps_sent")).isEqualTo(2 * 2);
  }

  @Test
  void twoSendersFillTheLinkWithTheQueueThatWasMeasured() {
    Result incast = run(example("dcqcn-incast"), "hosts.sender.count=2");

    assertThat(incast.number("fabric.watched[0].gbps")).isGreaterThan(39);
    assertThat(incast.number("fabric.watched[0].p95_bytes")).isLessThan(100_000);
  }

  @Test
  void eightSendersGetTheQueueOfThePublishedAlgorithm() {
    Result incast = run(example("dcqcn-incast"), "hosts.sender.count=8");
    PublishedDcqcn.Outcome alone = PublishedDcqcn.incast(8, PublishedDcqcn.Marking.ON_DEPARTURE, 1);

    assertThat(incast.number("fabric.watched[0].gbps"))
        .isCloseTo((double) alone.gbps(), withinPercentage(0.5));
    assertThat(incast.number("fabric.watched[0].p50_bytes"))
        .isCloseTo((double) alone.p50Bytes(), withinPercentage(15));
    assertThat(incast.number("fabric.watched[0].p95_bytes"))
        .isCloseTo((double) alone.p95Bytes(), withinPercentage(10));
  }

  @Test
  void nineteenSendersNeedTheMarksOfTheFluidModelWhichAreMoreThanThePapersPmax() {
    Result incast = run(example("dcqcn-incast"), "fabric.ecn.pmax=0.1");

    assertThat(DcqcnPaper.markedShare(incast))
        .isCloseTo(DcqcnPaper.fluidMarkedShare(19), withinPercentage(15))
        .isGreaterThan(0.01);
  }

  @Test
  void withPfcAloneTheVictimOfFourGetsWhatWasMeasured() {
    ScenarioSource source =
        DcqcnPaper.pfcOnly(example("dcqcn-victim")).with("workloads.others", "null");
    List<Double> rates =
        DcqcnPaper.overSeeds(
                source
                    .with("workloads.victim.duration", "6ms")
                    .with("workloads.incast.duration", "7ms"),
                9)
            .stream()
            .map(DcqcnPaper::victimGbps)
            .toList();

    assertThat(Quantiles.median().compute(rates)).isCloseTo(10, withinPercentage(25));
  }
}
