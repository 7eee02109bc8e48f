package org.hcasim.lab.workload.trace.file;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.TextInput;

/** Streams the cells of a trace's rows, past empty rows and comments. */
final class TraceCells implements AutoCloseable {
  /** What a spreadsheet saves for a formula that failed, such as #N/A, #REF! or German #NV. */
  private static final Pattern SPREADSHEET_ERROR =
      Pattern.compile("#(?:\\p{Lu}/\\p{Lu}|NV|[\u00a1\u00bf]?[\\p{Lu}/0]+[!?])");

  private final TraceFile file;
  private final TraceHeader header;
  private final CsvParser parser;
  private final List<String> cells = new ArrayList<>();
  private int line;

  TraceCells(TraceFile file) {
    this.file = file;
    try {
      BufferedReader text = new BufferedReader(TextInput.reader(Files.newInputStream(file.path())));
      try {
        header = TraceHeader.read(text, file.name());
      } catch (BadInputException e) {
        text.close();
        throw e;
      }
      parser = TraceHeader.parser(text, header.separator());
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  TraceHeader header() {
    return header;
  }

  /** Moves to the next row that stands for a message; false at the end. */
  boolean advance() {
    while (readRow()) {
      if (!cells.stream().allMatch(String::isEmpty) && !isComment()) {
        if (cells.stream().skip(header.width()).anyMatch(cell -> !cell.isEmpty())) {
          throw error("there are more cells than the header has; a number must hold no separator");
        }
        return true;
      }
    }
    return false;
  }

  /** The current row's cell in one of the header's columns; empty if the row ends before it. */
  String get(String column) {
    return header.cell(cells, column);
  }

  BadInputException error(String problem) {
    return new BadInputException(file.name() + " line " + line + ": " + problem);
  }

  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** A {@code #} also starts a spreadsheet's errors, and ids such as {@code #1}. */
  private boolean isComment() {
    String first = cells.get(0);
    if (!first.startsWith("#") || SPREADSHEET_ERROR.matcher(first).matches()) {
      return false;
    }
    boolean mayBeCommentedOut = header.positions().contains(0) && !first.matches("#+");
    return first.startsWith("# ") || mayBeCommentedOut || !header.looksLikeMessage(cells);
  }

  private boolean holdsAnotherRow(String cell) {
    return (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0)
        && cell.lines().anyMatch(header::looksLikeMessage);
  }

  private boolean readRow() {
    cells.clear();
    try {
      if (parser.nextToken() == null) {
        return false;
      }
      while (parser.nextToken() == JsonToken.VALUE_STRING) {
        if (cells.isEmpty()) {
          line = header.line() + parser.currentTokenLocation().getLineNr();
        }
        if (holdsAnotherRow(parser.getText())) {
          throw error("a quote opens here and takes in the rows below; close it or remove it");
        }
        cells.add(CharMatcher.whitespace().trimFrom(parser.getText()));
      }
      return true;
    } catch (JsonProcessingException e) {
      throw new BadInputException(
          file.name()
              + " near line "
              + Math.max(line, header.line())
              + ": "
              + e.getOriginalMessage(),
          e);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }
}
