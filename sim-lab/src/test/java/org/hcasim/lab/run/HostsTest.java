package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit of a host gives the rate that its arithmetic says, and is named in the verdict. */
class HostsTest {
  private static final String BULK = ".size=64KiB .depth=16 .messages_per_qp=400 ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hosts.a.memory_rate=40Gbps | 40 | memory | memory_rate",
        "hosts.b.memory_rate=40Gbps hosts.*.adapters_per_host=4 .qps=4 | 40 | memory | memory_rate",
        ".memory=far hosts.b.socket_link.rate=30Gbps | 30 | memory | sockets",
        ".memory.from=gpu hosts.a.gpus.read_rate=20Gbps hosts.a.gpus.write_rate=50Gbps | 20 | memory | out of a GPU",
        ".memory.from=gpu .op=read hosts.a.gpus.read_rate=20Gbps hosts.a.gpus.write_rate=50Gbps | 50 | memory | into a GPU",
        ".memory=gpu hosts.*.gpus.read_rate=20Gbps hosts.*.adapters_per_host=2 .qps=2 | 40 | memory | out of a GPU",
        ".memory=gpu hosts.*.gpus.read_rate=20Gbps hosts.*.gpus.count=1 hosts.*.adapters_per_host=2 .qps=2 | 20 | memory | out of a GPU",
        ".memory.to=gpu hosts.b.gpus.write_rate=25Gbps verify_data=true .registration=local_invalidate | 25 | memory | into a GPU",
        "hosts.b.pcie.relaxed_ordering=false hosts.b.pcie.strict_write_rate=35Gbps | 35 | bus | relaxed_ordering",
        // The run ends before the link widens.
        ".memory=far hosts.b.socket_link.rate=60Gbps hosts.b.socket_link.widen_writes_after=100ms | 30 | memory | widen_writes_after",
        ".memory.from=gpu hosts.a.gpus.path=sys hosts.a.gpus.read_rate=80Gbps hosts.a.socket_link.widen_reads_after=100ms | 40 | memory | half width",
        "hosts.a.pcie.root_rate=45Gbps | 45 | bus | root_rate",
        // One page of 4 KiB in each walk of 2 us.
        ".footprint=1GiB hosts.b.iommu.walkers=1 hosts.b.iommu.miss_cost=2us | 16.384 | memory | IOMMU",
      })
  void aLimitSetsTheRateAndIsNamed(String settings, double gbps, String resource, String word) {
    Result result = run(BULK + settings);

    assertThat(Runs.number(result, "gbps")).isCloseTo(gbps, withinPercentage(2));
    assertThat(Runs.text(result, "bottleneck.resource")).isEqualTo(resource);
    assertThat(Runs.text(result, "bottleneck.explanation")).contains(word);
  }

  @Test
  void anIommuThatNoPayloadPassesIsAFinding() {
    String gpus = BULK + "hosts.b.iommu=true .memory=gpu hosts.*.gpus.path=";

    assertThat(run(gpus + "pix").text()).contains("hosts.b.iommu had no effect");
    assertThat(run(gpus + "node").text()).doesNotContain("iommu had no effect");
  }

  @Test
  void aGpuUnderTheAdaptersSwitchPassesTheHostsLimitsBy() {
    String slowHost =
        BULK
            + "hosts.*.memory_rate=10Gbps hosts.*.pcie.upstream.lanes=1 hosts.*.pcie.relaxed_ordering=false hosts.*.pcie.strict_write_rate=10Gbps .memory=gpu hosts.*.gpus.path=";

    assertThat(Runs.number(run(slowHost + "pix"), "gbps")).isGreaterThan(90);
    assertThat(Runs.number(run(slowHost + "node"), "gbps")).isLessThan(10.1);
  }

  @ParameterizedTest
  @CsvSource({"write, from, 2000", "read, to, 2000", "read, from, 1000", "fetch_add, to, 2000"})
  void aReadCrossesTheSocketLinkTwiceAndAWriteOnce(String op, String end, double addedNs) {
    String one =
        ".size=256 .depth=1 hosts.*.socket_link.latency=1us hosts.*.socket_link.rate=1000Gbps .op="
            + op;

    assertThat(
            Runs.number(run(one + " .memory." + end + "=far"), "latency_ns.p50")
                - Runs.number(run(one), "latency_ns.p50"))
        .isCloseTo(addedNs, within(30.0));
  }

  @Test
  void aLoadedSocketLinkLosesHalfOfItsTimeToWidenAndALightlyLoadedOneStaysNarrow() {
    String far = ".memory.to=far hosts.b.socket_link.rate=40Gbps ";
    String saving = " hosts.b.socket_link.widen_writes_after=";
    String light = far + ".size=4KiB .depth=1 .messages_per_qp=200";

    assertThat(
            Runs.number(run(far + BULK.strip() + saving + "2ms"), "duration_ns")
                - Runs.number(run(far + BULK.strip()), "duration_ns"))
        .isCloseTo(1e6, withinPercentage(5));
    // 4 KiB take 819 ns at 40 Gb/s, and as much again at half width.
    assertThat(p50(light + saving + "50us") - p50(light)).isCloseTo(819, within(10.0));
  }

  @Test
  void anIommuCostsNothingWithinItsReach() {
    String reads = ".op=read .size=256 .depth=1 .messages_per_qp=1000 .footprint=";

    assertThat(p50(reads + "128KiB hosts.b.iommu=true")).isEqualTo(p50(reads + "128KiB"));
    assertThat(p50(reads + "16MiB hosts.b.iommu=true") - p50(reads + "16MiB"))
        .isCloseTo(330, within(20.0));
  }

  @Test
  void jitterOnlyAddsTimeAndFollowsTheSeed() {
    String reads = ".op=read .size=64 .depth=1 .messages_per_qp=3000";
    String noisy = reads + " hosts.a.jitter.noise=1us";
    Result result = run(noisy);

    assertThat(Runs.number(result, "latency_ns.min"))
        .isGreaterThanOrEqualTo(Runs.number(run(reads), "latency_ns.min"));
    // The median of an exponential is ln 2 of its mean, and its 99th percentile ln 100.
    assertThat(Runs.number(result, "latency_ns.p50") - p50(reads))
        .isCloseTo(693, withinPercentage(10));
    assertThat(Runs.number(result, "latency_ns.p99") - p50(reads))
        .isCloseTo(4605, withinPercentage(15));
    assertThat(run(noisy).json()).isEqualTo(result.json());
    assertThat(p50(noisy + " seed=2")).isNotEqualTo(p50(noisy));
  }

  @Test
  void anotherAdapterKeepsTheHost() {
    JsonNode before = run("hosts.a.adapter=connectx-5").at("scenario.hosts.a");
    for (String adapter : List.of("connectx-7", "connectx-8", "thor")) {
      JsonNode after = run("hosts.a.adapter=" + adapter).at("scenario.hosts.a");
      for (String key : List.of("/cpu", "/pcie/latency", "/adapter/path_delay")) {
        assertThat(after.at(key)).as(adapter + key).isEqualTo(before.requiredAt(key));
      }
    }
  }

  @Test
  void aCalibrationOfFormat1KeepsTheHostThatItWasFittedOn() {
    String calibration =
        "hosts.a.adapter=connectx-7 hosts.a.calibration.profile=connectx-7 hosts.a.calibration.format=";

    assertThat(run(calibration + 1).at("scenario.hosts.a.cpu.post_cost").asText())
        .isEqualTo("276ns");
    assertThat(run(calibration + 2).at("scenario.hosts.a.cpu"))
        .isEqualTo(run(".size=64").at("scenario.hosts.a.cpu"));
  }

  @Test
  void aDefaultCeilingSaysThatItIsAnEstimate() {
    String far = ".memory.to=gpu hosts.b.gpus.path=sys";

    assertThat(Runs.findings(run(far), "accuracy"))
        .anyMatch(text -> text.contains("gpus.write_rate") && text.contains("estimate"));
    assertThat(
            Runs.findings(
                run(far + " hosts.b.gpus.write_rate=9Gbps hosts.b.gpus.read_rate=9Gbps"),
                "accuracy"))
        .isEmpty();
    assertThat(Runs.findings(run("hosts.b.gpus.path=sys"), "no_effect"))
        .anyMatch(text -> text.startsWith("hosts.b.gpus "));
  }

  @Test
  void whatCannotWorkIsRefused() {
    assertThatThrownBy(() -> run(".memory=gpu")).hasMessageContaining("a has no GPU");
    assertThatThrownBy(() -> run(".memory=gpu hosts.*.gpus.path=pix .size=8 .inline=true"))
        .hasMessageContaining("cannot read a GPU's memory");
  }

  private static double p50(String settings) {
    return Runs.number(run(settings), "latency_ns.p50");
  }

  private static Result run(String settings) {
    return Runs.run(settings.split(" ", -1));
  }
}
