package org.hcasim.lab.paste;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.OptionalInt;
import java.util.function.BiPredicate;

/**
 * Finds a line that a terminal or mail program has broken in two. The text does not show whether a
 * space stood at the break, so the line is named to the user and is not guessed at.
 */
public final class Wrapping {
  public static final String NOTICE =
      "this line looks wrapped by a terminal or mail program, so part of it may be misread; join"
          + " each wrapped line with the next";

  private static final int MIN_COLUMNS = 60;
  private static final int MAX_COLUMNS = 300;

  /** A line may have lost the spaces at its end, or hold tabs. */
  private static final int SLACK_COLUMNS = 16;

  /** Only the lines nearby show the width, since prose around a paste is often not wrapped. */
  private static final int LINES_AHEAD = 12;

  private Wrapping() {}

  /**
   * The number of the first line that is about as wide as those below it, and is continued.
   *
   * @param continues whether a line that matters to the reader, and the next, read as one line
   */
  public static OptionalInt find(String text, BiPredicate<PastedLine, PastedLine> continues) {
    Iterator<String> lines = text.lines().iterator();
    Deque<String> ahead = new ArrayDeque<>();
    for (int number = 1; ; number++) {
      while (ahead.size() <= LINES_AHEAD && lines.hasNext()) {
        ahead.add(lines.next());
      }
      if (ahead.size() < 2) {
        return OptionalInt.empty();
      }
      String start = ahead.remove();
      if (isFull(start, ahead)) {
        PastedLine rest = clean(ahead.element());
        if (!rest.text().isEmpty() && continues.test(clean(start), rest)) {
          return OptionalInt.of(number);
        }
      }
    }
  }

  /** A mail program moves a whole word down, and leaves a line of one word as long as it is. */
  private static boolean isFull(String line, Deque<String> below) {
    String next = below.element().strip();
    int word = (next + " ").indexOf(' ');
    int columns = line.length() + word + SLACK_COLUMNS;
    return columns >= MIN_COLUMNS
        && line.length() <= MAX_COLUMNS
        && next.length() <= MAX_COLUMNS
        && below.stream().allMatch(each -> each.length() <= columns || !each.contains(" "));
  }

  private static PastedLine clean(String line) {
    return PastedLine.of(line + "\n").findFirst().orElseThrow();
  }
}
