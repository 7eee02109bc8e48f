package org.hcasim.core.param;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Matches what a user typed against known names, and words the refusal when none fits. */
public final class Names {
  private static final int MAX_QUOTED = 80;
  private static final int MAX_LISTED = 40;
  private static final CharMatcher SEPARATORS =
      CharMatcher.whitespace().or(CharMatcher.anyOf("-_"));

  private Names() {}

  /** The known name that is {@code typed} but for letter case, spaces, hyphens and underscores. */
  public static @Nullable String match(String typed, Collection<String> known) {
    if (known.contains(typed)) {
      return typed;
    }
    String folded = fold(typed);
    String found = null;
    for (String name : known) {
      if (fold(name).equals(folded)) {
        if (found != null) {
          return null;
        }
        found = name;
      }
    }
    return found;
  }

  /** Such as {@code unknown key "depht"; did you mean "depth"?}, or else the list of choices. */
  public static String unknown(String what, String typed, Collection<String> known) {
    String start = "unknown " + what + " " + quote(typed);
    String nearest = nearest(typed, known);
    if (nearest != null) {
      return start + "; did you mean " + quote(nearest) + "?";
    }
    if (known.isEmpty()) {
      return start + "; there is none here";
    }
    String listed = String.join(", ", known.stream().limit(MAX_LISTED).toList());
    return start + "; the choices are " + listed + (known.size() > MAX_LISTED ? ", ..." : "");
  }

  /** In quotes, cut short if long, and safe to print on a terminal. */
  public static String quote(String text) {
    return '"' + printable(Ascii.truncate(text, MAX_QUOTED, "...")) + '"';
  }

  public static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
  }

  /** How a constant is spelt in a file. */
  public static String of(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name());
  }

  private static String fold(String name) {
    return SEPARATORS.removeFrom(name).toLowerCase(Locale.ROOT);
  }

  private static @Nullable String nearest(String typed, Collection<String> known) {
    String folded = fold(Ascii.truncate(typed, MAX_QUOTED, ""));
    int tolerated = Math.max(1, folded.length() / 3);
    String best = null;
    int bestDistance = tolerated + 2;
    for (String name : known) {
      String candidate = fold(name);
      int distance = editDistance(folded, candidate);
      if (distance > tolerated) {
        boolean partOfIt =
            Math.min(folded.length(), candidate.length()) >= 3
                && (candidate.contains(folded) || folded.contains(candidate));
        distance = partOfIt ? tolerated + 1 : Integer.MAX_VALUE;
      }
      if (distance < bestDistance) {
        best = name;
        bestDistance = distance;
      }
    }
    return best;
  }

  /** Insertions, deletions, substitutions and swaps of neighbours each count one. */
  private static int editDistance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int substitute = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(substitute, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
