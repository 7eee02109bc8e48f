package org.hcasim.core.param;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;

/** A path is keys joined by dots; {@code faults[0]} and {@code faults.0} both index a list. */
public final class KeyPath {
  /** A step that stands for any key. */
  public static final String EVERY = "*";

  private static final Splitter STEPS =
      Splitter.on(CharMatcher.anyOf(".[]")).trimResults().omitEmptyStrings();

  /** A user's name may hold {@code =}. Its own value is an object, so a brace ends the name. */
  private static final String NAME = "(?:[^.=]|=(?!\\s*\\{)){1,200}+\\.";

  private static final Pattern ASSIGNED_PATH =
      Pattern.compile(
          "(?:(?:hosts|workloads)\\." + NAME + "(?:operations\\." + NAME + ")?+)?+[^=]*+");

  private KeyPath() {}

  /** The path of {@code PATH=VALUE}; the whole text if it has no value. */
  public static String assignedBy(String assignment) {
    return ASSIGNED_PATH.matcher(assignment).results().findFirst().orElseThrow().group();
  }

  public static List<String> steps(String path) {
    return STEPS.splitToList(path);
  }

  /** Whether {@code pattern} names {@code path} or a key above it, however either is spelt. */
  public static boolean covers(String pattern, String path) {
    List<String> wanted = steps(pattern);
    List<String> steps = steps(path);
    boolean covers = wanted.size() <= steps.size();
    for (int i = 0; covers && i < wanted.size(); i++) {
      covers =
          wanted.get(i).equals(EVERY) || Names.match(wanted.get(i), List.of(steps.get(i))) != null;
    }
    return covers;
  }

  /** Whether {@code pattern} names {@code path} itself, however either is spelt. */
  public static boolean matches(String pattern, String path) {
    return steps(pattern).size() == steps(path).size() && covers(pattern, path);
  }
}
