package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.core.param.JsonReader;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A calibration's rate limits, on other hardware than was measured. */
class CeilingReviewTest {
  private static final String HELD_BACK = "The rate is held back by";
  private static final String FIT =
      """
      {"format": 2, "profile": "connectx-5", "setup": "--link ib:100 --hops 1",
       "pcie": {"root_rate": "60Gbps", "strict_write_rate": "30Gbps"},
       "socket_link": {"rate": "40Gbps"},
       "gpu_paths": {"pix": {"read_rate": "50Gbps", "write_rate": "100Gbps"}}}
      """;
  private static final ScenarioSource MEASURED =
      ScenarioSource.parse(
          """
          {"hosts": {"node": {"count": 2, "adapter": "connectx-5", "calibration": %s}},
           "fabric": {"layer": "ib", "rate": "100Gbps"},
           "workloads": {"w": {"from": "node[0]", "to": "node[1]", "size": "64KiB", "depth": 32,
                               "messages_per_qp": 400}}}
          """
              .formatted(FIT));
  private static final String NEWER = "hosts.node.adapter=connectx-7 fabric.rate=400Gbps";

  private static Result run(String changes) {
    return Runner.run(MEASURED.withAll(List.of(changes.split(" ", -1))).check());
  }

  private static List<String> told(Result result) {
    return result
        .fields()
        .findingTexts(Finding.Kind.ACCURACY)
        .filter(text -> text.startsWith(HELD_BACK))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          seed=1                                    | pcie.root_rate         | 60
          hosts.node.pcie.relaxed_ordering=false    | pcie.strict_write_rate | 30
          workloads.w.memory=far                    | socket_link.rate       | 40
          workloads.w.memory=gpu hosts.node.gpus={} | gpus.read_rate         | 50
          """)
  void theCeilingThatSetsTheRateIsNamed(String placement, String key, int gbps) {
    Result result = run(NEWER + " " + placement);
    assertThat(result.number("workloads.w.gbps")).isBetween(0.95 * gbps, 1.0 * gbps);
    assertThat(told(result))
        .singleElement()
        .asString()
        .startsWith(HELD_BACK + " hosts.node." + key + " of " + gbps + "Gbps, which");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hosts.node.pcie.gen=4 | fitted with a Gen3 x16 slot. This run has a Gen4 x16 slot,
          fabric.rate=200Gbps   | fitted with the link ib:100. This run has the link ib:200,
          hosts.node.adapter=connectx-6 hosts.node.pcie.gen=3 | fitted with connectx-5. This run has connectx-6,
          """)
  void eachChangeOfHardwareCounts(String change, String sentence) {
    assertThat(told(run(change))).singleElement().asString().contains(sentence);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "seed=1",
        NEWER + " workloads.w.size=64",
        NEWER + " hosts.node.pcie.root_rate=70Gbps"
      })
  void nothingIsSaidOfTheMeasuredHardwareOfAnUnreachedCeilingOrOfTheUsersOwn(String changes) {
    assertThat(told(run(changes))).isEmpty();
  }

  @Test
  void theValueThatItGivesLiftsTheCeiling() {
    assertThat(told(run(NEWER)).get(0)).endsWith("set that key to 800Gbps.");
    assertThat(run(NEWER + " hosts.node.pcie.root_rate=800Gbps").number("workloads.w.gbps"))
        .isGreaterThan(300);
  }

  @Test
  void aResultsScenarioGivesTheSameFinding() {
    Result first = run(NEWER);
    Result again =
        Runner.run(ScenarioSource.of(first.fields().scenario(), "result", Path.of("")).check());
    assertThat(told(again)).isNotEmpty().isEqualTo(told(first));
  }

  @ParameterizedTest
  @CsvSource({"connectx-7, 65536, 2", "connectx-7, 64, 0", "connectx-5, 65536, 0"})
  void perftestSaysItOfEachHost(String adapter, int sizeBytes, int notices) {
    Calibration fit = Calibration.read(JsonReader.argument(FIT, "fit", "fit"), Path.of(""));
    Perftest test =
        new Perftest(
            new Setup(adapter, Setup.Link.parse("ib:100"), null, null, fit, List.of()),
            Command.parse("ib_write_bw -n 400"),
            false);
    assertThat(test.notices(List.of(test.run(sizeBytes))))
        .filteredOn(text -> text.startsWith(HELD_BACK))
        .hasSize(notices)
        .allMatch(text -> text.contains("pcie.root_rate of 60Gbps, which"));
  }
}
