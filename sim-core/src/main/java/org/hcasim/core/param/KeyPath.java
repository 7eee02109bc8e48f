package org.hcasim.core.param;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;

/** A path is keys joined by dots; {@code faults[0]} and {@code faults.0} both index a list. */
public final class KeyPath {
  private static final Splitter STEPS =
      Splitter.on(CharMatcher.anyOf(".[]")).trimResults().omitEmptyStrings();

  private KeyPath() {}

  public static List<String> steps(String path) {
    return STEPS.splitToList(path);
  }
}
