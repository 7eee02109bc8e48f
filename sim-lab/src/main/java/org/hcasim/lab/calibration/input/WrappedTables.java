package org.hcasim.lab.calibration.input;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.lab.paste.PastedLine;
import org.jspecify.annotations.Nullable;

/**
 * Puts together the headings and rows that a terminal or mail program has wrapped, as 80 columns do
 * to every latency table. perftest prints each figure with two decimals or six, which shows whether
 * a break was inside one.
 */
final class WrappedTables {
  private static final int MAX_COLUMNS = 300;

  private static final Pattern HEADINGS_START = Pattern.compile("#bytes ++#iterations");
  private static final Pattern HEADINGS_REST =
      Pattern.compile(
          "^[\\w/%]{0,6}]|\\[(?:usec|cycles|Mpps|%|\\w{2,3}/sec)]|^[\\w %.]*+\\[\\w*+$");

  private static final Pattern ROW_START =
      Pattern.compile("(?:^| )\\d++ ++\\d++(?: ++\\d++\\.\\d++)*? ++(\\d[\\d.]*+)$");
  private static final Pattern ROW_REST = Pattern.compile("([\\d.]++)(?: ++\\d++(?:\\.\\d*+|$))*+");
  private static final Pattern FIGURE = Pattern.compile("\\d++\\.\\d\\d(?:\\d{4})?");

  /** The cells of a whole row, by the latest headings. */
  private int cells = Integer.MAX_VALUE;

  private WrappedTables() {}

  /** A joined line has the number and writer of its first part. */
  static void forEachLine(String text, Consumer<PastedLine> reader) {
    WrappedTables tables = new WrappedTables();
    PastedLine.of(text)
        .reduce(
            (start, rest) -> {
              String joined =
                  rest.writer().isEmpty() ? tables.joined(start.text(), rest.text()) : null;
              if (joined != null) {
                return new PastedLine(start.number(), start.prefix(), start.writer(), joined);
              }
              tables.countCells(start.text());
              reader.accept(start);
              return rest;
            })
        .ifPresent(reader);
  }

  /** Every heading after the first two has a unit in brackets, but for "tps average". */
  private void countCells(String line) {
    if (HEADINGS_START.matcher(line).find()) {
      cells = 2 + CharMatcher.is('[').countIn(line) + (line.contains("tps") ? 1 : 0);
    }
  }

  private @Nullable String joined(String start, String rest) {
    if (start.length() + rest.length() > MAX_COLUMNS) {
      return null;
    } else if (HEADINGS_START.matcher(start).find()) {
      return HEADINGS_REST.matcher(rest).find() && !rest.contains("#") ? start + rest : null;
    }
    Matcher before = ROW_START.matcher(start);
    Matcher after = ROW_REST.matcher(rest);
    if (!after.matches() || !before.find()) {
      return null;
    } else if (FIGURE.matcher(before.group(1) + after.group(1)).matches()) {
      return start + rest;
    }
    boolean isShort =
        Splitter.on(' ').omitEmptyStrings().splitToList(before.group()).size() < cells;
    return isShort && FIGURE.matcher(after.group(1)).matches() ? start + " " + rest : null;
  }
}
