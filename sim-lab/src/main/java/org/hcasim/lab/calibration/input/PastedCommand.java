package org.hcasim.lab.calibration.input;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;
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
