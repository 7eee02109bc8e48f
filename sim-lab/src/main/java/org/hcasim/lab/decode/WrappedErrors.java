package org.hcasim.lab.decode;

import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.hcasim.lab.paste.PastedLine;
import org.hcasim.lab.paste.Wrapping;

/** Finds two lines that read as one report, and say more so than they do apart. */
final class WrappedErrors {
  /** Each try reads its lines several times, and a log that is wrapped shows it early. */
  private static final int MAX_TRIES = 500;

  private int tries;

  private WrappedErrors() {}

  static OptionalInt firstLine(String text) {
    return Wrapping.find(text, new WrappedErrors()::continues);
  }

  private boolean continues(PastedLine start, PastedLine rest) {
    // The end of a number, with a colon after it, looks like the tag of a rank.
    boolean isUntagged = rest.prefix().matches(start.writer().isEmpty() ? "[> \\d]*+:?" : "[> ]*+");
    String tail = (rest.writer() + " " + rest.text()).strip();
    if (!isUntagged || !ErrorLines.mayMatter(start.text() + tail) || ++tries > MAX_TRIES) {
      return false;
    }
    if (ErrorLines.find(start.text()).stream().anyMatch(ErrorLine::isReport)
        && ErrorLines.find(tail).stream().anyMatch(ErrorLine::isReport)) {
      return false;
    }
    List<Object> apart = facts(start.text() + "\n" + tail);
    return Stream.of("", " ").anyMatch(gap -> !apart.containsAll(facts(start.text() + gap + tail)));
  }

  private static List<Object> facts(String text) {
    return ErrorLines.find(text).stream()
        .filter(ErrorLine::isReport)
        .<Object>flatMap(
            line ->
                Stream.of(
                    line.name() == null ? null : line.name().status(),
                    line.status(),
                    line.vendorCode(),
                    line.qpn(),
                    line.printer(),
                    line.details()))
        .filter(Objects::nonNull)
        .toList();
  }
}
