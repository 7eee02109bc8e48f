package org.hcasim.lab.workload.program.real;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;

/**
 * Fills in each <code>${NAME}</code> of a word. A value is never read again, and stays one word.
 */
public final class Variables {
  private static final Pattern USE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)}");

  private final Map<String, String> given;
  private final Set<String> used = new HashSet<>();

  Variables(Map<String, String> given) {
    this.given = given;
    given.forEach(
        (name, value) ->
            BadKeyException.check(
                value.indexOf(0) < 0, "variables." + name, "cannot hold a NUL character"));
  }

  /** A word in which nothing will be filled in. */
  public static String escape(String word) {
    return word.replace("${", "$${");
  }

  /** {@code rank} counts the hosts of one entry of {@code programs}, from 0. */
  String fill(String word, int rank, String hostName) {
    Map<String, String> values = values(rank, hostName);
    return USE.matcher(word).replaceAll(use -> Matcher.quoteReplacement(valueOf(use, values)));
  }

  /** The characters that these words would have, with one to end each, without making them. */
  long filledLength(Collection<String> words) {
    Map<String, String> values = values(0, "host");
    long length = 0;
    for (String word : words) {
      length += word.length() + 1;
      length +=
          USE.matcher(word)
              .results()
              .mapToLong(use -> valueOf(use, values).length() - use.group().length())
              .sum();
    }
    return length;
  }

  private Map<String, String> values(int rank, String hostName) {
    Map<String, String> values =
        new HashMap<>(Map.of("rank", Integer.toString(rank), "host", hostName));
    values.putAll(given);
    return values;
  }

  List<String> unused() {
    return given.keySet().stream().filter(name -> !used.contains(name)).toList();
  }

  private String valueOf(MatchResult use, Map<String, String> values) {
    String name = use.group(1);
    if (name == null) {
      return "${";
    }
    String value = values.get(name);
    if (value == null) {
      throw new BadInputException(
          Names.unknown("variable", name, new TreeSet<>(values.keySet()))
              + " (write $${ for a ${ that the program should get)");
    }
    used.add(name);
    return value;
  }
}
