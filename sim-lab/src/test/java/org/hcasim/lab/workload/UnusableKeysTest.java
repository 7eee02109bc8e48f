package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.run;

import org.hcasim.core.BadInputException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A key that a workload cannot use is named in a finding or a refusal. */
class UnusableKeysTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".qp.min_rnr_timer=1 | qp.min_rnr_timer",
        ".op=send .qp.rnr_retry=3 | qp.rnr_retry",
        ".qp.timeout=20 | qp.timeout",
        ".receiver.depth=4 | receiver.depth",
        ".cq.moderation.count=4 | cq.moderation",
        ".op=fetch_add .size=64 | size",
        ".op=read .inline=true | inline",
        ".fence=true | fence",
        ".rpc.service_time=1us | rpc",
        ".peers=2 | peers",
        ".thread_depth=1000 | thread_depth",
      })
  void aKeyWithoutEffectIsNamed(String settings, String key) {
    assertThat(findings(run(settings.split(" ", -1)), "no_effect"))
        .singleElement()
        .asString()
        .startsWith("workloads.w." + key + " ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".to=a | workloads.w.to | itself",
        ".to=c | workloads.w.to | unknown host group",
        ".qp.type=ud | workloads.w.qp.type | cannot carry",
        ".qp.type=ud .op=send .size=8KiB | workloads.w.size | one packet",
        ".duration=1ms | workloads.w.duration | not both",
        ".op=read .qp.max_rd_atomic=200 | workloads.w.qp.max_rd_atomic | at most",
        ".inline=true .qp.max_inline_data=64 | workloads.w.inline | does not fit",
        ".footprint=100 | workloads.w.footprint | at least",
        ".op={\"rpc\":1,\"read\":1} | workloads.w.op | mixed",
        "hosts.a.driver=kernel .op=fetch_add | workloads.w.op | kernel driver",
        "verify_data=true .size=1GiB | workloads.w.size | verify_data",
        "hosts.a.count=3 .qps=1000000 | workloads.w.qps | limit",
      })
  void whatCannotRunIsRefusedByItsKey(String settings, String path, String cause) {
    assertThatThrownBy(() -> run(settings.split(" ", -1)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(path, cause);
  }
}
