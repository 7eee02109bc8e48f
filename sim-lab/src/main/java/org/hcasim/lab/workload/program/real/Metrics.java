package org.hcasim.lab.workload.program.real;

import com.google.common.primitives.Doubles;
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
    Map<String, Double> values = new LinkedHashMap<>();
    patterns.forEach(
        (name, pattern) ->
            values.put(
                name, last(pattern, texts, why -> problems.accept("metrics." + name + " " + why))));
    return values;
  }

  private static double last(Pattern pattern, List<String> texts, Consumer<String> problem) {
    String found = null;
    try {
      for (String text : texts) {
        for (Matcher match = pattern.matcher(new RationedText(text)); match.find(); ) {
          found = match.group(1) == null ? found : match.group(1);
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
    Double value = found == null ? null : Doubles.tryParse(found.strip());
    if (value != null && Double.isFinite(value)) {
      return value;
    }
    problem.accept(
        found == null
            ? "matches nothing that the programs printed."
            : "found " + Names.quote(found) + ", which is not a number.");
    return Double.NaN;
  }
}
