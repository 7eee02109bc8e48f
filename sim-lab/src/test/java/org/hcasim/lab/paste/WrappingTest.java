package org.hcasim.lab.paste;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.decode.DecodedLog;
import org.hcasim.lab.decode.Decoder;
import org.hcasim.lab.decode.LogDecoder;
import org.hcasim.lab.importer.Importer;
import org.hcasim.lab.nccl.Nodes;
import org.hcasim.lab.nccl.TableReader;
import org.hcasim.lab.perftest.Setup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of paste, wrapped at every width from 60 columns. The figures are made up. */
class WrappingTest {
  private static final String LATENCY =
      """
                          RDMA_Write Latency Test
       #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]    t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec]
       64      1000          1.21           25.19        11.27               11.31            0.04            12.37                   25.19
       128     1000          1.22           26.19        11.28               11.32            0.05            12.38                   26.19
      """;
  private static final String BANDWIDTH =
      """
                          RDMA_Write BW Test
       #bytes     #iterations    BW peak[MiB/sec]    BW average[MiB/sec]   MsgRate[Mpps]
       64         5000             200.00             195.37                     3.200999
      """;

  @Test
  void perftestsTablesAreJoinedAgain() {
    List<String> notices = new ArrayList<>();
    List<MeasuredRun> runs = runs(LATENCY + BANDWIDTH, notices::add);
    assertThat(runs.get(0).points().get(1))
        .isEqualTo(new MeasuredPoint(128, 11.28, MeasuredPoint.Tail.of(12.38, 26.19)));

    wrapped(LATENCY + BANDWIDTH)
        .forEach(text -> assertThat(runs(text, notices::add)).as(text).isEqualTo(runs));
    assertThat(runs(LATENCY + "7\n" + BANDWIDTH + "12\n", notices::add)).isEqualTo(runs);
    assertThat(notices).isEmpty();
  }

  @Test
  void aFigureUnderAWholeRowIsNoPartOfIt() {
    List<String> notices = new ArrayList<>();
    assertThat(runs(LATENCY + "12.34\n" + BANDWIDTH + "0.51\n", notices::add))
        .isEqualTo(runs(LATENCY + "\n" + BANDWIDTH, notices::add));
    assertThat(notices).isEmpty();
  }

  @Test
  void perftestsCommandLine() {
    assertSameOrNamed(
        "me@node-a:~/src/perftest$ numactl -N 0 ./ib_write_bw -d mlx5_0 -F --use_cuda=0 --mr_per_qp --tx-depth=16 node-b\n"
            + BANDWIDTH,
        WrappingTest::runs);
  }

  @Test
  void ncclTests() {
    assertSameOrNamed(
        """
        me@login:~$ mpirun -np 2 --bind-to none -x NCCL_ALGO=Ring -x NCCL_IB_QPS_PER_CONNECTION=16 -x NCCL_PROTO=LL128 ./build/all_reduce_perf -b 1M
        #  Rank  0 Group  0 Pid   4001 on      gpu-a device  0 [0000:07:00] NVIDIA A100-SXM4-80GB
        #  Rank  1 Group  0 Pid   4002 on      gpu-b device  0 [0000:07:00] NVIDIA A100-SXM4-80GB
             1048576        262144     float     sum      -1    104.9   10.00   10.00      0    104.0   10.08   10.08      0
        # Avg bus bandwidth    : 10.03
        """,
        (text, notices) -> TableReader.read(text, "in.txt", Nodes.UNSTATED, notices));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        3b:00.0 Ethernet controller: Mellanox Technologies MT2892 Family [ConnectX-6 Dx]
                LnkSta: Speed 16GT/s, Width x16
        """,
        """
        Switch  40 "S-00000000000000a1"         # "leaf" enhanced port 0 lid 1 lmc 0
        [1]     "H-00000000000000b1"[1](b1)             # "gpu1 Mellanox ConnectX-6" lid 2 4xEDR
        [2]     "H-00000000000000b2"[1](b2)             # "gpu2 Mellanox ConnectX-6" lid 3 4xEDR
        """
      })
  void aMachinesTools(String output) {
    assertSameOrNamed(
        output,
        (text, notices) -> {
          Importer importer = new Importer(List.of(), null);
          importer.add("in.txt", text);
          Importer.ImportedScenario scenario = importer.finish();
          scenario.warnings().forEach(notices);
          return scenario.text().replaceAll("(?m)^\\s*//.*\n", "");
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gpu-a:41:42 [0] transport/net_ib.cc:1295 NCCL WARN NET/IB : Got completion from peer 10.0.0.2<4567> with error 12, opcode 0, len 0, vendor err 129",
        "Completion with error at client, after a long run on the second rail. Failed status 12: wr_id 0 syndrom 0x81"
      })
  void anErrorLine(String line) {
    assertSameOrNamed(
        line,
        (text, notices) -> {
          DecodedLog log =
              new LogDecoder(null, new Decoder.Known(null, null, null, null))
                  .decode(text, "in.txt");
          log.notices().forEach(notices);
          return log.json().stream()
              .map(each -> each.path("status") + " " + each.path("vendor_err"))
              .toList();
        });
  }

  @Test
  void longLinesThatAreWholeGetNoNotice() {
    List<String> notices = new ArrayList<>();
    String command =
        "me@node-a:~/src/perftest$ numactl -N 0 ./ib_write_bw -d mlx5_0 -F --use_cuda=0 node-b\n";
    String error =
        "gpu-a:41:42 [0] NCCL WARN NET/IB : Got completion with error %s, opcode 0, len 0, vendor err %s\n";

    assertThat(runs(command + "initializing CUDA\n" + BANDWIDTH, notices::add)).hasSize(1);
    notices.addAll(
        new LogDecoder(null, new Decoder.Known(null, null, null, null))
            .decode(error.formatted(12, 129) + error.formatted(5, 249) + "Job 7 failed\n", "in.txt")
            .notices());

    assertThat(notices).isEmpty();
  }

  private static List<MeasuredRun> runs(String text, Consumer<String> notices) {
    Setup stated = new Setup("connectx-6", null, null, null, null, List.of());
    return Measurements.in(List.of(new InputText("in.txt", text)), stated, notices);
  }

  /** The whole text gets no notice, and some widths do change what is read. */
  private static void assertSameOrNamed(
      String whole, BiFunction<String, Consumer<String>, Object> reader) {
    List<String> told = new ArrayList<>();
    Object expected = reader.apply(whole, told::add);
    assertThat(told).isEmpty();
    int changed = 0;
    for (String text : wrapped(whole).toList()) {
      told.clear();
      try {
        if (reader.apply(text, told::add).equals(expected)) {
          continue;
        }
      } catch (BadInputException refusal) {
        told.add(refusal.getMessage());
      }
      assertThat(told).as(text).anyMatch(each -> each.contains("wrapped"));
      changed++;
    }
    assertThat(changed).isPositive();
  }

  /** As a terminal does it, at any character, and as a mail program does, at a space. */
  private static Stream<String> wrapped(String text) {
    return IntStream.rangeClosed(60, 150)
        .boxed()
        .flatMap(
            columns ->
                Stream.of(
                    text.replaceAll(".{" + columns + "}(?=.)", "$0\n"),
                    text.replaceAll(
                            "(?=.{%d})(.{1,%d}) ++|(.++)".formatted(columns + 1, columns), "$0\n")
                        .replace("\n\n", "\n")));
  }
}
