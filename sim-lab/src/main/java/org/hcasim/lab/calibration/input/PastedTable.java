package org.hcasim.lab.calibration.input;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.jspecify.annotations.Nullable;

/**
 * The table of a pasted output. Its rows do not line up with its headings, so cells are counted.
 */
final class PastedTable {
  private static final Pattern HEADING =
      Pattern.compile("#?bytes|#?iterations|tpsaverage|[a-z0-9][\\w%.]*\\[[^\\]]*\\]");
  private static final Pattern FIRST_HEADINGS =
      Pattern.compile("(?i)#? ?\\bbytes[ ;|,\"]++#? ?iterations\\b(?=.*\\[)");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,15}([.,]\\d{1,15})?");
  private static final Splitter CELLS = Splitter.on(CharMatcher.anyOf(" ;|\"")).omitEmptyStrings();
  private static final double GBPS_PER_MIB = (1 << 20) * 8 / 1e9;

  private final List<String> headings;

  /** What a logger wrote before the headings. It writes as many words before each row. */
  private final List<String> prefix;

  private final List<MeasuredPoint> points = new ArrayList<>();
  private final int latency;
  private final int average;
  private final int rate;
  private long iterations;

  PastedTable(String line) {
    String lower = Ascii.toLowerCase(line);
    int start = FIRST_HEADINGS.matcher(line).results().findFirst().orElseThrow().start();
    prefix = CELLS.splitToList(line.substring(0, start));
    // A space may have been lost where the line was wrapped.
    headings =
        HEADING
            .matcher(lower.substring(start).replace(" ", ""))
            .results()
            .map(MatchResult::group)
            .toList();
    latency = column("t_typical") < 0 ? column("t_avg") : column("t_typical");
    average = column("bwaverage");
    rate = column("msgrate");
    if (column("iterations") != 1 || (latency < 0 && average < 0)) {
      throw new BadInputException(
          "expected #iterations, then BW average, t_typical or t_avg, on one line");
    } else if (isLatency() && !headings.get(latency).contains("usec")) {
      throw new BadInputException("the latency is not in usec; run the test without -C");
    } else if (!isLatency() && !headings.get(average).matches(".*\\[(gb|mi?b)/s(ec)?\\]")) {
      throw new BadInputException("the bandwidth is in none of Gb/sec, MB/sec and MiB/sec");
    }
  }

  static boolean isHeadings(String line) {
    return FIRST_HEADINGS.matcher(line).find();
  }

  boolean hasHeadingsOf(PastedTable other) {
    return headings.equals(other.headings);
  }

  boolean isLatency() {
    return latency >= 0;
  }

  List<MeasuredPoint> points() {
    return points;
  }

  /** The iterations of the first row. */
  long iterations() {
    return iterations;
  }

  /** Whether a line has a number under each heading. */
  boolean couldHold(String line) {
    List<String> cells = cells(line);
    return cells.size() == headings.size() && cells.stream().allMatch(PastedTable::isNumber);
  }

  /** Takes a line if it is a row, and refuses a row that is broken. */
  boolean addRow(String line) {
    List<String> cells = cells(line);
    if (cells.size() < 2 || !cells.get(0).matches("[\\d,.]+") || !cells.get(1).matches("\\d.*")) {
      return false;
    } else if (cells.get(0).endsWith(",")) {
      return false; // A sample that -H or -U lists.
    } else if (cells.size() != headings.size()) {
      throw new BadInputException(
          "it has "
              + cells.size()
              + " cells under "
              + headings.size()
              + " headings; it may be cut short, or wrapped by a terminal");
    }
    int sizeBytes = (int) count(cells.get(0), Integer.MAX_VALUE);
    long counted = count(cells.get(1), Long.MAX_VALUE);
    MeasuredPoint point =
        isLatency()
            ? new MeasuredPoint(
                sizeBytes,
                number(cells.get(latency)),
                MeasuredPoint.Tail.of(cell(cells, "99%"), cell(cells, "99.9%")))
            : ratePoint(sizeBytes, cells);
    if (point == null || point.value() == 0) {
      throw new BadInputException("it measured nothing");
    }
    iterations = points.isEmpty() ? counted : iterations;
    points.add(point);
    return true;
  }

  /** Without the logger's prefix, and without a remark that someone wrote after a whole row. */
  private List<String> cells(String line) {
    List<String> cells = CELLS.splitToList(CharMatcher.is(',').trimTrailingFrom(line));
    if (cells.size() == 1 && cells.get(0).matches("\\d+,\\d+,.*")) {
      cells = Splitter.on(',').omitEmptyStrings().splitToList(cells.get(0));
    } else if (!prefix.isEmpty()
        && cells.size() >= prefix.size()
        && isNumber(cells.get(0)) == isNumber(prefix.get(0))) {
      cells = cells.subList(prefix.size(), cells.size());
    }
    boolean hasRemark = cells.size() > headings.size() && !isNumber(cells.get(headings.size()));
    return hasRemark ? cells.subList(0, headings.size()) : cells;
  }

  private static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  /** perftest's MB has always been a MiB. */
  private @Nullable MeasuredPoint ratePoint(int sizeBytes, List<String> cells) {
    double unit = headings.get(average).contains("gb/") ? 1 : GBPS_PER_MIB;
    double gbps = number(cells.get(average)) * unit;
    if (rate < 0) {
      return new MeasuredPoint(sizeBytes, gbps);
    }
    double mpps = number(cells.get(rate));
    double rounding = 0.01 * unit + MeasuredPoint.gbpsOf(1e-6, sizeBytes);
    if (Math.abs(MeasuredPoint.gbpsOf(mpps, sizeBytes) - gbps) > 0.02 * gbps + rounding) {
      throw new BadInputException(
          "its BW average is not its #bytes times its MsgRate (a server prints the client's figures"
              + " under its own heading, which may be in another unit)");
    }
    return MeasuredPoint.ofRate(sizeBytes, gbps, mpps);
  }

  private @Nullable Double cell(List<String> cells, String heading) {
    int column = column(heading);
    return column < 0 || !isNumber(cells.get(column)) ? null : number(cells.get(column));
  }

  private int column(String name) {
    for (int i = 0; i < headings.size(); i++) {
      if (headings.get(i).contains(name)) {
        return i;
      }
    }
    return -1;
  }

  private static long count(String cell, long max) {
    long count = cell.matches("\\d{1,18}") ? Long.parseLong(cell) : 0;
    if (count < 1 || count > max) {
      throw new BadInputException("expected a whole number above 0, not " + Names.quote(cell));
    }
    return count;
  }

  /** perftest never groups digits, so a comma is a spreadsheet's decimal mark. */
  private static double number(String cell) {
    if (!isNumber(cell)) {
      throw new BadInputException("expected a number, not " + Names.quote(cell));
    }
    return Double.parseDouble(cell.replace(',', '.'));
  }
}
