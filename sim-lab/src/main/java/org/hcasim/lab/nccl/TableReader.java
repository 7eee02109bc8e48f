package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.lab.paste.PastedLine;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.jspecify.annotations.Nullable;

/** Reads measured runs of nccl-tests: its output as it was pasted, or JSON Lines. */
public final class TableReader {

  private static final String NUMBER = "(\\d{1,15}(?:\\.\\d{1,9})?(?:e[+-]?\\d\\d?)?)";

  /**
   * Size, count, type, in most versions the reduction and the root, and then time, algbw and busbw.
   */
  private static final Pattern ROW =
      Pattern.compile(
          "(?:^|[\\s:>|])(\\d{1,13})\\s+(\\d{1,13})\\s+(?:u?int\\d+|half|b?float\\d*|double|f8\\w+)\\s+(?:([a-z]+)\\s+)?(?:(-?\\d{1,9})\\s+(?=\\S+\\s+\\S+\\.\\S+\\s+\\d+\\.\\d\\d(?:\\s|$)))?"
              + NUMBER
              + "\\s+(\\d{1,9}\\.\\d\\d)\\s+(\\d{1,9}\\.\\d\\d)(?:\\s|$)");

  private static final Pattern RANK =
      Pattern.compile(
          "Rank\\s+(\\d+)\\s.{0,60}?\\bon\\s+(\\S+)\\s+device\\s+\\d+\\s+\\[[^\\]]{0,40}]\\s*(.*)");
  private static final Pattern PROGRAM = Pattern.compile("\\b([a-z_]{1,20})_perf");
  private static final Pattern VARIABLE =
      Pattern.compile("\\b(NCCL_\\w{1,60})(?:=| set by environment to )\"?([\\w^,]+)");
  private static final int MAX_LINE = 4096;

  private final String source;
  private final Nodes stated;
  private final List<MeasuredTable> tables = new ArrayList<>();
  private final Map<String, String> hostsByRank = new HashMap<>();
  private final List<String> variables = new ArrayList<>();
  private final List<MeasuredTable.Point> points = new ArrayList<>();
  private @Nullable String gpu;
  private @Nullable String program;
  private @Nullable MatchResult lastRow;

  private TableReader(String source, Nodes stated) {
    this.source = source;
    this.stated = stated;
  }

  /** Whether the text is of nccl-tests, and not of perftest. */
  public static boolean recognises(String text) {
    return text.contains("busbw") || lines(text).anyMatch(line -> ROW.matcher(line).find());
  }

  /** {@code stated} fills in what a pasted table does not say. */
  public static List<MeasuredTable> read(String text, String source, Nodes stated) {
    if (text.stripLeading().startsWith("{")) {
      return JsonReader.readAll(text, source).stream().map(JsonTableReader::read).toList();
    }
    TableReader reader = new TableReader(source, stated);
    lines(text).forEach(reader::take);
    reader.endTable();
    if (reader.tables.isEmpty()) {
      throw new BadInputException(
          source + ": found no row of nccl-tests, with a size, count, type, time, algbw and busbw");
    }
    return reader.tables;
  }

  private static Stream<String> lines(String text) {
    return PastedLine.of(text).map(PastedLine::whole).filter(line -> line.length() <= MAX_LINE);
  }

  private void take(String line) {
    Matcher row = ROW.matcher(line);
    Matcher rank = RANK.matcher(line);
    Matcher name = PROGRAM.matcher(line);
    if (row.find()) {
      MeasuredTable.Point point =
          new MeasuredTable.Point(Long.parseLong(row.group(1)), Double.parseDouble(row.group(5)));
      if (!points.isEmpty() && point.bytes() < points.get(points.size() - 1).bytes()) {
        endTable();
      }
      if (point.bytes() > 0 && point.timeUs() > 0) {
        points.add(point);
        lastRow = row.toMatchResult();
      }
    } else if (rank.find()) {
      if (!points.isEmpty()) {
        endTable();
        hostsByRank.clear();
      }
      hostsByRank.put(rank.group(1), rank.group(2));
      gpu = rank.group(3).strip();
    } else if (name.find() && !line.contains("concluded")) {
      if (!points.isEmpty()) {
        endTable();
        hostsByRank.clear();
        variables.clear();
      }
      program = name.group(1);
    }
    VARIABLE
        .matcher(line)
        .results()
        .forEach(each -> variables.add(each.group(1) + "=" + each.group(2)));
  }

  private void endTable() {
    if (points.isEmpty()) {
      return;
    }
    int hosts = Set.copyOf(hostsByRank.values()).size();
    Nodes nodes =
        stated.over(
            hosts == 0 || hostsByRank.size() % hosts != 0
                ? new Nodes(null, null, null, gpu, List.copyOf(variables))
                : new Nodes(hosts, hostsByRank.size() / hosts, null, gpu, List.copyOf(variables)));
    if (nodes.count() == null || nodes.gpus() == null) {
      throw new BadInputException(
          source + ": the table does not list all its ranks; give --nodes and --gpus");
    }
    String id = source + (tables.isEmpty() ? "" : ", table " + (tables.size() + 1));
    tables.add(
        new MeasuredTable(
            id,
            source,
            operation(nodes.count() * nodes.gpus()),
            Setup.UNSTATED,
            nodes,
            "network",
            points));
    points.clear();
  }

  /**
   * The table's own columns must agree with the program's name, and tell the operation where it has
   * none.
   */
  private Operation operation(int ranks) {
    MatchResult row = requireNonNull(lastRow);
    double algbw = Double.parseDouble(row.group(6));
    double busbw = Double.parseDouble(row.group(7));
    boolean reduces = row.group(3) != null && !row.group(3).equals("none");
    boolean hasRoot = row.group(4) != null && !row.group(4).equals("-1");
    boolean countsShare =
        Long.parseLong(row.group(1)) >= (long) ranks * Long.parseLong(row.group(2));
    List<Operation> possible =
        Stream.of(Operation.values())
            .filter(
                op ->
                    program == null
                        ? (op == Operation.BROADCAST) == hasRoot
                            && (countsShare || !op.hasShares())
                            && (op == Operation.SENDRECV
                                || reduces
                                    == (op == Operation.ALL_REDUCE
                                        || op == Operation.REDUCE_SCATTER))
                        : Names.of(op).equals(program))
            .filter(op -> Math.abs(algbw * op.busFactor(ranks) - busbw) <= 0.016 + 0.001 * busbw)
            .toList();
    if (possible.isEmpty()) {
      throw new BadInputException(
          "%s: an algbw of %s and a busbw of %s fit no simulated test%s on %s ranks; check --nodes and --gpus"
              .formatted(
                  source,
                  row.group(6),
                  row.group(7),
                  program == null ? "" : " named " + program + "_perf",
                  ranks));
    } else if (possible.size() > 1) {
      throw new BadInputException(
          source
              + ": the table may be of "
              + possible.stream().map(TestLine::program).collect(Collectors.joining(" or "))
              + "; put the test's name on a line above it");
    }
    return possible.get(0);
  }
}
