package org.hcasim.lab.catalog;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.param.Names;

/** Rows of text, aligned on the left. */
public final class Columns {
  private final List<List<String>> rows = new ArrayList<>();

  public void add(String... cells) {
    rows.add(List.of(cells));
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        line.append(Strings.padEnd(Names.printable(row.get(column)), widths[column] + 2, ' '));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
