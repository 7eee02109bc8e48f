package org.hcasim.lab.decode;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.paste.PastedLine;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a hex dump among the other text of a log. A row is a run of hex groups of one
 * width. Timestamps, addresses and names are each read as one word, so their digits never become
 * part of a row.
 */
final class HexRows {
  /**
   * One row of hex.
   *
   * @param label the number just before the groups, which may be their offset
   * @param linesBefore the text since the last row, up to this row's own line
   * @param prefix the text before the row on its line
   */
  record Row(
      int line,
      List<String> groups,
      @Nullable Label label,
      boolean standsAlone,
      String linesBefore,
      String prefix) {
    int groupBytes() {
      return groups.get(0).length() / 2;
    }

    int lengthBytes() {
      return groups.size() * groupBytes();
    }
  }

  /** The number before a row. {@code marked} means that it has a colon or brackets. */
  record Label(String digits, boolean marked) {
    long value() {
      return Long.parseUnsignedLong(digits, 16);
    }

    /** A single 0 could also be a rank. */
    boolean isFirstOffset() {
      return marked && digits.length() > 1 && value() == 0;
    }
  }

  /** Enforces the limit on the amount of hex in one input. */
  static final class Budget {
    private final String source;
    private int spentBytes;

    Budget(String source) {
      this.source = source;
    }

    void spend(int bytes) {
      spentBytes += bytes;
      if (spentBytes > MAX_DUMP_BYTES) {
        throw new BadInputException(
            source + ": more than 256 KiB of hex; paste only the descriptors that matter");
      }
    }
  }

  private record Word(String text, int start, int end, @Nullable String digits) {}

  private static final int MAX_DUMP_BYTES = 256 << 10;
  static final int ROW_BYTES = 16;

  private static final int WORD_DIGITS = 8;
  private static final int LONG_DIGITS = 16;
  private static final int MIN_ROW_BYTES = 8;
  private static final int MAX_LINE_CHARS = 1_000_000;
  private static final int MAX_CONTEXT_CHARS = 400;
  private static final Pattern WORD = Pattern.compile("\\w[\\w.:/-]*+");
  private static final Pattern HEX = Pattern.compile("(?:0[xX])?(\\p{XDigit}++)");
  private static final Pattern GLUED_AFTER = Pattern.compile("^\\p{XDigit}{8}(?=.)");
  private static final Pattern GLUED_BEFORE = Pattern.compile("(?<=:)\\p{XDigit}{8}$");

  /** The parts of a crash report that are rows of hex too: code, stacks, registers, pages. */
  private static final Pattern CRASH_SECTION =
      Pattern.compile(
          "\\b(?:Code|Stack|Instruction dump|raw|head|GPR\\d\\d):|Exception stack"
              + "|Memory state around|^(?:Object|Redzone|Padding|Bytes b4) ");

  private static final Pattern HEX_START = Pattern.compile("<?\\p{XDigit}{2,}+\\b");
  private static final CharMatcher GAP = CharMatcher.whitespace().or(CharMatcher.is(','));
  private static final CharMatcher TRAILING = CharMatcher.anyOf(".:/-");

  private final String source;
  private final List<Row> rows = new ArrayList<>();
  private final StringBuilder context = new StringBuilder();
  private final Budget budget;
  private boolean inCrashSection;
  private int crashSectionDigits;

  HexRows(String source, Budget budget) {
    this.budget = budget;
    this.source = source;
  }

  /** The rows of the lines scanned so far. */
  List<Row> rows() {
    // One long number in a sentence is an address or a hash, if the log has any better candidate.
    boolean hasGroups = rows.stream().anyMatch(row -> row.groups().size() > 1);
    boolean hasWords = rows.stream().anyMatch(row -> row.groupBytes() < MIN_ROW_BYTES);
    List<Row> kept = new ArrayList<>();
    String skipped = "";
    for (Row row : rows) {
      String before = tail(skipped + row.linesBefore());
      if (row.groups().size() == 1
          && row.groupBytes() >= MIN_ROW_BYTES
          && (hasGroups || hasWords)) {
        skipped = before + row.prefix() + "\n";
      } else {
        skipped = "";
        kept.add(
            new Row(
                row.line(), row.groups(), row.label(), row.standsAlone(), before, row.prefix()));
      }
    }
    return kept;
  }

  void scan(PastedLine pasted) {
    int number = pasted.number();
    String line = pasted.whole();
    if (line.length() > MAX_LINE_CHARS) {
      throw new BadInputException(
          source + ":" + number + ": the line is longer than a million characters");
    }
    if (CRASH_SECTION.matcher(pasted.text()).find()) {
      inCrashSection = true;
      crashSectionDigits = 0;
    } else if (!pasted.text().isEmpty() && !HEX_START.matcher(pasted.text()).lookingAt()) {
      inCrashSection = false;
    }
    List<Word> words = mayHaveRow(pasted.text()) ? words(line) : List.of();
    int prefixWords = words.isEmpty() ? 0 : words(pasted.prefix()).size();
    int textFrom = 0;
    for (int first = 0, end; first < words.size(); first = end) {
      end = endOfRun(line, words, first);
      if (words.get(first).digits() == null
          || isLabel(line, words, first)
          || line.startsWith(":", words.get(first).end())) {
        continue;
      }
      List<String> groups = new ArrayList<>();
      words.subList(first, end).forEach(word -> groups.add(String.valueOf(word.digits())));
      int digits = groups.get(0).length();
      Label label = first == 0 ? null : label(line, words.get(first - 1), words.get(first));
      boolean alone = end == words.size() && first - (label == null ? 0 : 1) <= prefixWords;
      boolean wordAtOffset = digits == WORD_DIGITS && label != null && label.marked();
      boolean usualWidth =
          digits > LONG_DIGITS ? digits % 2 == 0 : digits > 1 && Integer.bitCount(digits) == 1;
      if (!usualWidth || !(alone || wordAtOffset || groups.size() * digits >= 2 * MIN_ROW_BYTES)) {
        continue;
      }
      boolean isAddress = digits == LONG_DIGITS && groups.size() == 1 && !alone;
      if (isAddress || continuesCrashSection(digits, label)) {
        continue;
      }
      if (digits == WORD_DIGITS && groups.size() % 4 == 3) {
        addGluedWord(line, words, first, end, groups);
      }
      String prefix = line.substring(textFrom, words.get(first).start());
      add(new Row(number, groups, label, alone, tail(context), tail(prefix)));
      textFrom = words.get(end - 1).end();
    }
    context.append(tail(line.substring(textFrom))).append('\n');
    context.delete(0, Math.max(0, context.length() - MAX_CONTEXT_CHARS));
  }

  /** A quick test for the shortest rows: a word of hex at the end, or 8 digits with gaps. */
  private static boolean mayHaveRow(String text) {
    int digits = 0;
    for (int at = 0; at < text.length() && digits < WORD_DIGITS; at++) {
      char next = text.charAt(at);
      if (HexFormat.isHexDigit(next)) {
        digits++;
      } else if (Character.isLetter(next) && next != 'x' && next != 'X') {
        digits = 0;
      }
    }
    return digits > 0;
  }

  /** A section's rows are all of one width, and none has the offset that starts a dump. */
  private boolean continuesCrashSection(int digits, @Nullable Label label) {
    inCrashSection &=
        (crashSectionDigits == 0 || crashSectionDigits == digits)
            && (label == null || !label.isFirstOffset());
    crashSectionDigits = digits;
    return inCrashSection;
  }

  private void add(Row row) {
    budget.spend(row.lengthBytes());
    rows.add(row);
    context.setLength(0);
  }

  private static List<Word> words(String line) {
    List<Word> words = new ArrayList<>();
    for (Matcher found = WORD.matcher(line); found.find(); ) {
      String text = TRAILING.trimTrailingFrom(found.group());
      Matcher hex = HEX.matcher(text);
      // The dots of a dump's column of characters are no full stop.
      boolean isHex = hex.matches() && !found.group().endsWith("..");
      words.add(
          new Word(
              text, found.start(), found.start() + text.length(), isHex ? hex.group(1) : null));
    }
    return words;
  }

  private static int endOfRun(String line, List<Word> words, int first) {
    String digits = words.get(first).digits();
    int end = first + 1;
    for (; digits != null && end < words.size(); end++) {
      String next = words.get(end).digits();
      if (next == null
          || next.length() != digits.length()
          || !adjacent(line, words.get(end - 1), words.get(end))
          || isLabel(line, words, end)) {
        break;
      }
    }
    return end;
  }

  private static boolean isLabel(String line, List<Word> words, int index) {
    if (index + 1 == words.size() || words.get(index + 1).digits() == null) {
      return false;
    }
    Label label = label(line, words.get(index), words.get(index + 1));
    return label != null && label.marked();
  }

  private static @Nullable Label label(String line, Word before, Word first) {
    String between = GAP.removeFrom(line.substring(before.end(), first.start()));
    String digits = before.digits();
    boolean marked = between.equals(":") || between.equals("]") || between.equals("]:");
    return digits != null && digits.length() <= LONG_DIGITS && (marked || between.isEmpty())
        ? new Label(digits, marked)
        : null;
  }

  /** If a row is one word short, its last word may be joined to the start of the next message. */
  private static void addGluedWord(
      String line, List<Word> words, int first, int end, List<String> groups) {
    if (end < words.size() && adjacent(line, words.get(end - 1), words.get(end))) {
      Matcher glued = GLUED_AFTER.matcher(words.get(end).text());
      if (glued.find()) {
        groups.add(glued.group());
        return;
      }
    }
    if (first > 0 && adjacent(line, words.get(first - 1), words.get(first))) {
      Matcher glued = GLUED_BEFORE.matcher(words.get(first - 1).text());
      if (glued.find()) {
        groups.add(0, glued.group());
      }
    }
  }

  private static boolean adjacent(String line, Word left, Word right) {
    return GAP.matchesAllOf(line.substring(left.end(), right.start()));
  }

  private static String tail(CharSequence text) {
    return text.subSequence(Math.max(0, text.length() - MAX_CONTEXT_CHARS), text.length())
        .toString();
  }
}
