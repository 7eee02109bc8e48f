package org.hcasim.lab.nccl;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.jspecify.annotations.Nullable;

/**
 * A row of nccl-tests, as far as its out-of-place figures. The test prints the cells up to the root
 * before it runs a size, so NCCL's log can come between those and the figures.
 *
 * @param figures null until they are read
 */
record PrintedRow(
    long bytes, long count, boolean reduces, boolean hasRoot, @Nullable Figures figures) {
  /** With as many digits as were printed. */
  record Figures(BigDecimal timeUs, BigDecimal algbwGbs, BigDecimal busbwGbs) {
    /** Every test's algbw is its size over its time, which tells the columns apart. */
    boolean fit(long bytes) {
      double time = timeUs.doubleValue();
      double algbw = bytes / time / 1e3;
      double rounding = algbwGbs.ulp().doubleValue() + algbw * timeUs.ulp().doubleValue() / time;
      return time > 0 && Math.abs(algbw - algbwGbs.doubleValue()) <= rounding + 0.002 * algbw;
    }
  }

  private static final String TYPE = "(?:u?int\\d{1,2}|half|b?float\\d{0,2}|double|fp?8\\w{1,6})";
  private static final String CELL = "(\\d[\\d.,eE+]{0,24}+)";

  /** A line of the log may be joined to the last cell, so that cell need not end. */
  private static final Pattern HEAD =
      Pattern.compile(
          "(?<![^ :>])"
              + CELL
              + " "
              + CELL
              + " "
              + TYPE
              + "(?: (none|sum|prod|min|max|avg|mulsum))?( -1)?");

  private static final Pattern COMMA_SEPARATED = Pattern.compile("\\d\"?, ?\"?" + TYPE + "\"?,");
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,15}(?:[.,]\\d{1,15})?(?:[eE][+-]?\\d\\d?)?");
  private static final CharMatcher SEPARATORS = CharMatcher.anyOf(" |;\"");
  private static final Splitter CELLS = Splitter.on(' ').omitEmptyStrings();

  /** Whether the line begins a row, even one that cannot be read. */
  static boolean isIn(String line) {
    return HEAD.matcher(spaced(line)).find();
  }

  /** The row that a line begins; null if it begins none. Refuses a row that is broken. */
  static @Nullable PrintedRow in(String line) {
    String spaced = spaced(line);
    Matcher head = HEAD.matcher(spaced);
    if (!head.find()) {
      return null;
    }
    long bytes = whole(head.group(1));
    long count = whole(head.group(2));
    boolean reduces = head.group(3) != null && !head.group(3).equals("none");
    String rest = spaced.substring(head.end());
    List<BigDecimal> numbers = rest.startsWith(" ") ? leadingNumbers(rest) : List.of();
    // Older versions print a root only for the tests that have one.
    boolean mayHaveRoot = head.group(4) == null && rest.matches(" \\d++(?![.,]).*");
    if (numbers.size() <= (mayHaveRoot ? 1 : 0)) {
      return new PrintedRow(bytes, count, reduces, mayHaveRoot, null);
    } else if (numbers.size() < 3) {
      throw new BadInputException("it ends before its busbw; it was cut short or wrapped");
    } else if (mayHaveRoot && numbers.size() > 3 && figuresAt(1, numbers).fit(bytes)) {
      return new PrintedRow(bytes, count, reduces, true, figuresAt(1, numbers));
    }
    return new PrintedRow(bytes, count, reduces, false, null).with(figuresAt(0, numbers));
  }

  /** This row with the figures that stand alone on a later line; null if that has none. */
  @Nullable PrintedRow continuedBy(String line) {
    List<BigDecimal> numbers = leadingNumbers(spaced(line));
    return numbers.size() < 3 || numbers.get(1).scale() < 1 ? null : with(figuresAt(0, numbers));
  }

  PrintedRow with(Figures measured) {
    if (bytes > 0 && !measured.fit(bytes)) {
      throw new BadInputException(
          "its algbw is not its size over its time; it is damaged, or was run with -C 1, which"
              + " prints the CPU's time");
    }
    return new PrintedRow(bytes, count, reduces, hasRoot, measured);
  }

  /** With one space between cells, whether a terminal, Markdown or a spreadsheet parted them. */
  private static String spaced(String line) {
    return SEPARATORS.collapseFrom(
        COMMA_SEPARATED.matcher(line).find() ? line.replace(',', ' ') : line, ' ');
  }

  private static List<BigDecimal> leadingNumbers(String spaced) {
    return CELLS
        .splitToStream(spaced)
        .takeWhile(cell -> NUMBER.matcher(cell).matches())
        .limit(4)
        .map(cell -> new BigDecimal(cell.replace(',', '.')))
        .toList();
  }

  private static Figures figuresAt(int first, List<BigDecimal> numbers) {
    return new Figures(numbers.get(first), numbers.get(first + 1), numbers.get(first + 2));
  }

  private static long whole(String cell) {
    if (!cell.matches("\\d{1,13}")) {
      throw new BadInputException(
          "expected a size and a count in plain digits, not " + Names.quote(cell));
    }
    return Long.parseLong(cell);
  }
}
