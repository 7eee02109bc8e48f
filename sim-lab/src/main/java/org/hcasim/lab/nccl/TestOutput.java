package org.hcasim.lab.nccl;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Rounding;
import org.hcasim.lab.workload.collective.nccl.Communicator;

/** What a test prints: nccl-tests' table, or a line of JSON. */
public record TestOutput(NcclTest test) {
  private static final String COLUMNS = "  %7s  %6s  %6s  %6s";
  private static final int COMMENT_COLUMNS = 112;

  static final String VERDICT_START = "# Bottleneck at ";
  static final String VERDICT_INDENT = "#   ";

  public String head() {
    TestLine line = test.line;
    return "# Collective test starting: "
        + TestLine.program(line.op)
        + "\n"
        + Format.format("# Simulated by hcasim: %s\n", test.describe())
        + Format.format(
            "# nRanks %d warmup iters: %d iters: %d agg iters: %d\n#\n",
            test.job.ranks(), line.warmups(), line.iterations(), line.grouped())
        + Format.format("#%74s%31s\n", "out-of-place", "in-place")
        + titles("size", "count", "type", "redop", "root", "time", "algbw", "busbw", "#wrong")
        + titles("(B)", "(elements)", "", "", "", "(us)", "(GB/s)", "(GB/s)", "");
  }

  /** The two placements are the same to the network, so one run gives both. */
  public String row(Timing row) {
    TestLine line = test.line;
    long count = row.bytes() / line.typeBytes() / (line.op.hasShares() ? test.job.ranks() : 1);
    String time =
        Format.format(
            row.timeUs() >= 10_000 ? "%.0f" : row.timeUs() >= 100 ? "%.1f" : "%.2f", row.timeUs());
    String figures =
        Format.format(
            COLUMNS,
            time,
            Format.format("%.2f", row.algbwGbs()),
            Format.format("%.2f", row.busbwGbs()),
            "N/A");
    return Format.format(
            "%12d  %12d  %8s  %6s  %6d",
            row.bytes(), count, line.type(), line.reduction(), line.root())
        + figures
        + figures
        + "\n";
  }

  public String foot(List<Timing> rows) {
    StringBuilder text = new StringBuilder();
    text.append("# Avg bus bandwidth    : ")
        .append(Format.number(rows.stream().mapToDouble(Timing::busbwGbs).average().orElse(0)))
        .append("\n#\n");
    String last = "";
    for (Timing row : rows) {
      String choice = row.algorithmAndProtocol();
      if (!choice.equals(last)) {
        text.append("# From ").append(row.bytes()).append(" B: ").append(choice).append('\n');
      }
      last = choice;
    }
    for (Timing.Shortcut shortcut : Timing.Shortcut.values()) {
      String sizes = sizesWith(shortcut, rows);
      if (!sizes.isEmpty()) {
        text.append("# Not simulated in full at ")
            .append(sizes)
            .append(" B: ")
            .append(shortcut.meaning)
            .append(".\n");
      }
    }
    return text + limits(rows);
  }

  /** Neighbouring sizes with one limit share a comment, which explains the last of them. */
  private String limits(List<Timing> rows) {
    List<Limit> limits = rows.stream().map(row -> Limit.of(row, test.labels)).toList();
    StringBuilder text = new StringBuilder("#\n");
    int first = 0;
    for (int last = 0; last < rows.size(); last++) {
      Limit limit = limits.get(last);
      if (last + 1 == rows.size() || !limits.get(last + 1).isLike(limit)) {
        String sizes = range(rows.get(first), rows.get(last));
        String which = first == last ? "" : "At " + rows.get(last).bytes() + " B: ";
        text.append(VERDICT_START).append(sizes).append(" B: ");
        text.append(limit.resource()).append('\n');
        Format.wrap("", which + limit.explanation(), COMMENT_COLUMNS)
            .lines()
            .forEach(line -> text.append(VERDICT_INDENT).append(line).append('\n'));
        first = last + 1;
      }
    }
    return text.toString();
  }

  /** In the form that {@code validate} reads. */
  public ObjectNode json(List<Timing> rows) {
    Communicator job = test.job;
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("format", MeasuredTable.FORMAT)
            .put("id", TestLine.program(test.line.op))
            .put("source", "simulated by hcasim")
            .put("collective", Names.of(test.line.op))
            .put("nodes", job.nodes())
            .put("gpus_per_node", job.gpus())
            .put("nics_per_node", job.nics())
            .put("adapter", test.adapter())
            .put("layer", Names.of(test.layer))
            .put("rate_gbps", Rounding.ratio(job.nicBytesPerSecond(), 1e9 / 8))
            .put("gpu", test.nodes.model());
    test.environment.values.forEach(json.putObject("env")::put);
    json.putArray("assumed");
    ArrayNode points = json.put("use", "network").put("note", "").putArray("rows");
    for (Timing row : rows) {
      double timeUs = Rounding.ratio(row.timeUs(), 1);
      double busbw = Rounding.ratio(row.busbwGbs(), 1);
      ObjectNode point =
          points
              .addObject()
              .put("bytes", row.bytes())
              .put("time_us", timeUs)
              .put("busbw_gbs", busbw)
              .put("in_place_time_us", timeUs)
              .put("in_place_busbw_gbs", busbw)
              .put("algorithm", row.algorithm())
              .put("protocol", Names.of(row.chunking().protocol()))
              .put("channels", row.chunking().channels());
      ArrayNode shortcuts = point.putArray("extrapolated");
      row.shortcuts().forEach(each -> shortcuts.add(Names.of(each)));
      Limit limit = Limit.of(row, test.labels);
      point
          .putObject("bottleneck")
          .put("resource", limit.resource())
          .put("where", limit.where())
          .put("explanation", limit.explanation());
    }
    return json;
  }

  /** Neighbouring sizes are given as a range. */
  private static String sizesWith(Timing.Shortcut shortcut, List<Timing> rows) {
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int i = 0; i <= rows.size(); i++) {
      if (i == rows.size() || !rows.get(i).shortcuts().contains(shortcut)) {
        if (i > first) {
          ranges.add(range(rows.get(first), rows.get(i - 1)));
        }
        first = i + 1;
      }
    }
    return String.join(", ", ranges);
  }

  private static String range(Timing first, Timing last) {
    return first.bytes() + (last.bytes() == first.bytes() ? "" : " to " + last.bytes());
  }

  private static String titles(String... words) {
    String figures = Format.format(COLUMNS, words[5], words[6], words[7], words[8]);
    return (Format.format(
                    "#%11s  %12s  %8s  %6s  %6s", words[0], words[1], words[2], words[3], words[4])
                + figures
                + figures)
            .stripTrailing()
        + "\n";
  }
}
