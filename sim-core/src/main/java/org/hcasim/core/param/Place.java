package org.hcasim.core.param;

import org.jspecify.annotations.Nullable;

/**
 * Where a value was written.
 *
 * @param source a file's name, or a flag such as {@code --set}
 * @param line from 1, or 0 where the source has no lines
 * @param step the key, or {@code [index]}, that leads here from the parent
 */
record Place(String source, int line, @Nullable Place parent, String step) {
  static Place root(String source, int line) {
    return new Place(source, line, null, "");
  }

  Place child(String childStep, int childLine) {
    return new Place(source, childLine, this, childStep);
  }

  Place child(String childStep) {
    return child(childStep, line);
  }

  String path() {
    String above = parent == null ? "" : parent.path();
    return above.isEmpty() || step.startsWith("[") ? above + step : above + "." + step;
  }

  /** Such as {@code a.json, line 7: fabric.mtu: }, ready for the cause. */
  String prefix() {
    String path = Names.printable(path());
    return source + (line > 0 ? ", line " + line : "") + ": " + (path.isEmpty() ? "" : path + ": ");
  }
}
