package org.hcasim.lab.nccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.junit.jupiter.api.Test;

/** Tables as nccl-tests' versions print them. The figures are made up. */
class TableReaderTest {
  static final String PASTED =
      """
      $ mpirun -np 2 -x NCCL_ALGO=Ring ./build/all_reduce_perf -b 1M -e 1G -f 1024
      # Using devices
      #  Rank  0 Group  0 Pid   4001 on      gpu-a device  0 [0x07] NVIDIA A100-SXM4-80GB
      #  Rank  1 Group  0 Pid   4002 on      gpu-b device  0 [0000:07:00] NVIDIA A100-SXM4-80GB
      #       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
           1048576        262144     float     sum      -1    104.9   10.00   10.00      0    104.0   10.08   10.08      0
      gpu-a:4001:4001 [0] NCCL INFO comm 0x55 rank 0 nranks 2
        1073741824     268435456     float     sum      -1   107374   10.00   10.00      0   107000   10.03   10.03      0
      # Avg bus bandwidth    : 10.03
      """;

  static final String OUTPUT_FILE =
      """
      {"version": 3, "args": ["./build/alltoall_perf", "-g", "4"], "env": ["HOME=/", "NCCL_PXN_DISABLE=1"],
       "nccl_version": 23000,
       "config": {"nthreads": 1, "ngpus": 4, "devices": [
         {"rank": 0, "group": 0, "hostname": "a", "device_info": "NVIDIA H100"},
         {"rank": 4, "group": 0, "hostname": "b", "device_info": "NVIDIA H100"}]},
       "results": [{"size": 1048576, "count": 32768, "type": "float", "redop": "none", "root": "    -1",
         "out_of_place": {"time": 131.072000, "alg_bw": 8.000000, "bus_bw": 7.000000, "nwrong": null}}]}
      """;

  private static final List<MeasuredTable.Point> POINTS =
      List.of(new MeasuredTable.Point(1 << 20, 104.9), new MeasuredTable.Point(1 << 30, 107374));

  private final List<String> notices = new ArrayList<>();

  @Test
  void readsTheRanksAndVariablesInEveryForm() {
    for (String text :
        List.of(
            PASTED,
            PASTED.replace("\n", "\r\n"),
            PASTED.replaceAll("(?m)^", "[1,0]<stdout>:"),
            PASTED.replaceAll("(?m)^", " 0: "),
            PASTED.replaceAll(" +", "\t"),
            PASTED.replace("-x NCCL_ALGO=Ring", "--export=ALL,NCCL_ALGO='Ring',A=1 \\\n"),
            PASTED.replace("-x NCCL_ALGO=Ring", "-genv NCCL_ALGO Ring"),
            PASTED.replace("# Using", "Job in /high_performance\n# export NCCL_PROTO=LL\n# Using"),
            PASTED.replace("-1    104.9", "-17f:1:1 [0] NCCL INFO Ring 00 : 0 1\n1 2 3\n    104.9"),
            PASTED.replaceAll("(?m)(?<=^ .{0,200}) +(?=\\S)|^ ", "|"),
            PASTED.replaceAll("(?m)(?<=^ .{0,200}\\S) +", ","),
            PASTED
                .replaceAll("(?m)(?<=^ .{0,200}\\S) +", ";")
                .replace(".00", "")
                .replace("4.9", "4,9"),
            PASTED.replace("      -1", "").replace("      0 ", "  5e-07 "))) {
      MeasuredTable table = Iterables.getOnlyElement(read(text, Nodes.UNSTATED));
      assertThat(table.op()).isEqualTo(Operation.ALL_REDUCE);
      assertThat(table.nodes())
          .isEqualTo(new Nodes(2, 1, null, table.nodes().gpu(), List.of("NCCL_ALGO=Ring")));
      assertThat(table.nodes().generation()).isEqualTo(CollectiveSpec.Generation.AMPERE);
      assertThat(table.points()).as(text).isEqualTo(POINTS);
      assertThat(notices).isEmpty();
    }
  }

  @Test
  void rowsAloneNeedTheRanksAndMustAgreeWithThem() {
    String row = "1048576 262144 float sum -1 104.9 10.00 17.50 0";
    assertThat(read(row, new Nodes(2, 4, null, null, List.of())).get(0).op())
        .isEqualTo(Operation.ALL_REDUCE);
    assertThatThrownBy(() -> read(row, Nodes.UNSTATED))
        .hasMessageContaining("give --nodes and --gpus");
    assertThatThrownBy(() -> read(row, new Nodes(2, 8, null, null, List.of())))
        .hasMessageContaining("on 16 ranks");
  }

  @Test
  void saysWhetherTheBandwidthIsNormal() {
    List<MeasuredTable> tables = read(PASTED, Nodes.UNSTATED);
    Setup slower = new Setup(null, Setup.Link.parse("roce:85"), null, null, null, List.of());
    assertThat(
            new TableValidation(
                    tables, TestCluster.ONE_SWITCH, Setup.UNSTATED, Nodes.UNSTATED, notice -> {})
                .text())
        .contains("That is low");
    assertThat(
            new TableValidation(
                    tables, TestCluster.ONE_SWITCH, slower, Nodes.UNSTATED, notice -> {})
                .text())
        .contains("That is normal");
  }

  @Test
  void readsWhatTheCommandPrints() {
    NcclTest test = NcclTestTest.test(2, 2, "all_gather_perf", false);
    List<Timing> rows = List.of(test.run(1 << 20));
    TestOutput output = new TestOutput(test);
    for (String text :
        List.of(
            output.json(rows).toString(),
            output.head() + output.row(rows.get(0)) + output.foot(rows))) {
      MeasuredTable table = Iterables.getOnlyElement(read(text, test.nodes));
      assertThat(table.op()).isEqualTo(Operation.ALL_GATHER);
      assertThat(table.points().get(0).timeUs()).isCloseTo(rows.get(0).timeUs(), within(0.05));
    }
  }

  @Test
  void eachTableHasItsOwnVariables() {
    String second = PASTED.replace("-x NCCL_ALGO=Ring", "\\\n -x NCCL_ALGO=Tree \\\n");
    String plain = PASTED.replace("-x NCCL_ALGO=Ring", "");
    String log =
        String.join(
            "",
            PASTED,
            "$ export NCCL_PROTO=LL\n",
            second,
            "$ NCCL_BUFFSIZE=1 all_reduce_perf -b 8\nTest failure\n",
            plain,
            "$ unset NCCL_PROTO\n",
            plain.replace("comm 0x55", "NCCL_IB_SL set by environment to 1."));
    assertThat(read(log, Nodes.UNSTATED))
        .map(table -> String.join(" ", table.nodes().variables()))
        .containsExactly(
            "NCCL_ALGO=Ring", "NCCL_PROTO=LL NCCL_ALGO=Tree", "NCCL_PROTO=LL", "NCCL_IB_SL=1");
  }

  @Test
  void whatCannotBeUsedIsNamed() {
    String log =
        PASTED.replace("1048576 ", "1,048,576 ")
            + PASTED.replace("104.9", "  4.9")
            + PASTED.replace("all_reduce_perf", "reduce_perf")
            + PASTED.replace("Rank  1", "Rank  7")
            + PASTED.replace("1 Group  0", "1 Group  1")
            + PASTED.substring(0, PASTED.indexOf("107374 ") + 3);
    assertThat(read(log, Nodes.UNSTATED))
        .map(MeasuredTable::points)
        .containsExactly(POINTS.subList(1, 2), POINTS.subList(1, 2), POINTS.subList(0, 1));
    assertThat(String.join("\n", notices))
        .containsSubsequence(
            "t, line 6: this row is left aside: expected a size and a count in plain digits",
            "t, line 15: this row is left aside: its algbw is not its size over its time",
            "t, line 24: this table is left aside: \"reduce_perf\" is not simulated",
            "t, line 33: this table is left aside: it does not list all its ranks",
            "t, line 42: this table is left aside: its ranks are in several groups",
            "t, line 53: this row is left aside: it ends before its busbw");
  }

  @Test
  void readsFiguresThatOutgrowTheirColumns() {
    String rows =
        """
        1073741824 268435456 float sum -1 1000.00 1073.7 1879.0 0
        17179869184 4294967296 float sum -1 1.2e+07 1.39 2.43 0
        """;
    assertThat(read(rows, new Nodes(2, 4, null, null, List.of())).get(0).points())
        .map(MeasuredTable.Point::timeUs)
        .containsExactly(1000.0, 1.2e7);
  }

  @Test
  void readsTheJsonOfNcclTests() {
    MeasuredTable table = Iterables.getOnlyElement(read(OUTPUT_FILE, Nodes.UNSTATED));
    assertThat(table.op()).isEqualTo(Operation.ALLTOALL);
    assertThat(table.nodes())
        .isEqualTo(new Nodes(2, 4, null, "NVIDIA H100", List.of("NCCL_PXN_DISABLE=1")));
    assertThat(table.points()).containsExactly(new MeasuredTable.Point(1 << 20, 131.072));
  }

  private List<MeasuredTable> read(String text, Nodes stated) {
    return TableReader.read(text, "t", stated, notices::add);
  }
}
