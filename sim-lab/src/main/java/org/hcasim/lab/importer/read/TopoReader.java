package org.hcasim.lab.importer.read;

import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.param.Names;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.importer.read.GpuMatrix.NicColumn;
import org.jspecify.annotations.Nullable;

/**
 * Reads nvidia-smi topo -m. The table is symmetric, so either the GPUs' or the NICs' rows will do.
 */
final class TopoReader {
  private static final int MAX_ROWS = 1_024;
  private static final Splitter WORDS = Splitter.on(CharMatcher.anyOf(" |")).omitEmptyStrings();
  private static final Pattern GPU = Pattern.compile("GPU\\d{1,3}");
  private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w.-]{0,63}");
  private static final Pattern CELL = Pattern.compile("X|NV\\d++|C2C|PIX|PXB|PHB|NODE|SYS|SOC");
  private static final Pattern ROW_REST = Pattern.compile("(?:[A-Z\\d]{1,3} ++)?(?:" + CELL + ")");
  private static final Pattern LEGEND = Pattern.compile("\\b(NIC\\d{1,4}): *+([\\w.-]{1,64})$");

  /** What grep -n, and a terminal code that has lost its escape character, leave on a line. */
  private static final Pattern LEFTOVERS = Pattern.compile("^\\d++[:-]|\\[[04]m");

  private record MatrixRow(ToolLine line, List<String> cells) {}

  private final List<String> heading = new ArrayList<>();
  private final Map<String, MatrixRow> rows = new LinkedHashMap<>();
  private final Map<String, String> legend = new HashMap<>();
  private @Nullable GpuMatrix matrix;

  /** Returns whether the lines hold a table. */
  boolean read(Collection<ToolLine> lines) {
    boolean found = false;
    for (ToolLine line : lines) {
      List<String> words = WORDS.splitToList(LEFTOVERS.matcher(line.text()).replaceAll(""));
      Matcher entry = LEGEND.matcher(line.text());
      if (entry.find()) {
        legend.put(entry.group(1), entry.group(2));
      } else if (isRow(words)) {
        if (rows.containsKey(words.get(0))) {
          found |= endTable();
        }
        if (rows.size() == MAX_ROWS) {
          throw line.error("the table is past the limit of " + MAX_ROWS + " rows");
        }
        rows.put(words.get(0), new MatrixRow(line, cells(words)));
      } else if (isHeading(words)) {
        found |= endTable();
        words.stream().takeWhile(word -> !word.equals("CPU")).forEach(heading::add);
      }
    }
    return endTable() || found;
  }

  /** Whether the rest of a GPU's row is on the next line. */
  static boolean continues(String start, String rest) {
    return GPU.matcher(start).lookingAt() && ROW_REST.matcher(rest).lookingAt();
  }

  @Nullable GpuMatrix matrix() {
    return matrix;
  }

  private static boolean isHeading(List<String> words) {
    return words.size() > 1
        && words.get(0).equals("GPU0")
        && (words.contains("Affinity") || words.get(1).matches("GPU1|NIC0|mlx\\w++"));
  }

  /** Every row has an X where it meets its own column, unless it was cut short. */
  private boolean isRow(List<String> words) {
    if (words.size() < 2 || !NAME.matcher(words.get(0)).matches()) {
      return false;
    }
    List<String> cells = cells(words);
    return heading.contains(words.get(0))
        ? !cells.isEmpty()
        : heading.isEmpty() && cells.size() > 1 && cells.contains("X");
  }

  private static List<String> cells(List<String> words) {
    return words.stream().skip(1).takeWhile(CELL.asMatchPredicate()).toList();
  }

  private boolean endTable() {
    boolean found = !rows.isEmpty();
    if (found) {
      GpuMatrix table = table(heading.isEmpty() ? columnsFromRows() : heading);
      if (matrix != null && !matrix.equals(table)) {
        throw rows.values()
            .iterator()
            .next()
            .line()
            .error("this table of GPUs differs from an earlier one; import one machine at a time");
      }
      matrix = table;
    }
    heading.clear();
    rows.clear();
    legend.clear();
    return found;
  }

  /** Without a heading, a row's X shows its column, and NICs follow the GPUs. */
  private List<String> columnsFromRows() {
    MatrixRow first = rows.values().iterator().next();
    Map<Integer, String> known = new HashMap<>();
    rows.forEach((name, row) -> known.put(row.cells().indexOf("X"), name));
    int gpus = (int) rows.keySet().stream().filter(GPU.asMatchPredicate()).count();
    boolean hasFirstGpus = gpus > 0;
    for (int i = 0; i < gpus; i++) {
      hasFirstGpus &= ("GPU" + i).equals(known.get(i));
    }
    if (!hasFirstGpus || (rows.size() == 1 && first.cells().size() > 1)) {
      throw first
          .line()
          .error(
              "this row of nvidia-smi topo -m needs the table's first line, which names the columns");
    }
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < first.cells().size(); i++) {
      columns.add(known.getOrDefault(i, "NIC" + (i - gpus)));
    }
    return columns;
  }

  private GpuMatrix table(List<String> columns) {
    rows.forEach(
        (name, row) -> {
          if (row.cells().size() != columns.size()) {
            throw row.line()
                .error(
                    "the row %s has %s cells for %s columns; was the table cut, or were its lines wrapped?"
                        .formatted(Names.quote(name), row.cells().size(), columns.size()));
          }
        });
    List<String> gpus = new ArrayList<>();
    ImmutableList.Builder<NicColumn> nics = ImmutableList.builder();
    for (int column = 0; column < columns.size(); column++) {
      String label = columns.get(column);
      if (GPU.matcher(label).matches()) {
        gpus.add(label);
        continue;
      }
      Map<String, GpuPath> paths = new LinkedHashMap<>();
      for (int gpu = 0; gpu < gpus.size(); gpu++) {
        MatrixRow ofGpu = rows.get(gpus.get(gpu));
        MatrixRow ofNic = rows.get(label);
        String cell =
            ofGpu != null ? ofGpu.cells().get(column) : ofNic != null ? ofNic.cells().get(gpu) : "";
        // SOC is what older versions call SYS.
        GpuPath path = Enums.getIfPresent(GpuPath.class, cell.replace("SOC", "SYS")).orNull();
        if (path != null) {
          paths.put(gpus.get(gpu), path);
        }
      }
      if (!paths.isEmpty()) {
        nics.add(
            new NicColumn(
                label,
                Names.printable(legend.getOrDefault(label, label)),
                ImmutableMap.copyOf(paths)));
      }
    }
    return new GpuMatrix(ImmutableList.copyOf(gpus), nics.build());
  }
}
