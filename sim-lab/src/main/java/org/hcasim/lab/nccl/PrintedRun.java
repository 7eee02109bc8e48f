package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.nccl.PrintedRow.Figures;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.jspecify.annotations.Nullable;

/** What one start of a test says about itself, which gives its rows their meaning. */
final class PrintedRun {
  /** Each {@code NAME=VALUE}. */
  final List<String> variables = new ArrayList<>();

  /** Such as {@code all_reduce_perf}. */
  @Nullable String program;

  private final NavigableMap<Integer, String> hostsByRank = new TreeMap<>();
  private @Nullable String gpu;
  private boolean split;

  void addRank(int rank, boolean inFirstGroup, String host, String model) {
    hostsByRank.put(rank, host);
    split |= !inFirstGroup;
    gpu = model.isEmpty() ? gpu : model;
  }

  /** {@code stated} overrides what the run says. Every row has its figures. */
  MeasuredTable table(List<PrintedRow> rows, String id, String source, Nodes stated) {
    if (split) {
      throw new BadInputException(
          "its ranks are in several groups (NCCL_TESTS_SPLIT), which is not simulated");
    }
    Nodes nodes = stated.over(listedNodes());
    if (nodes.count() == null || nodes.gpus() == null) {
      throw new BadInputException(
          "it does not list all its ranks, with as many on each node; give --nodes and --gpus");
    }
    PrintedRow fastest = Collections.max(rows, Comparator.comparing(row -> of(row).busbwGbs()));
    return new MeasuredTable(
        id,
        source,
        operation(fastest, nodes.count() * nodes.gpus()),
        Setup.UNSTATED,
        nodes,
        "network",
        rows.stream()
            .map(row -> new MeasuredTable.Point(row.bytes(), of(row).timeUs().doubleValue()))
            .toList());
  }

  private Nodes listedNodes() {
    Multiset<String> ranks = HashMultiset.create(hostsByRank.values());
    int hosts = ranks.elementSet().size();
    boolean whole =
        hosts > 0
            && hostsByRank.lastKey() == ranks.size() - 1
            && ranks.entrySet().stream().allMatch(host -> host.getCount() * hosts == ranks.size());
    return whole
        ? new Nodes(hosts, ranks.size() / hosts, null, gpu, List.copyOf(variables))
        : new Nodes(null, null, null, gpu, List.copyOf(variables));
  }

  /** The columns must agree with the program's name, and tell the operation where it has none. */
  private Operation operation(PrintedRow row, int ranks) {
    List<Operation> candidates =
        program == null
            ? Stream.of(Operation.values()).filter(op -> couldPrint(op, row, ranks)).toList()
            : List.of(TestLine.operation(program));
    List<Operation> possible =
        candidates.stream().filter(op -> fits(op.busFactor(ranks), of(row))).toList();
    if (possible.isEmpty()) {
      throw new BadInputException(
          "an algbw of %s and a busbw of %s fit no simulated test%s on %s ranks; check --nodes and --gpus"
              .formatted(
                  of(row).algbwGbs(),
                  of(row).busbwGbs(),
                  program == null ? "" : " named " + Names.printable(program),
                  ranks));
    } else if (possible.size() > 1) {
      throw new BadInputException(
          "it may be of "
              + possible.stream().map(TestLine::program).collect(Collectors.joining(" or "))
              + "; put the test's name on a line above it");
    }
    return possible.get(0);
  }

  private static boolean couldPrint(Operation op, PrintedRow row, int ranks) {
    boolean reduces = op == Operation.ALL_REDUCE || op == Operation.REDUCE_SCATTER;
    return (op == Operation.BROADCAST) == row.hasRoot()
        && (!op.hasShares() || row.bytes() / ranks >= row.count())
        && (op == Operation.SENDRECV || reduces == row.reduces());
  }

  private static boolean fits(double busFactor, Figures figures) {
    double busbw = figures.busbwGbs().doubleValue();
    return Math.abs(figures.algbwGbs().doubleValue() * busFactor - busbw) <= 0.016 + 0.001 * busbw;
  }

  private static Figures of(PrintedRow row) {
    return requireNonNull(row.figures());
  }
}
