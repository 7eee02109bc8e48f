package org.hcasim.lab.nccl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.hcasim.core.Format;
import org.hcasim.lab.paste.TextDamage;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Logs of nccl-tests are read exactly, and damaged logs and command lines end in a clear error. */
@Timeout(600)
class NcclInputPropertyTest {
  private static final List<String> PREFIXES =
      List.of("", "[1,0]<stdout>:", " 0: ", "> ", "node-17: ", "2026-01-02T03:04:05Z ");
  private static final String JSON_LINE =
      "{\"collective\": \"alltoall\", \"nodes\": 2, \"layer\": \"ib\", \"rate_gbps\": 200, \"env\": {\"NCCL_IB_SL\": 1}, \"rows\": [{\"bytes\": 64, \"time_us\": 9.5}]}";

  @Test
  void aLogOfSeveralRunsIsReadExactly() {
    for (int seed = 0; seed < TextDamage.tries(50); seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      StringBuilder log = new StringBuilder();
      List<MeasuredTable> printed = new ArrayList<>();
      for (int runs = random.nextInt(1, 4); runs > 0; runs--) {
        printed.add(print(random, log));
      }
      String text =
          log.toString().replaceAll("(?m)^", PREFIXES.get(random.nextInt(PREFIXES.size())));
      List<String> notices = new ArrayList<>();
      assertThat(TableReader.read(text, "t", Nodes.UNSTATED, notices::add))
          .as(text)
          .usingRecursiveFieldByFieldElementComparatorOnFields("op", "nodes", "points")
          .isEqualTo(printed);
      assertThat(notices).as(text).isEmpty();
    }
  }

  @Test
  void damagedTextGivesATestOrAClearError() {
    for (String clean : List.of(TableReaderTest.PASTED, TableReaderTest.OUTPUT_FILE, JSON_LINE)) {
      TextDamage.check(
          clean,
          100,
          text -> {
            List<MeasuredTable> tables = TableReader.read(text, "t", Nodes.UNSTATED, notice -> {});
            assertThat(tables).isNotEmpty();
            for (MeasuredTable table : tables) {
              assertThat(table.points()).allMatch(point -> point.timeUs() > 0);
              assertThat(
                      table.test(TestCluster.ONE_SWITCH, Setup.UNSTATED, Nodes.UNSTATED).describe())
                  .isNotBlank();
            }
          });
    }
  }

  @Test
  void aDamagedCommandLineGivesSizesOrAClearError() {
    TextDamage.check(
        "mpirun -np 16 --bind-to none -x NCCL_ALGO=Ring -x NCCL_BUFFSIZE=4194304 /opt/nccl-tests/build/all_reduce_perf -b 8 -e 1G -f 2 -g 1 --iters=20 -d half -S 1",
        100,
        text -> {
          TestLine line = new TestLine(List.of(text));
          assertThat(line.sizes()).isNotEmpty().isSorted();
          assertThat(
                  new NcclTest(
                          TestCluster.ONE_SWITCH,
                          Setup.UNSTATED,
                          new Nodes(2, 8, null, null, List.of()),
                          line,
                          false)
                      .describe())
              .isNotBlank();
        });
  }

  /** As the test prints it, with or without a root in every row, and with NCCL's log in between. */
  private static MeasuredTable print(SplittableRandom random, StringBuilder log) {
    Operation op = List.of(Operation.values()).get(random.nextInt(Operation.values().length));
    int gpus = 1 << random.nextInt(4);
    int ranks = gpus * random.nextInt(2, 5);
    boolean old = random.nextBoolean();
    String variable = "NCCL_IB_SL=" + random.nextInt(8);
    log.append("+ srun --export=ALL," + variable + " ./" + TestLine.program(op) + " -b 8\n");
    for (int rank = 0; rank < ranks; rank++) {
      log.append(
          Format.format(
              "#  Rank %2d %sPid %6d on %10s device %2d [0x07] A100\n",
              rank, old ? "" : "Group  0 ", 900 + rank, "n" + rank / gpus, rank % gpus));
    }
    String redop = op == Operation.ALL_REDUCE || op == Operation.REDUCE_SCATTER ? "sum" : "none";
    String root = op == Operation.BROADCAST ? "0" : "-1";
    List<MeasuredTable.Point> points = new ArrayList<>();
    for (long bytes = 8L << random.nextInt(8); bytes < 1L << 34; bytes <<= random.nextInt(1, 9)) {
      double timeUs = random.nextDouble(10, 90) + bytes / random.nextDouble(1e3, 4e5);
      String time = Format.format(timeUs < 100 ? "%.2f" : timeUs < 1e4 ? "%.1f" : "%.0f", timeUs);
      double algbw = bytes / timeUs / 1e3;
      String figures =
          Format.format("  %7s  %6.2f  %6.2f  0e+00", time, algbw, algbw * op.busFactor(ranks));
      log.append(Format.format("%12d  %12d  %8s", bytes, bytes / 4, "float"))
          .append(old && redop.equals("none") ? "" : "  " + redop)
          .append(old && root.equals("-1") ? "" : "  " + root);
      for (int half = 0; half < 2; half++) {
        log.append(random.nextInt(5) == 0 ? "n0:900:931 [0] NCCL INFO Channel 00 : 0 1 2\n" : "")
            .append(figures);
      }
      log.append("\n");
      points.add(new MeasuredTable.Point(bytes, Double.parseDouble(time)));
    }
    log.append(random.nextBoolean() ? "# Avg bus bandwidth    : 1\n" : "");
    Nodes nodes = new Nodes(ranks / gpus, gpus, null, "A100", List.of(variable));
    return new MeasuredTable("t", "t", op, Setup.UNSTATED, nodes, "network", points);
  }
}
