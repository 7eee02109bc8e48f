package org.hcasim.lab.workload.trace.file;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commas and points in a trace's numbers. Where commas do not separate the cells, the
 * file may come from a locale that writes 1,5 for one and a half and 1.500 for fifteen hundred.
 */
final class DecimalMarks {
  private static final Pattern DECIMAL_COMMA = decimal(",");
  private static final Pattern DECIMAL_POINT = decimal("\\.");
  private static final Pattern THREE_PLACES =
      Pattern.compile("([1-9]\\d{0,2})([.,])(\\d{3})([^\\d.,]*)");

  private final TraceFile file;
  private final char separator;
  private @Nullable String fileMark;

  DecimalMarks(TraceFile file, char separator) {
    this.file = file;
    this.separator = separator;
  }

  /** A number whose mark cannot be a thousands separator, as the one in 1,500 could. */
  private static Pattern decimal(String mark) {
    return Pattern.compile(
        "(?:(?:0|\\d{4,})M\\d+|\\d+M(?:\\d{1,2}|\\d{4,}))(?:[eE][+-]?\\d+)?[^\\d.,]*"
            .replace("M", mark));
  }

  /** The number with a point for its decimal mark. */
  String withPoint(String number) {
    if (separator == ',') {
      return number;
    }
    Matcher parts = THREE_PLACES.matcher(number);
    if (!parts.matches()) {
      return DECIMAL_COMMA.matcher(number).matches() ? number.replace(',', '.') : number;
    }
    if (fileMark == null) {
      fileMark = onlyDecimalMark();
    }
    if (!parts.group(2).equals(fileMark)) {
      throw new BadInputException(
          "the "
              + (parts.group(2).equals(".") ? "point" : "comma")
              + " in "
              + Names.quote(number)
              + " is ambiguous; write "
              + parts.replaceFirst("$1$3$4")
              + " if it separates thousands, or "
              + parts.replaceFirst("$1$2$30$4")
              + " if it is a decimal mark");
    }
    return number.replace(',', '.');
  }

  /** The mark of the unambiguous numbers; empty if there are none, or they differ. */
  private String onlyDecimalMark() {
    boolean comma = false;
    boolean point = false;
    try (TraceCells cells = new TraceCells(file)) {
      while (cells.advance()) {
        for (String number : List.of(cells.get("time"), cells.get("size"))) {
          comma = comma || DECIMAL_COMMA.matcher(number).matches();
          point = point || DECIMAL_POINT.matcher(number).matches();
        }
      }
    }
    return comma == point ? "" : comma ? "," : ".";
  }
}
