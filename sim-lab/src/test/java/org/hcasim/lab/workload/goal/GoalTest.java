package org.hcasim.lab.workload.goal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Schedules against arithmetic. One way takes 1 ms, beside which the hosts' own time is small. */
class GoalTest {
  private static final double MS = 1e6;
  private static final double HOSTS_NS = 50_000;

  @TempDir Path folder;

  /** A semicolon ends a line, and the expected ends are in ms. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          eager           | 0 | 1 | send 8b to 1 | recv 8b from 0
          at the limit    | 0 | 1 | send 65535b to 1 | recv 65535b from 0
          rendezvous      | 4 | 3 | send 65536b to 1 | recv 65536b from 0
          late receive    | 8 | 7 | send 65536b to 1 | a: calc 5000000; b: recv 65536b from 0; b requires a
          unexpected      | 0 | 5 | send 8b to 1 | a: calc 5000000; b: recv 8b from 0; b requires a
          ping-pong       | 2 | 1 | send 8b to 1; recv 8b from 1 | b requires a; a: recv 8b from 0; b: send 8b to 0
          one cpu         | 5 | 0 | calc 2000000; calc 3000000 |
          two cpus        | 3 | 0 | calc 2000000; calc 3000000 cpu 1 |
          requires        | 5 | 0 | a: calc 2000000; b: calc 3000000 cpu 1; b requires a |
          irequires       | 4 | 0 | z: calc 1000000; a: calc 2000000; a requires z; b: calc 3000000 cpu 1; b irequires a |
          tags            | 2 | 6 | send 8b to 1 tag 1; c: calc 2000000 cpu 1; s: send 8b to 1 tag 2; s requires c | r: recv 8b from 0 tag 2; recv 8b from 0 tag 1; c: calc 3000000; c requires r
          wildcards       | 2 | 4 | send 8b to 1 tag 1; c: calc 2000000 cpu 1; s: send 8b to 1 tag 2; s requires c | r: recv 8b from -1 tag -1; recv 8b from 0 tag -1; c: calc 3000000 cpu 1; c requires r
          oldest receive  | 2 | 4 | send 8b to 1; c: calc 2000000 cpu 1; s: send 8b to 1; s requires c | r: recv 8b from -1; recv 8b from 0; c: calc 3000000 cpu 1; c requires r
          receiver's cpu  | 2 | 9 | send 8b to 1; recv 8b from 1 | calc 9000000; r: recv 8b from 0 cpu 1; s: send 8b to 0 cpu 1; s requires r
          to itself       | 2 | 0 | send 99999b to 0; a: calc 2000000; b: recv 99999b from 0; b requires a |
          """)
  void ranksEndWhenArithmeticSays(
      String name, int firstMs, int secondMs, String first, String second) throws IOException {
    Result result = run(List.of(first, second == null ? "" : second), "verify_data=true");
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(result, "schedule.rank_finish_ns[0]"))
        .as(name)
        .isBetween(firstMs * MS, firstMs * MS + HOSTS_NS);
    assertThat(number(result, "schedule.rank_finish_ns[1]"))
        .as(name)
        .isBetween(secondMs * MS, secondMs * MS + HOSTS_NS);
    assertThat(number(result, "schedule.finish_ns"))
        .isCloseTo(Math.max(firstMs, secondMs) * MS, within(HOSTS_NS));
  }

  @Test
  void theEagerLimitChoosesTheProtocol() throws IOException {
    Result result = run(List.of("send 8b to 1", "recv 8b from 0"), ".eager_limit=7");
    assertThat(number(result, "latency_ns.mean")).isCloseTo(3 * MS, within(HOSTS_NS));
    assertThat(number(result, "messages")).isEqualTo(1);
    assertThat(number(result, "bytes")).isEqualTo(8);
  }

  @Test
  void twoNicsCarryTwiceAsMuch() throws IOException {
    double[] finishNs = new double[2];
    for (int nic = 0; nic < 2; nic++) {
      List<String> ranks =
          List.of(
              "send 5000000b to 1; send 5000000b to 1 tag 1 nic " + nic,
              "recv 5000000b from 0; recv 5000000b from 0 tag 1 nic " + nic);
      finishNs[nic] =
          number(
              run(ranks, "hosts.a.adapters_per_host=2", "fabric.link_delay=10ns"),
              "schedule.finish_ns");
    }
    assertThat(finishNs[0]).isCloseTo(8 * 10e6 / 100, withinPercentage(6));
    assertThat(finishNs[1]).isCloseTo(8 * 5e6 / 100, withinPercentage(6));
  }

  @Test
  void aDeadlockNamesTheRanksAndWhatEachWaitsFor() throws IOException {
    Result result =
        run(
            List.of(
                "s: send 70000b to 1; r: recv 70000b from 1; r requires s",
                "s: send 70000b to 0; r: recv 70000b from 0; r requires s",
                "recv 1b from -1 tag 9"));
    assertThat(result.outcome()).isEqualTo(Outcome.STALLED);
    assertThat(findings(result, "stall"))
        .singleElement()
        .asString()
        .contains(
            "Rank 0 waits for send 70000b to 1 tag 0 (line 3).",
            "Rank 1 waits for send 70000b to 0 tag 0 (line 8).",
            "Rank 2 waits for recv 1b from any rank tag 9 (line 13).",
            "eager_limit");
    assertThat(number(result, "schedule.unfinished")).isEqualTo(5);
  }

  @Test
  void aSendThatNothingReceivesIsReported() throws IOException {
    Result result = run(List.of("send 8b to 1 tag 4", ""));
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(findings(result, "warning"))
        .singleElement()
        .asString()
        .contains("rank 0's send 8b to 1 tag 4");
  }

  @Test
  void aScheduleThatDoesNotFitItsHostsOrItsDigestIsRefused() {
    assertThatThrownBy(() -> run(List.of("", "", "", "")))
        .hasMessageContaining("has 4 ranks, and from selects 3 hosts");
    assertThatThrownBy(() -> run(List.of("send 8b to 1 nic 1", "")))
        .hasMessageContaining("line 3: there is no nic 1");
    assertThatThrownBy(() -> run(List.of(""), ".schedule_sha256=00"))
        .hasMessageContaining("the schedule has changed");
    assertThatThrownBy(() -> run(List.of(""), ".depth=4"))
        .hasMessageContaining("cannot be used with the pattern goal");
  }

  private Result run(List<String> ranks, String... settings) throws IOException {
    StringBuilder text = new StringBuilder("num_ranks " + ranks.size() + "\n");
    for (int rank = 0; rank < ranks.size(); rank++) {
      text.append("rank " + rank + " {\n" + ranks.get(rank).replace(';', '\n') + "\n}\n");
    }
    Path file = Files.writeString(folder.resolve("s.goal"), text);
    return Runs.run(
        Stream.concat(
                Stream.of(
                    "hosts.a.count=3",
                    "fabric.link_delay=500us",
                    "workloads.w={\"pattern\":\"goal\",\"from\":\"a\",\"schedule\":\""
                        + file
                        + "\"}"),
                Stream.of(settings))
            .toArray(String[]::new));
  }
}
