package org.hcasim.lab.paste;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.jspecify.annotations.Nullable;

/** The notices about one pasted file, such as the rows and tables that were skipped. */
public final class PasteNotices {
  private static final int MAX_SHOWN = 30;

  private final String file;
  private final List<String> shown = new ArrayList<>();
  private int notShown;
  private @Nullable String firstSkipped;
  private String wrapped = "";

  public PasteNotices(String file) {
    this.file = file;
  }

  public void note(int line, String text) {
    if (shown.size() < MAX_SHOWN) {
      shown.add(placed(line, text));
    } else {
      notShown++;
    }
  }

  /** Names the first wrapped line, if any; see {@link Wrapping#find}. A refusal names it too. */
  public void noteWrapping(String text, BiPredicate<PastedLine, PastedLine> continues) {
    Wrapping.find(text, continues)
        .ifPresent(
            line -> {
              note(line, Wrapping.NOTICE);
              wrapped = "\n" + placed(line, Wrapping.NOTICE);
            });
  }

  public void skip(int line, String part, BadInputException cause) {
    if (firstSkipped == null) {
      firstSkipped = placed(line, "this " + part + " cannot be used: " + cause.getMessage());
    }
    note(line, "this " + part + " is left aside: " + cause.getMessage());
  }

  public void tell(Consumer<String> notices) {
    shown.forEach(notices);
    if (notShown > 0) {
      notices.accept(file + ": " + notShown + " more notices are not shown");
    }
  }

  /** The error for a file in which nothing can be used. */
  public BadInputException refusal(String nothingFound) {
    return new BadInputException(
        (firstSkipped != null ? firstSkipped : file + ": " + nothingFound) + wrapped);
  }

  private String placed(int line, String text) {
    return file + ", line " + line + ": " + text;
  }
}
