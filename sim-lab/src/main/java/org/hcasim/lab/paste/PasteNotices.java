package org.hcasim.lab.calibration.input;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.jspecify.annotations.Nullable;

/** The notices about one pasted file, such as the rows and tables that were skipped. */
final class PasteNotices {
  private static final int MAX_SHOWN = 30;

  private final String file;
  private final List<String> shown = new ArrayList<>();
  private int notShown;
  private @Nullable String firstSkipped;

  PasteNotices(String file) {
    this.file = file;
  }

  void note(int line, String text) {
    if (shown.size() < MAX_SHOWN) {
      shown.add(placed(line, text));
    } else {
      notShown++;
    }
  }

  void skip(int line, String part, BadInputException cause) {
    if (firstSkipped == null) {
      firstSkipped = placed(line, "this " + part + " cannot be used: " + cause.getMessage());
    }
    note(line, "this " + part + " is left aside: " + cause.getMessage());
  }

  void tell(Consumer<String> notices) {
    shown.forEach(notices);
    if (notShown > 0) {
      notices.accept(file + ": " + notShown + " more notices are not shown");
    }
  }

  /** The error for a file in which nothing can be used. */
  BadInputException refusal() {
    return new BadInputException(
        firstSkipped != null
            ? firstSkipped
            : file
                + ": no perftest table found; expected a line of headings that starts with #bytes"
                + " and rows below it, or runs in JSON Lines");
  }

  private String placed(int line, String text) {
    return file + ", line " + line + ": " + text;
  }
}
