package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.run;

import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StallTest {
  private static final String B_STOPS = "faults=[{\"at\":\"10us\",\"host\":\"b\"}]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".depth=8 .signal_every=16 | signal_every (16)",
        ".op=send .receiver.depth=0 | receiver.depth",
        ".op=send .receiver.depth=4 " + B_STOPS + " | b has stopped polling",
        ".op=rpc .depth=2 " + B_STOPS + " | a response. b has stopped polling",
        "faults=[{\"at\":\"10us\",\"host\":\"a\"}] | a has stopped polling",
        ".depth=4 .completion=event .cq.moderation.count=8 | cq.moderation.period",
        ".op=send .receiver.completion=event .solicited=true .signal_every=16 .receiver.depth=4 | solicited",
        ".qp.timeout=0 .depth=1 fabric.loss=0.2 | qp.timeout",
        ".op=rpc .qp.type=ud .size=64 .depth=1 fabric.loss=0.2 | dropped",
      })
  void aRunThatCannotMoveEndsAtOnceAndNamesTheKey(String settings, String cure) {
    Result result = run(settings.split(" ", -1));
    assertThat(result.outcome()).isEqualTo(Outcome.STALLED);
    assertThat(findings(result, "stall"))
        .singleElement()
        .asString()
        .contains("since", "QP", "waits for", cure);
    assertThat(result.number("simulated_ns")).isLessThan(50e6);
    assertThat(Runs.text(result, "bottleneck.explanation")).contains("cut short");
  }

  @Test
  void anEndlessRetryEndsEvenOnTheLongestTimer() {
    assertThat(run(".op=send", ".receiver.depth=0", ".qp.min_rnr_timer=0").outcome())
        .isEqualTo(Outcome.STALLED);
  }

  @Test
  void retransmissionsThatMakeNoProgressUseUpTheRetries() {
    Result result = run(".size=1MiB", ".messages_per_qp=1", "fabric.loss=1");
    assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(result.number("workloads.w.statuses.RETRY_EXC_ERR")).isEqualTo(1);
  }

  @Test
  void aMillionPacketsLostToAnOutageAreNoStall() {
    Result result =
        run(
            ".size=64MiB",
            ".messages_per_qp=1",
            ".qp.path_mtu=256",
            "faults=[{\"at\":\"10us\",\"link\":\"a <-> switch\",\"action\":\"down\"},"
                + "{\"at\":\"450ms\",\"link\":\"a <-> switch\",\"action\":\"up\"}]");
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(result.number("simulated_ns")).isGreaterThan(450e6);
  }

  @Test
  void aReceiverThatWillRepostLaterIsNoStall() {
    Result held =
        run(
            ".op=send",
            ".size=64",
            ".messages_per_qp=3",
            ".receiver.depth=1",
            ".receiver.repost_delay=2s");
    assertThat(held.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(held.number("simulated_ns")).isBetween(4e9, 4.01e9);

    Result paused =
        run(
            ".op=send",
            ".receiver.depth=4",
            ".depth=4",
            "faults=[{\"at\":\"10us\",\"host\":\"b\",\"duration\":\"500ms\"}]");
    assertThat(paused.outcome()).isEqualTo(Outcome.COMPLETED);
  }

  @Test
  void aServerThatHoldsTheOnlyReceiveUntilItsReadIsResentIsNoStall() {
    Result result =
        run(
            ".op=rpc",
            ".size=64",
            ".rpc.transfer=read",
            ".qps=3",
            ".depth=2",
            ".messages_per_qp=40",
            "fabric.loss=0.01",
            ".qp.timeout=12",
            ".qp.min_rnr_timer=8",
            ".receiver={\"srq\":true,\"depth\":1}");
    assertThat(result.number("hosts.b.counters.ack_timeouts")).isPositive();
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
  }

  @Test
  void aStalledWorkloadLetsALaterOneRun() {
    Result result =
        run(
            ".op=send",
            ".receiver.depth=0",
            "workloads.late={\"from\":\"b\",\"to\":\"a\",\"start\":\"300ms\",\"messages_per_qp\":10}");
    assertThat(result.outcome()).isEqualTo(Outcome.STALLED);
    assertThat(result.number("workloads.late.messages")).isEqualTo(10);
  }

  @Test
  void boundedRnrRetriesEndInTheirStatus() {
    Result result = run(".op=send", ".receiver.depth=0", ".qp.rnr_retry=6", ".depth=4");
    assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(number(result, "statuses.RNR_RETRY_EXC_ERR")).isEqualTo(1);
    assertThat(number(result, "statuses.WR_FLUSH_ERR")).isEqualTo(3);
  }

  @Test
  void unsignalledRequestsFailEvenIfTheyAllFit() {
    assertThat(run(".signal_every=0", ".messages_per_qp=10").outcome()).isEqualTo(Outcome.FAILED);
  }

  @Test
  void aRunThatCouldStillMoveRunsOutOfTime() {
    Result result = run("time_limit=30us");
    assertThat(result.outcome()).isEqualTo(Outcome.TIME_LIMIT);
    assertThat(findings(result, "warning")).anyMatch(text -> text.contains("time_limit"));
  }
}
