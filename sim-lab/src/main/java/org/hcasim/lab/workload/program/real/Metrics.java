package org.hcasim.lab.workload.program.real;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;

/** Takes numbers from what programs have printed, each as the first group of its last match. */
final class Metrics {
  /** Colours, and the CR of a CR LF. */
  private static final Pattern TERMINAL_CODES =
      Pattern.compile("\\e\\[[\\d;?]{0,20}[a-zA-Z]|\\r(?=\\n)");

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

  /** A lone comma, as in 1,234, may be a decimal one. */
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?\\d{1,3}(?:(?:,\\d{3}){2,6}|(?:,\\d{3}){1,6}\\.\\d++)");

  private static final Pattern NUMBER_START =
      Pattern.compile("(?:(?<!\\S)-|\\d[\\d.,']*(?:[eE][+-]?)?)\\z");
  private static final Pattern NUMBER_END = Pattern.compile("(?:\\d|[.,']\\d|[eE][+-]?\\d)++");

  /** With a comma between thousands or before the decimals. Other commas part a row's cells. */
  private static final Pattern NUMBER_WITH_COMMAS =
      Pattern.compile(
          "-?(?:\\d{1,3}(?:,\\d{2,3})*,\\d{3}(?:\\.\\d++)?|(?:\\d++|\\d{1,3}(?:[.']\\d{3})++),\\d++)(?:[eE][+-]?\\d++)?");

  private static final int MAX_NUMBER_LENGTH = 40;

  private final Map<String, Pattern> patterns = new LinkedHashMap<>();

  Metrics(Map<String, String> expressions) {
    BadKeyException.check(
        expressions.size() <= ProgramPlan.MAX_METRICS,
        "metrics",
        expressions.size() + " metrics are past the limit of " + ProgramPlan.MAX_METRICS);
    expressions.forEach((name, expression) -> patterns.put(name, compile(name, expression)));
  }

  private static Pattern compile(String name, String expression) {
    String key = "metrics." + name;
    BadKeyException.check(
        name.matches("[^.\\[\\]]+"),
        "metrics",
        Names.quote(name) + ": a name has no dot or bracket, since paths are made of names");
    try {
      Pattern pattern = Pattern.compile(expression, Pattern.MULTILINE);
      BadKeyException.check(
          pattern.matcher("").groupCount() > 0,
          key,
          "put the number in parentheses, as in \"([0-9.]+) Gb/s\"");
      return pattern;
    } catch (PatternSyntaxException e) {
      throw new BadKeyException(key, "is not a regular expression: " + e.getDescription());
    }
  }

  /**
   * A metric that the texts do not give is NaN.
   *
   * @param problems is told why, in words that start with the metric's key
   */
  Map<String, Double> in(List<String> texts, Consumer<String> problems) {
    List<String> plain =
        patterns.isEmpty()
            ? List.of()
            : texts.stream().map(text -> TERMINAL_CODES.matcher(text).replaceAll("")).toList();
    Map<String, Double> values = new LinkedHashMap<>();
    patterns.forEach(
        (name, pattern) ->
            values.put(
                name, last(pattern, plain, why -> problems.accept("metrics." + name + " " + why))));
    return values;
  }

  private static double last(Pattern pattern, List<String> texts, Consumer<String> problem) {
    Found found = null;
    try {
      for (String text : texts) {
        for (Matcher match = pattern.matcher(new RationedText(text)); match.find(); ) {
          if (match.start(1) >= 0) {
            found = new Found(text, match.start(), match.start(1), match.end(1), match.end());
          }
        }
      }
    } catch (StackOverflowError tooDeep) {
      problem.accept("repeats a group too often for this much output; use a class, such as [^x]*.");
      return Double.NaN;
    } catch (RationedText.UsedUpException tooSlow) {
      problem.accept(
          "was given up, since it goes over the output too often; start it with fixed text or ^, and repeat no group that has a repeat inside.");
      return Double.NaN;
    }
    if (found == null) {
      problem.accept("matches nothing that the programs printed.");
      return Double.NaN;
    }
    String group = found.group();
    String digits = GROUPED.matcher(group).matches() ? group.replace(",", "") : group;
    double value = NUMBER.matcher(digits).matches() ? Double.parseDouble(digits) : Double.NaN;
    String why;
    if (!Double.isFinite(value)) {
      why =
          group.matches("\\d++,\\d++")
              ? "whose comma may be a decimal one or not; have the program print a plain number."
              : "which is not a number.";
    } else if (!found.printedNumber().equals(group)) {
      why =
          "which is only part of "
              + Names.quote(found.printedNumber())
              + "; let the expression match all of that.";
    } else {
      return value;
    }
    problem.accept("found " + Names.quote(group) + ", " + why);
    return Double.NaN;
  }

  /** Where a match and its first group are in the text. */
  private record Found(String text, int start, int groupStart, int groupEnd, int end) {
    String group() {
      return text.substring(groupStart, groupEnd).strip();
    }

    /** The group, and any more of the same number that the expression did not account for. */
    String printedNumber() {
      Matcher before =
          NUMBER_START.matcher(
              text.substring(Math.max(0, groupStart - MAX_NUMBER_LENGTH), groupStart));
      Matcher after =
          NUMBER_END.matcher(text.substring(end, Math.min(text.length(), end + MAX_NUMBER_LENGTH)));
      boolean opens =
          (start == groupStart
                  || (groupStart > 0 && Character.isDigit(text.charAt(groupStart - 1))))
              && !Character.isWhitespace(text.charAt(groupStart));
      boolean closes = end == groupEnd && !Character.isWhitespace(text.charAt(end - 1));
      String head = opens && before.find() ? before.group() : "";
      String tail = closes && after.lookingAt() ? after.group() : "";
      String whole = head + group() + tail;
      return NUMBER_WITH_COMMAS.matcher(whole).matches()
          ? whole
          : head.substring(head.lastIndexOf(',') + 1) + group() + tail.split(",", 2)[0];
    }
  }
}
