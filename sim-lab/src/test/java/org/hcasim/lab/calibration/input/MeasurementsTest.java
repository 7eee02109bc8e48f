package org.hcasim.lab.calibration.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.TextInput;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.junit.jupiter.api.Test;

/** The figures in these pastes are made up. */
class MeasurementsTest {
  private static final String BANDWIDTH =
      """
      ---------------------------------------------------------------------------------------
                          RDMA_Read BW Test
       Dual-port       : OFF\t\tDevice         : mlx5_1
       Number of qps   : 4\t\tTransport type : IB
       Connection type : RC\t\tUsing SRQ      : OFF
       TX depth        : 64
       CQ Moderation   : 50
       Mtu             : 1024[B]
       Link type       : Ethernet
       Outstand reads  : 8
      ---------------------------------------------------------------------------------------
       local address: LID 0000 QPN 0x0011 PSN 0x123456
       GID: 00:00:00:00:00:00:00:00:00:00:255:255:192:00:02:01
      ---------------------------------------------------------------------------------------
       #bytes     #iterations    BW peak[MB/sec]    BW average[MB/sec]   MsgRate[Mpps]
      Conflicting CPU frequency values detected: 1200.000000 != 2400.000000. CPU Frequency is not max.
       2          8000             7.70               7.63   \t\t   4.000000
       65536      8000             10010.00           10000.00\t\t   0.160000
      ...
      """;
  private static final String OLD_LATENCY =
      """
      me@box:~$ taskset 1 ib_send_lat -d mlx5_0 -I 64 -e peer | tee log
                          Send Latency Test
       TX depth        : 1
       Link type       : IB
       Max inline data : 0[B]
       #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]
       16      500          1.10           9.00         1.25
      """;
  private static final String RUN =
      """
      {"adapter": "thor", "link": {"layer": "RoCE", "gbps": 200}, "pcie": null, "switch_hops": 0,
       "command": "ib_write_bw -a", "points": [{"bytes": 4, "bw_gbps": 0.1, "mpps": 3.0}]}
      """;

  private final List<String> notices = new ArrayList<>();
  private Consumer<MeasuredRun> check = run -> {};

  @Test
  void theHeaderGivesTheFlagsAndMbIsMib() {
    MeasuredRun run = one(BANDWIDTH);
    assertThat(run.command())
        .isEqualTo(Command.parse("ib_read_bw -a -n 2000 -q 4 -c RC -t 64 -Q 50 -m 1024 -o 8"));
    assertThat(run.setup().link().layer()).isEqualTo(Layer.ROCE);
    assertThat(run.points().get(0).value()).isCloseTo(0.064, within(1e-9));
    assertThat(run.points().get(1).value()).isCloseTo(83.88608, within(1e-9));
  }

  @Test
  void theHeaderOutranksTheCommandLineWhichAddsWhatItLacks() {
    MeasuredRun run = one(OLD_LATENCY);
    assertThat(run.command()).isEqualTo(Command.parse("ib_send_lat -d mlx5_0 -I 0 -e -t 1 -n 500"));
    assertThat(run.points()).containsExactly(new MeasuredPoint(16, 1.25));
  }

  @Test
  void readsSeveralRunsAndEveryKindOfLatencyTable() {
    String nine =
        """
        $ ib_write_lat
         #bytes #iterations t_min[usec] t_max[usec] t_typical[usec] t_avg[usec] t_stdev[usec] 99% percentile[usec] 99.9% percentile[usec]
         2 1000 0.90 3.00 1.00 1.10 0.00 1.50 3.00
        $ ib_read_lat -D 4
         #bytes #iterations t_avg[usec] tps average
         2 1000000 2.00 500000.00
        """;
    assertThat(read(OLD_LATENCY + BANDWIDTH + nine))
        .extracting(run -> run.command().program().name() + " " + run.points().get(0).value())
        .containsExactly(
            "ib_send_lat 1.25", "ib_read_bw 0.064", "ib_write_lat 1.0", "ib_read_lat 2.0");
  }

  @Test
  void aPasteAsPeopleSaveItReadsTheSame() {
    List<UnaryOperator<String>> habits =
        List.of(
            text -> "\uFEFF" + text.replace("\n", "\r\n"),
            text -> "Résultats du 3 mai\n\n```\n" + text.replace("\n", "\n\n") + "```",
            text -> text.replace(' ', '\u00A0'),
            text -> text.replaceAll("(?m)^-+\n", "").replaceAll("[ \t]+", " "),
            text -> text.replaceAll("(?m)^", "> "),
            text -> text.replaceAll("(?m)^ (.*)", " \u001b[1;32m$1\u001b[0m"),
            text -> text.replaceAll("(?m)^", "2031-05-03T10:15:00.123Z "),
            text -> text.replaceAll("(?m)^", "May  3 10:15:00 box ib_read_bw[412]: "),
            text -> text.replaceAll("(?m)^", "INFO bench.py:88 [client] "),
            text -> text.replaceAll("(?m)^", "17 "),
            text -> text.replace("10000.00", "**10000.00**").replace("#", "\\#"),
            text ->
                text.replaceAll("(?<=[\\d\\]s]) {3}[ \t]*|\t\t +", " | ")
                    .replaceAll("(?m)^ (.*)", "| $1 |"),
            text -> text.replace("0.160000", "0.160000  <-- 2 runs gave this"),
            text ->
                text.replace(" 65536 ", "#3 0x55d0 in main () from /usr/bin/ib_read_bw\n 65536 "),
            text -> "The #bytes column of ib_read_bw looks odd\n{\"level\": \"info\"}\n" + text,
            text -> text.replace("BW Test", "BW Test (rack 2)").replace("0.160000", "0.160000,"),
            text -> text.replace(" 65536 ", "Here the send BW test is slower:\n 65536 "),
            text -> text.toUpperCase(Locale.ROOT),
            text -> text.replaceAll("(?<=[\\d\\]s]) {3}[ \t]*|\t\t +", ";").replace('.', ','));
    for (UnaryOperator<String> habit : habits) {
      assertThat(one(habit.apply(BANDWIDTH))).isEqualTo(one(BANDWIDTH));
    }
    assertThat(notices).isEmpty();
  }

  @Test
  void aRowOrTableThatCannotBeUsedIsLeftAsideByItsLine() {
    check = run -> Measurements.checkFlags(run, Setup.UNSTATED);
    for (String broken : List.of("10000.00", "10000.00 nan", "80.00 0.160000", "0.00 0.000000")) {
      notices.clear();
      assertThat(one(BANDWIDTH.replace("10000.00\t\t   0.160000", broken)).points()).hasSize(1);
      assertThat(notices)
          .singleElement()
          .asString()
          .startsWith("in.txt, line 18: this row is left aside");
    }
    for (String broken :
        List.of(OLD_LATENCY.replace("usec", "cycles"), OLD_LATENCY.replace("-e", "--odp"))) {
      notices.clear();
      assertThat(one(broken + BANDWIDTH)).isEqualTo(one(BANDWIDTH));
      assertThat(notices)
          .singleElement()
          .asString()
          .startsWith("in.txt, line 6: this table is left aside");
    }
  }

  @Test
  void aRowBelowAnotherCommandDoesNotJoinTheEarlierTable() {
    assertThat(
            one(OLD_LATENCY + "$ ib_send_lat -s 32 peer | tail -1\n 32 500 1.1 9.0 1.3").points())
        .hasSize(1);
    assertThat(notices).singleElement().asString().contains("line 9", "no line of headings");
  }

  @Test
  void aSecondHeaderWithoutItsTitleDoesNotJoinTheFirstRun() {
    assertThat(one(BANDWIDTH + BANDWIDTH.replace("RDMA_Read BW Test", "")))
        .isEqualTo(one(BANDWIDTH));
    assertThat(notices).singleElement().asString().contains("does not say which test");
  }

  @Test
  void aServersRowInTheClientsUnitIsLeftAside() {
    String server =
        """
        $ ib_read_bw -a
         #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]
         65536 8000 10010.00 10000.00 0.160000
        """;
    assertThat(one(server + BANDWIDTH)).isEqualTo(one(BANDWIDTH));
    assertThat(notices).singleElement().asString().contains("line 3", "not its #bytes times");
  }

  @Test
  void bothSidesOfARunCountOnceInAnyOrder() {
    String client = BANDWIDTH.replace("RDMA_Read", "Send");
    String server =
        client.replace("TX depth        : 64", "RX depth        : 32").replace("7.63", "7.62");
    List<String> serverLines = server.lines().toList();
    StringBuilder mixed = new StringBuilder();
    List<String> clientLines = client.lines().toList();
    for (int i = 0; i < clientLines.size(); i++) {
      mixed.append("node01: " + serverLines.get(i) + "\nnode02: " + clientLines.get(i) + "\n");
    }
    for (String both : List.of(server + client, client + server, mixed.toString())) {
      MeasuredRun run = one(both);
      assertThat(run.points()).isEqualTo(one(client).points());
      assertThat(run.command()).isEqualTo(one(client).command().with(Flag.RX_DEPTH, 32));
    }
    assertThat(notices).hasSize(3).allMatch(notice -> notice.contains("the server's side"));
    assertThat(read(server + client.replace("qps   : 4", "qps   : 2"))).hasSize(2);
    assertThat(read(client + client)).hasSize(2);
  }

  @Test
  void theHeadersQpsAreHalvedWherePerftestDoublesThem() {
    String dual = BANDWIDTH.replace("Dual-port       : OFF", "Dual-port       : ON");
    assertThat(one(dual).command().toString()).contains(" -q 2 ", " -n 2000 ", " -O");
    String xrc = BANDWIDTH.replace(": RC", ": XRC");
    assertThat(one(xrc).command().toString()).contains(" -q 4 ");
    assertThat(one(xrc.replace(" BW Test", " Bidirectional BW Test")).command().toString())
        .contains(" -q 2 ", " -n 4000 ");
    String latency = OLD_LATENCY.replace(" TX", " Number of qps : 2\n Connection type : XRC\n TX");
    assertThat(one(latency).command().toString()).contains(" -q 1 ");
  }

  @Test
  void theHeaderTellsOfEventsAndThePollBatch() {
    String more = " Test with events. Using mlx5_1_comp0\n CQE Poll Batch  : 4\n TX";
    assertThat(one(BANDWIDTH.replace(" TX", more)).command())
        .isEqualTo(one(BANDWIDTH).command().with(Flag.EVENTS, "").with(Flag.CQE_POLL, 4));
  }

  @Test
  void underRdmaCmTheHeadersMtuIsThePortsUnlessItRepeatsTheFlag() {
    assertThat(one("$ ib_read_bw \\\n -R peer\n" + BANDWIDTH).setup().assignments())
        .containsExactly("fabric.mtu=1024");
    assertThat(one("Run `ib_read_bw -R -m 1024 peer`\n" + BANDWIDTH).setup().assignments())
        .isEmpty();
    assertThat(notices).singleElement().asString().contains("only repeats -m");
  }

  @Test
  void namesTheLineAndTheCauseIfNothingCanBeUsed() {
    refused(
        OLD_LATENCY.replace("1.25", ""),
        "in.txt, line 7: this row cannot be used: it has 4 cells under 5");
    refused(
        BANDWIDTH.replace("MB/sec", "Gb/sec"),
        "in.txt, line 17: this row cannot be used: its BW average");
    refused(OLD_LATENCY + " 16 500 1.1 9.0 1.2\n".repeat(5000), "past the limit of 5000 points");
    refused(BANDWIDTH.replace("RDMA_Read BW Test", ""), "does not say which test");
    refused(OLD_LATENCY.replace("usec", "cycles"), "without -C");
    refused("hello", "no perftest table");
    refused(RUN.replace("\"mpps\"", "\"mps\""), "did you mean \"mpps\"");
    refused(RUN.replace("\"bytes\": 4", "\"bytes\": 4.5"), "in.txt, line 2");
    refused(RUN.replace("_bw -a", "_lat"), "needs lat_us");
    refused(RUN.replace("{\"adapter\"", "{\"format\": 2, \"adapter\""), "newer hcasim");
  }

  @Test
  void jsonPrefersTheMessageRateWhereGbpsIsCoarse() {
    assertThat(one("\uFEFF" + RUN).points().get(0).value()).isCloseTo(0.096, within(1e-9));
    assertThat(Measurements.published())
        .hasSize(76 + 63)
        .flatMap(MeasuredRun::points)
        .hasSize(426 + 639);
  }

  @Test
  void readsPerftestsOwnJsonInEitherUnit() {
    String file =
        """
        {"test_info": {"test": "RDMA_Write_Bidirectional_BW_Test", "Number_of_qps": 2, "TX_depth": 64},
         "results": {"MsgSize": 4096, "n_iterations": 2000, "BW_average": %s, "MsgRate": 1.000000}}
        """;
    for (String average : List.of("32.77", "3906.25")) {
      MeasuredRun run = read(file.formatted(average)).get(0);
      assertThat(run.command().toString())
          .contains("ib_write_bw", "-b", "-q 2", "-t 64", "-n 1000");
      assertThat(run.points().get(0).value()).isBetween(32.76, 32.78);
    }
    String latency =
        """
        {"test_info": {"test": "Atomic_CMP_AND_SWAP_Latency_Test"},
         "results": {"MsgSize": 8, "n_iterations": 1000, "t_typical": 2.5, "t_avg": 2.7}}
        """;
    MeasuredRun run = read(latency).get(0);
    assertThat(run.command().toString()).contains("ib_atomic_lat", "CMP_AND_SWAP");
    assertThat(run.points().get(0).value()).isEqualTo(2.5);
  }

  @Property(seed = "3", tries = 1500)
  void aDamagedFileGivesRunsOrAClearError(
      @ForAll @IntRange(max = 2) int kind,
      @ForAll @IntRange(max = 1100) int place,
      @ForAll @IntRange(max = 12) int removed,
      @ForAll
          @StringLength(max = 4)
          @Chars({'0', '9', '.', ',', ' ', '\n', '#', '[', ']', '-', ':', 'e', '"', '{'})
          String inserted) {
    String text = List.of(BANDWIDTH, OLD_LATENCY, RUN).get(kind);
    int at = place % text.length();
    try {
      assertThat(
              read(
                  text.substring(0, at)
                      + inserted
                      + text.substring(Math.min(at + removed, text.length()))))
          .flatMap(MeasuredRun::points)
          .isNotEmpty()
          .allMatch(point -> point.sizeBytes() > 0 && point.value() > 0 && point.value() < 1e18);
    } catch (BadInputException refusal) {
      assertThat(refusal.getMessage()).startsWith("in.txt");
    }
  }

  private void refused(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  private MeasuredRun one(String text) {
    List<MeasuredRun> runs = read(text);
    assertThat(runs).hasSize(1);
    return runs.get(0);
  }

  private List<MeasuredRun> read(String text) {
    return Measurements.read(
        TextInput.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "in.txt"),
        "in.txt",
        check,
        notices::add);
  }
}
