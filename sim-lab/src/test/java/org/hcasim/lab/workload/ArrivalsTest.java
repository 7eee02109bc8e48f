package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.run;
import static org.hcasim.lab.workload.Runs.text;

import org.hcasim.lab.result.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Open loops and drawn sizes against queueing theory and the means of their distributions. */
class ArrivalsTest {
  @Test
  void aServerWithPoissonArrivalsWaitsAsAnMd1Queue() {
    String[] server = {
      ".op=rpc", ".size=64", ".rpc.service_time=50us", ".depth=512", ".messages_per_qp=20000", ""
    };
    server[5] = ".arrival={\"rate\":\"12000/s\"}";
    double unqueuedNs = number(run(server), "latency_ns.mean");
    server[5] = ".arrival={\"process\":\"poisson\",\"rate\":\"12000/s\"}";
    // Pollaczek-Khinchine at a load of 0.6: 0.6 x 50 us / (2 x 0.4).
    assertThat(number(run(server), "latency_ns.mean") - unqueuedNs)
        .isCloseTo(37_500, withinPercentage(10));
  }

  @Test
  void anOverloadedOpenLoopIsTimedFromWhenEachMessageWasDue() {
    Result result = run(".size=64KiB", ".depth=4", ".arrival={\"bandwidth\":\"200Gbps\"}");
    double lastDueNs = 199 * 65536 * 8 / 200.0;
    assertThat(number(result, "latency_ns.max"))
        .isCloseTo(number(result, "duration_ns") - lastDueNs, within(1.0));
    assertThat(text(result, "bottleneck.resource")).isEqualTo("link");
  }

  @Test
  void aBurstQueuesBehindItsOwnFirstMessage() {
    Result even = run(".arrival={\"rate\":\"100000/s\"}", ".warmup=300us");
    Result bursts = run(".arrival={\"rate\":\"100000/s\",\"burst\":20}", ".warmup=300us");
    assertThat(text(even, "bottleneck.resource")).isEqualTo("offered_load");
    assertThat(number(bursts, "latency_ns.max") - number(even, "latency_ns.max"))
        .isGreaterThan(19 * 4096 * 8 / 100.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"64\":3,\"1088\":1} | 320",
        "{\"min\":100,\"max\":300} | 200",
        "{\"distribution\":\"log_uniform\",\"min\":10,\"max\":1000} | 215",
        "{\"distribution\":\"exponential\",\"mean\":250,\"max\":4000} | 250",
        "{\"distribution\":\"lognormal\",\"mean\":250,\"sigma\":0.5,\"max\":4000} | 250"
      })
  void sizesHaveTheMeanOfTheirDistribution(String size, double meanBytes) {
    Result result = run(".size=" + size, ".messages_per_qp=10000");
    assertThat(number(result, "bytes") / 10000).isCloseTo(meanBytes, withinPercentage(4));
  }
}
