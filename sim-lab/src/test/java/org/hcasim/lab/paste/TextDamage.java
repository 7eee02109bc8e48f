package org.hcasim.lab.paste;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;

/** Seeded damage to a reader's input. {@code -Dhcasim.damage.times=N} tries N times as much. */
public final class TextDamage {
  private static final List<String> PIECES =
      List.of(
          "", " ", "\n", "\"", "-", ".", ",", ":", "=", "e9", "0", "$", "\\", "[", "{", "%s", "\0",
          "\u0663", "\ud83d");
  private static final List<String> VALUES =
      List.of(
          "0",
          "1",
          "3",
          "-1",
          "0.5",
          "1e-30",
          "1e400",
          "2147483648",
          "99999999999999999999",
          "null",
          "true",
          "[]",
          "{}",
          "[[]]",
          "[{}]",
          "\"\"",
          "\"x\"");
  private static final Pattern VALUE =
      Pattern.compile("\"[^\"]*+\"(?!:)|\\b\\d[\\d.]*+|\\[[^\\[\\]]*+]");

  private TextDamage() {}

  public static int tries(int usual) {
    return usual * Integer.getInteger("hcasim.damage.times", 1);
  }

  /**
   * Fails unless the reader takes the clean text, and takes each damaged one or refuses it in plain
   * words. Some must be taken and some refused, or the damage would show nothing.
   */
  public static void check(String clean, int usualTries, Consumer<String> reader) {
    reader.accept(clean);
    int tries = tries(usualTries);
    int refused = 0;
    for (int seed = 0; seed < tries; seed++) {
      String text = damaged(clean, new SplittableRandom(seed));
      try {
        reader.accept(text);
      } catch (BadInputException refusal) {
        assertThat(refusal.getMessage())
            .as("seed %s", seed)
            .isNotBlank()
            .doesNotContain("Exception", "jackson", "java.", "org.hcasim");
        refused++;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed + ":\n" + text, e);
      }
    }
    assertThat(refused).isBetween(1, tries - 1);
  }

  /** Half of the edits replace a whole value, so that JSON stays valid and reaches its reader. */
  private static String damaged(String clean, SplittableRandom random) {
    StringBuilder text = new StringBuilder(clean);
    for (int edits = random.nextInt(1, 3); edits > 0; edits--) {
      List<MatchResult> values = VALUE.matcher(text.toString()).results().toList();
      if (!values.isEmpty() && random.nextBoolean()) {
        MatchResult value = values.get(random.nextInt(values.size()));
        text.replace(value.start(), value.end(), VALUES.get(random.nextInt(VALUES.size())));
      } else {
        int at = random.nextInt(text.length() + 1);
        text.replace(at, at + random.nextInt(6), PIECES.get(random.nextInt(PIECES.size())));
      }
    }
    return text.toString();
  }
}
