package org.hcasim.lab.nccl;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.hcasim.core.param.JsonReader;
import org.hcasim.lab.paste.PastedLine;

/** Reads measured runs of nccl-tests: its output as it was pasted, its JSON, or JSON Lines. */
public final class TableReader {
  private static final Pattern JSON_KEY = Pattern.compile("\"(collective|nccl_version)\"\\s*:");

  /** A job that failed before its first row has printed some of these. */
  private static final Pattern TEST_WORDS =
      Pattern.compile("busbw|# nThread |# Collective test |NCCL (?:INFO|WARN|failure|version)");

  private TableReader() {}

  /** Whether the text is of nccl-tests, and not of perftest. */
  public static boolean recognises(String text) {
    return isJson(text)
        || (TEST_WORDS.matcher(text).find()
            && !text.contains("#bytes")
            && !text.contains("\"points\""))
        || PastedLine.of(text).anyMatch(line -> PrintedRow.isIn(line.text()));
  }

  /** {@code stated} fills in what a table does not say. */
  public static List<MeasuredTable> read(
      String text, String source, Nodes stated, Consumer<String> notices) {
    if (!isJson(text)) {
      return new LogScanner(source, stated).read(text, notices);
    }
    return JsonReader.readAll(text, source).stream()
        .flatMap(value -> (value.isList() ? value.items() : List.of(value)).stream())
        .map(
            run ->
                OutputFileReader.recognises(run)
                    ? OutputFileReader.read(run, source, stated)
                    : JsonTableReader.read(run))
        .toList();
  }

  private static boolean isJson(String text) {
    return JSON_KEY.matcher(text).find() && !text.contains("(GB/s)");
  }
}
