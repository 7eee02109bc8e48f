package org.hcasim.lab.decode;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hcasim.lab.paste.PastedLine;

/**
 * Finds the lines of a log that are about a failed completion, and joins the lines of one message.
 */
final class ErrorLines {
  private static final int MAX_MESSAGE_CHARS = 2000;
  private static final int MAX_LINES_APART = 4;

  /** Messages of several threads may share a line. */
  private static final Splitter MESSAGES = Splitter.onPattern("(?=NET/IB)").omitEmptyStrings();

  private static final Pattern UCX_PROCESS = Pattern.compile("\\[[\\w.-]{1,80}+:\\d++ *+:");
  private static final Pattern UCX_SECOND_LINE = Pattern.compile("\\b[A-Z]{2,3} QP 0x\\w++ wqe\\[");

  private final List<ErrorLine> lines = new ArrayList<>();

  /** For each process, the place in {@code lines} of its last line with a status. */
  private final Map<String, Integer> lastOfProcess = new HashMap<>();

  private ErrorLines() {}

  /** For each line returned, {@link ErrorLine#isReport} or {@link ErrorLine#isMention} is true. */
  static List<ErrorLine> find(String text) {
    ErrorLines finder = new ErrorLines();
    PastedLine.of(text).filter(line -> mayMatter(line.text())).forEachOrdered(finder::scan);
    return finder.lines.stream().filter(line -> line.isReport() || line.isMention()).toList();
  }

  /** A quick test, since most lines of a log are about something else. */
  static boolean mayMatter(String text) {
    String lower = Ascii.toLowerCase(text);
    return Stream.of(
            "err", "status", "vend", "synd", "qp", "exceeded", "flushed", "aborted", "invalid")
        .anyMatch(lower::contains);
  }

  private void scan(PastedLine pasted) {
    Matcher ucx = UCX_PROCESS.matcher(pasted.text());
    String process = pasted.writer() + (ucx.find() ? ucx.group() : "");
    for (String message : MESSAGES.split(pasted.text())) {
      for (String part : Splitter.fixedLength(MAX_MESSAGE_CHARS).split(message)) {
        add(process, ErrorLine.parse(pasted.number(), part));
      }
    }
  }

  private void add(String process, ErrorLine line) {
    Integer last = lastOfProcess.get(process);
    if (last != null && continues(lines.get(last), line)) {
      ErrorLine start = lines.get(last);
      lines.set(last, ErrorLine.parse(start.number(), start.text() + " " + line.text()));
    } else if (line.hasStatus()) {
      lastOfProcess.put(process, lines.size());
      lines.add(line);
    } else if (line.isMention()) {
      lines.add(line);
    }
  }

  /** UCX names the QP in a second line; a mailer or a program may break a message anywhere. */
  private static boolean continues(ErrorLine start, ErrorLine next) {
    if (next.hasStatus()) {
      return false;
    } else if (start.printer() == Printer.UCX && UCX_SECOND_LINE.matcher(next.text()).find()) {
      return start.qpn() == null;
    }
    boolean addsQp =
        start.qpn() == null && next.qpn() != null && next.text().matches("\\W*+qp.{0,24}");
    return next.number() - start.number() <= MAX_LINES_APART
        && (addsQp || (start.vendorCode() == null && next.vendorCode() != null));
  }
}
