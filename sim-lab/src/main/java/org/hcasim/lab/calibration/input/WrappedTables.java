package org.hcasim.lab.calibration.input;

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

  private WrappedTables() {}

  /** A joined line has the number and writer of its first part. */
  static void forEachLine(String text, Consumer<PastedLine> reader) {
    PastedLine.of(text)
        .reduce(
            (start, rest) -> {
              String joined = rest.writer().isEmpty() ? joined(start.text(), rest.text()) : null;
              if (joined != null) {
                return new PastedLine(start.number(), start.prefix(), start.writer(), joined);
              }
              reader.accept(start);
              return rest;
            })
        .ifPresent(reader);
  }

  private static @Nullable String joined(String start, String rest) {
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
    return FIGURE.matcher(after.group(1)).matches() ? start + " " + rest : null;
  }
}
