package org.hcasim.lab.calibration.input;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;
import org.hcasim.lab.paste.PastedLine;
import org.hcasim.lab.perftest.command.PerftestProgram;
import org.jspecify.annotations.Nullable;

/**
 * A perftest command line in pasted text.
 *
 * @param words from the program's name to the end of its arguments
 * @param wasRun false if the line only names the program, as prose or a backtrace does
 */
record PastedCommand(int line, List<String> words, boolean wasRun) {
  private static final Splitter WORDS =
      Splitter.on(' ').trimResults(CharMatcher.anyOf("\"'")).omitEmptyStrings();
  private static final Pattern JOINED_PROMPT = Pattern.compile("([$#%>])(?=(\\./)?ib_)");
  private static final Pattern SHELL_OPERATOR = Pattern.compile("(\\d?[|&;<>#]).*");

  /** Words without a prompt's marks or a sentence's, of which one is a flag or the first is cut. */
  private static final Pattern MORE_ARGUMENTS =
      Pattern.compile(
          "(?!initializing |.*(?:[$#%>:] |---))(?:[a-z\\d_=.-]\\S*+(?: ++\\S++)?|(?:.* )?--?[a-zA-Z].*)");

  /** Whether a command line goes on in the next line with flags, and no backslash says so. */
  static boolean continues(PastedLine start, PastedLine rest) {
    PastedCommand whole = find(0, start.text() + rest.text());
    return whole != null
        && whole.wasRun()
        && !start.text().endsWith("\\")
        && find(0, rest.text()) == null
        && MORE_ARGUMENTS.matcher(rest.text()).matches();
  }

  static @Nullable PastedCommand find(int line, String text) {
    if (!text.contains("ib_") && !text.contains("IB_")) {
      return null;
    }
    List<String> words = WORDS.splitToList(JOINED_PROMPT.matcher(text).replaceAll("$1 "));
    for (int start = 0; start < words.size(); start++) {
      if (PerftestProgram.find(words.get(start)) != null) {
        int end = start + 1;
        while (end < words.size() && !SHELL_OPERATOR.matcher(words.get(end)).matches()) {
          end++;
        }
        List<String> own = words.subList(start, end);
        boolean hasFlag = own.stream().anyMatch(word -> word.matches("--?[a-zA-Z].*"));
        boolean prompted = start == 0 || words.get(start - 1).matches(".*[$#%>]");
        return new PastedCommand(line, own, hasFlag || (prompted && own.size() <= 2));
      }
    }
    return null;
  }
}
