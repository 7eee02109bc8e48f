package org.hcasim.lab.family;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.number;

import org.hcasim.core.BadInputException;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** bnxt_re's mechanisms, as whole runs show them. */
class BnxtRunsTest {
  private static final ScenarioSource BASE =
      ScenarioSource.parse(
          """
          {"hosts": {"a": {"adapter": "thor"}, "b": {"adapter": "thor"}},
           "workloads": {"w": {"from": "a", "to": "b", "size": 64, "messages_per_qp": 1024}}}
          """);

  /** A path that starts with {@code a.} or {@code b.} is below that host. */
  private static Result run(String settings) {
    return Runs.run(
        BASE, settings.trim().replaceAll("(^| )(?=[ab]\\.)", "$1hosts.").split(" +", -1));
  }

  private static long counter(Result result, String name) {
    return result.at("hosts.a.counters." + name).asLong();
  }

  @Test
  void theShippedScenarioShowsPageWalks() {
    Scenario scenario = Runs.example("bnxt-page-walks").check();
    Result result = Runner.run(scenario);
    assertThat(scenario.expectations()).hasSize(3);
    assertThat(Judgement.of(result, scenario.expectations()).exitStatus()).isZero();
    assertThat(result.at("workloads.small_pages.latency_ns.p99").asDouble())
        .isGreaterThan(result.at("workloads.huge_pages.latency_ns.p99").asDouble() + 200);
  }

  @ParameterizedTest
  @CsvSource({
    "thor, kernel, false, true",
    "bcm57414, kernel, true, true",
    "thor, kernel, true, false",
    "thor2, kernel, true, false",
    "bcm57414, kernel, false, false",
    "thor, user, false, false"
  })
  void changingPushUnderTheKernelDriverIsAFinding(
      String adapter, String driver, boolean push, boolean found) {
    Result result =
        run("a.adapter=%s a.driver=%s a.adapter.push=%s".formatted(adapter, driver, push));
    assertThat(result.at("findings").toString().contains("hosts.a.adapter.push had no effect"))
        .isEqualTo(found);
  }

  /** 1,024 WQEs enter 31 new pages; the CQ is one page, and the kernel's ring has the same. */
  @ParameterizedTest
  @CsvSource({"user, 1000, 1", "user, 20000, 2", "kernel, 1000, 1", "kernel, 9000, 2"})
  void aWalkCostsOneBusRoundTripForEachLevel(String driver, int maxSendWr, int levels) {
    String settings =
        "a.driver=%s .depth=1 .qp.max_send_wr=%d .cq.entries=16 a.pcie.latency=1us"
            .formatted(driver, maxSendWr);
    Result paged = run(settings);
    Result flat = run(settings + " a.page_size=1GiB");
    assertThat(counter(paged, "page_walks")).isEqualTo(31);
    assertThat(counter(flat, "page_walks")).isZero();
    assertThat(counter(paged, "dma_read_bytes") - counter(flat, "dma_read_bytes"))
        .isEqualTo(31L * 8 * levels);
    double extraNs = number(paged, "stages_ns.wqe_fetch") - number(flat, "stages_ns.wqe_fetch");
    assertThat(extraNs * 1024 / 31).isCloseTo(1000.0 * levels, withinPercentage(2));
  }

  /** rdma-core 3ef344c05c8d moved the provider's doorbell out of its loop over a list. */
  @Test
  void aListRingsOnceAndHelpsOnlyWhenPostingIsTheLimit() {
    String slowCpu = "a.cpu.post_cost=500ns .signal_every=16 ";
    Result single = run(slowCpu + ".post_list=1");
    Result list = run(slowCpu + ".post_list=16");
    assertThat(counter(single, "doorbells")).isEqualTo(1024);
    assertThat(counter(list, "doorbells")).isEqualTo(64);
    assertThat(single.at("workloads.w.bottleneck.resource").asText()).isEqualTo("cpu");
    assertThat(number(list, "mpps")).isGreaterThan(1.35 * number(single, "mpps"));

    String large = slowCpu + ".size=1MiB .messages_per_qp=64 ";
    assertThat(number(run(large + ".post_list=16"), "gbps"))
        .isCloseTo(number(run(large + ".post_list=1"), "gbps"), withinPercentage(1));
  }

  @Test
  void aPushSavesTheFetch() {
    String inline = ".depth=1 .qp.max_inline_data=64 a.pcie.latency=1us a.page_size=2MiB ";
    Result pushed = run(inline + "a.adapter={\"profile\":\"thor\",\"push\":true}");
    Result fetched = run(inline + "a.adapter={\"profile\":\"thor\",\"push\":false}");
    assertThat(counter(pushed, "pushed_wqes")).isEqualTo(1024);
    assertThat(counter(pushed, "wqe_fetches")).isZero();
    assertThat(counter(fetched, "wqe_fetches")).isEqualTo(1024);
    assertThat(number(fetched, "latency_ns.p50") - number(pushed, "latency_ns.p50"))
        .isCloseTo(1000, within(50.0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.adapter=bcm57414 b.adapter=bcm57414 .op=send .receiver.depth=4 .receiver.repost_delay=3us",
        ".op=write_imm .qp.max_inline_data=96 .size=90 .post_list=3 .completion=event",
        "a.adapter=thor2 b.adapter=thor2 .op=send .receiver.srq=true .qps=3 .size=5000",
        "a.adapter=thor2 a.driver=kernel b.driver=kernel .op=read .size=9000 .signal_every=5",
        "a.adapter=thor2 .op=compare_swap .size=8 a.page_size=64KiB",
        "a.driver=kernel b.driver=kernel .op=rpc .registration=remote_invalidate",
        "a.driver=kernel .op=read .size=20000 .registration=local_invalidate",
        "b.adapter=connectx-6 fabric.layer=roce .op=send .size=3000",
        "a.adapter=connectx-6 fabric.layer=roce .op=send .size=3000"
      })
  void dataArrivesIntactThroughLossOverManyLaps(String settings) {
    Result result = run("verify_data=true fabric.loss=1% .qp.timeout=6 .depth=20 " + settings);
    assertThat(result.at("outcome").asText())
        .as("%s", result.at("findings"))
        .isEqualTo("completed");
    assertThat(number(result, "messages")).isGreaterThanOrEqualTo(1024);
    assertThat(counter(result, "retransmitted_packets")).isPositive();
  }

  @Test
  void datagramsArrive() {
    Result result = run(".op=send .qp.type=ud verify_data=true a.adapter=thor2");
    assertThat(number(result, "statuses.SUCCESS")).isEqualTo(1024);
    assertThat(result.at("hosts.b.counters.cqe_writes").asLong()).isEqualTo(1024);
  }

  @ParameterizedTest
  @ValueSource(strings = {"poll", "event"})
  void theDriverFlushesWithoutCqes(String completion) {
    Result result =
        run(
            "fabric.loss=100% .qp.timeout=4 .depth=32 .messages_per_qp=32 .completion="
                + completion);
    assertThat(result.at("workloads.w.statuses").toString())
        .contains("\"RETRY_EXC_ERR\":1", "\"WR_FLUSH_ERR\":31");
    // The error, and a terminal CQE in each of the QP's CQs.
    assertThat(counter(result, "cqe_writes")).isBetween(2L, 3L);
  }

  @ParameterizedTest
  @CsvSource({
    ".qp.type=uc, bnxt_re has no UC",
    ".qp.type=xrc .op=send, bnxt_re has no XRC",
    "a.adapter=bcm57414 .op=fetch_add .size=8, fetch_add",
    "fabric.layer=ib, thor"
  })
  void whatTheAdapterLacksIsRefusedByName(String settings, String message) {
    assertThatThrownBy(() -> run(settings))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}
