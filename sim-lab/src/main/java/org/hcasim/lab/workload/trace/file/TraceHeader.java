package org.hcasim.lab.workload.trace.file;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.lab.workload.spec.message.Op;

/**
 * The row that names a trace's columns. A name may carry a unit, as {@code time_us} and {@code Size
 * (KiB)} do, which bare numbers below it then have.
 *
 * @param positions of the columns, in the order of {@link #COLUMNS}
 */
record TraceHeader(
    int line, char separator, int width, List<Integer> positions, List<String> units) {
  static final ImmutableList<String> COLUMNS = ImmutableList.of("time", "from", "to", "op", "size");

  private static final int MAX_TITLE_LINES = 100;
  private static final int MAX_LINE_CHARS = 1 << 16;
  private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.anyOf("\"'#"));
  private static final Pattern NAME =
      Pattern.compile("(time|from|to|op|size)(?:[ _(\\[/]+([\\p{L}]{1,12})[)\\]]?)?");
  private static final Pattern AMOUNT = Pattern.compile("\\d[\\d.,]* ?\\p{L}{0,5}");
  private static final Pattern UNIT =
      Pattern.compile("[pnu\u00b5\u03bcm]?s(?:ec)?|[kmg]i?b?|b|bytes");

  /**
   * Reads up to and including the header, past any title above it. The header also tells which
   * separator the file uses, which the CSV library cannot find out by itself.
   */
  static TraceHeader read(BufferedReader text, String file) throws IOException {
    List<String> titles = new ArrayList<>();
    for (int line = 1; line <= MAX_TITLE_LINES; line++) {
      String row = readLine(text).toLowerCase(Locale.ROOT);
      for (char separator : new char[] {',', ';', '\t'}) {
        List<String> cells = cellsOf(row, separator);
        Integer[] positions = new Integer[COLUMNS.size()];
        String[] units = new String[COLUMNS.size()];
        int found = 0;
        for (int cell = 0; cell < cells.size(); cell++) {
          Matcher name = NAME.matcher(PADDING.trimFrom(cells.get(cell)));
          if (name.matches() && (name.group(2) == null || UNIT.matcher(name.group(2)).matches())) {
            int column = COLUMNS.indexOf(name.group(1));
            if (positions[column] != null) {
              throw new BadInputException(
                  file + " line " + line + ": the column " + name.group(1) + " is there twice");
            }
            positions[column] = cell;
            units[column] = name.group(2) == null ? "" : name.group(2);
            found++;
          }
        }
        if (found == COLUMNS.size()) {
          TraceHeader header =
              new TraceHeader(line, separator, cells.size(), List.of(positions), List.of(units));
          header.checkTitles(titles, file);
          return header;
        }
      }
      titles.add(row);
    }
    throw new BadInputException(
        file
            + " has no header that names the columns time, from, to, op and size, in UTF-8 text separated by commas, semicolons or tabs");
  }

  /** None if the line is not CSV with this separator, as a title may not be. */
  private static List<String> cellsOf(String line, char separator) throws IOException {
    List<String> cells = new ArrayList<>();
    try (CsvParser parser = parser(new StringReader(line), separator)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.VALUE_STRING) {
        cells.add(parser.getText());
      }
      return cells;
    } catch (JsonProcessingException notCsv) {
      return List.of();
    }
  }

  static CsvParser parser(Reader text, char separator) throws IOException {
    CsvParser parser = new CsvFactory().createParser(text);
    parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
    parser.enable(CsvParser.Feature.TRIM_SPACES);
    return parser;
  }

  /** Empty if the row ends before the column. */
  String cell(List<String> row, String column) {
    int position = positions.get(COLUMNS.indexOf(column));
    return position < row.size() ? row.get(position) : "";
  }

  /** Empty if the column's name gives none. */
  String unit(String column) {
    return units.get(COLUMNS.indexOf(column));
  }

  /**
   * Whether a row names two hosts and has an operation or a number in its place, as prose does not.
   */
  boolean looksLikeMessage(List<String> row) {
    return Stream.of("from", "to", "op").noneMatch(column -> cell(row, column).isEmpty())
        && (Names.match(cell(row, "op"), Params.constantNames(Op.class)) != null
            || Stream.of("time", "size")
                .anyMatch(column -> AMOUNT.matcher(cell(row, column)).matches()));
  }

  boolean looksLikeMessage(String text) {
    return looksLikeMessage(Splitter.on(separator).trimResults(PADDING).splitToList(text));
  }

  private void checkTitles(List<String> titles, String file) {
    for (int i = 0; i < titles.size(); i++) {
      if (!titles.get(i).startsWith("#") && looksLikeMessage(titles.get(i))) {
        throw new BadInputException(
            file
                + " line "
                + (i + 1)
                + ": this looks like a message, but the header is below it, on line "
                + line
                + "; move the header up, or start this line with #");
      }
    }
  }

  /** Unlike {@code readLine}, it does not hold all of a file that has no line ends. */
  private static String readLine(BufferedReader text) throws IOException {
    StringBuilder line = new StringBuilder();
    int next = text.read();
    for (;
        next >= 0 && next != '\n' && next != '\r' && line.length() < MAX_LINE_CHARS;
        next = text.read()) {
      line.append((char) next);
    }
    text.mark(1);
    if (next == '\r' && text.read() != '\n') {
      text.reset();
    }
    return line.toString();
  }
}
