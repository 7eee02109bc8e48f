package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.paste.PasteNotices;
import org.hcasim.lab.paste.PastedLine;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables of nccl-tests in a terminal's text or a job's log. A row or table that cannot be
 * used is left aside with a notice; the text is refused only if nothing remains.
 */
final class LogScanner {
  private static final Pattern RANK =
      Pattern.compile(
          "Rank (\\d{1,6}) (?:Group (\\d++) )?(?:Pid \\d++ )?on (\\S++) device \\d++(?: \\[[^\\]]{0,40}] ?(.*))?");

  /** Also the tests that are not simulated, so that their tables are not taken for others. */
  private static final Pattern PROGRAM =
      Pattern.compile(
          "(?<![a-z]|all_)((?:all_reduce|all_gather|reduce_scatter|broadcast|alltoallv?|sendrecv"
              + "|reduce|gather|scatter|hypercube)_perf)(?![a-z])((?:_mpi)?[\"']? (?:--?[a-zA-Z]|\\\\))?");

  private static final Pattern EXPORT = Pattern.compile("\\bexport \\w|^NCCL_\\w++=\\S++$");
  private static final Pattern UNSET = Pattern.compile("\\bunset ([\\w ]++)");
  private static final Pattern COMMENTED_OUT = Pattern.compile("#++ ?(?:export |NCCL_\\S++$)");
  private static final Pattern OWN_LINE =
      Pattern.compile(
          "^(?:#|export |unset |srun |mpirun |NCCL_\\w++=\\S++$|\\S*[$:] )|NCCL [A-Za-z]");

  private static final int MAX_VARIABLES = 1000;

  private final String source;
  private final Nodes stated;
  private final PasteNotices notices;
  private final List<MeasuredTable> tables = new ArrayList<>();

  /** By name. They hold for every later run. */
  private final Map<String, String> exported = new LinkedHashMap<>();

  /** The variables of a command line that may go on over more lines. They hold for one run. */
  private final List<String> typed = new ArrayList<>();

  private PrintedRun run = new PrintedRun();
  private boolean runHasRows;
  private final List<PrintedRow> rows = new ArrayList<>();
  private int firstRowLine;

  /** A row whose figures have not come yet. */
  private @Nullable PrintedRow open;

  private int openLine;

  /** Our own verdicts quote labels, which may look like anything. */
  private boolean isInVerdict;

  LogScanner(String source, Nodes stated) {
    this.source = source;
    this.stated = stated;
    this.notices = new PasteNotices(source);
  }

  List<MeasuredTable> read(String text, Consumer<String> told) {
    notices.noteWrapping(text, (start, rest) -> continues(start.text(), rest.text()));
    PastedLine.of(text).forEachOrdered(this::take);
    endTable();
    if (tables.isEmpty()) {
      throw notices.refusal(
          "found no row of nccl-tests, with a size, count, type, time, algbw and busbw; see whether the job failed before its first size");
    }
    notices.tell(told);
    return tables;
  }

  /** Whether the break is in a row, a GPU's name, a variable or the test's name. */
  private static boolean continues(String start, String rest) {
    String line = CharMatcher.is(' ').collapseFrom(start, ' ');
    if (OWN_LINE.matcher(rest).find() || PrintedRow.isIn(rest) || line.endsWith("\\")) {
      return false;
    }
    Matcher program = PROGRAM.matcher(line + rest);
    return RANK.matcher(line).find()
        || (PrintedRow.isIn(line)
            && !line.contains("NCCL")
            && rest.matches("[\\d.e+ ]++(?:/?N?/?A.*)?"))
        || (program.find() && program.start() < line.length() && program.end(1) > line.length())
        || Stream.of(line + rest, line + " " + rest)
            .flatMap(whole -> NcclVariables.in(whole).stream())
            .anyMatch(variable -> !NcclVariables.in(line + "\n" + rest).contains(variable));
  }

  private void take(PastedLine pasted) {
    String line = CharMatcher.is(' ').collapseFrom(pasted.text(), ' ');
    isInVerdict =
        line.startsWith(TestOutput.VERDICT_START)
            || (isInVerdict && pasted.text().startsWith(TestOutput.VERDICT_INDENT));
    if (isInVerdict || COMMENTED_OUT.matcher(line).lookingAt()) {
      return;
    }
    try {
      takeRow(pasted.number(), line);
    } catch (BadInputException e) {
      notices.skip(pasted.number(), "row", e);
    }
    Matcher rank = RANK.matcher(line);
    if (rank.find()) {
      startRunAfterRows();
      run.addRank(
          Integer.parseInt(rank.group(1)),
          rank.group(2) == null || rank.group(2).equals("0"),
          rank.group(3),
          requireNonNullElse(rank.group(4), ""));
    } else if (line.contains("# nThread ")) {
      startRunAfterRows();
    } else if (line.contains("Avg bus bandwidth") && runHasRows) {
      startRun();
    }
    takeVariables(pasted.number(), line);
    Matcher program = PROGRAM.matcher(line);
    if (program.find() && !line.contains("concluded") && !line.contains(" NCCL INFO ")) {
      if (program.group(2) != null) {
        startRun();
        applyVariables();
      } else {
        startRunAfterRows();
      }
      run.program = program.group(1);
    }
  }

  private void takeRow(int number, String line) {
    PrintedRow row;
    if (PrintedRow.isIn(line)) {
      dropOpenRow();
      openLine = number;
      row = PrintedRow.in(line);
    } else {
      PrintedRow waiting = open;
      open = null;
      row = waiting == null ? null : requireNonNullElse(waiting.continuedBy(line), waiting);
    }
    if (row == null) {
      return;
    } else if (!runHasRows) {
      runHasRows = true;
      applyVariables();
    }
    if (row.figures() == null) {
      open = row;
      return;
    } else if (!rows.isEmpty() && row.bytes() < rows.get(rows.size() - 1).bytes()) {
      endTable();
    }
    if (row.bytes() > 0) {
      firstRowLine = rows.isEmpty() ? openLine : firstRowLine;
      rows.add(row);
    }
  }

  private void takeVariables(int number, String line) {
    Matcher unset = UNSET.matcher(line);
    if (unset.find()) {
      exported.keySet().removeAll(List.of(unset.group(1).split(" ", -1)));
    }
    List<String> found = NcclVariables.in(line);
    boolean logged = !found.isEmpty() && line.contains(NcclVariables.LOGGED);
    boolean exports = !found.isEmpty() && EXPORT.matcher(line).find();
    for (String variable : found) {
      if (variable.contains("$")) {
        notices.note(
            number, Names.quote(variable) + " does not show its value; give it with --env");
      } else if (logged) {
        // Every rank logs it.
        run.variables.remove(variable);
        run.variables.add(variable);
      } else if (exports) {
        exported.put(variable.substring(0, variable.indexOf('=')), variable);
      } else {
        typed.add(variable);
      }
      if (run.variables.size() + exported.size() + typed.size() > MAX_VARIABLES) {
        throw new BadInputException(
            source + ", line " + number + ": past the limit of " + MAX_VARIABLES + " variables");
      }
    }
  }

  /** What NCCL logs overrides what was typed, which overrides what was exported. */
  private void applyVariables() {
    List<String> all = new ArrayList<>(exported.values());
    all.addAll(typed);
    all.removeAll(run.variables);
    run.variables.addAll(0, all);
    typed.clear();
  }

  private void startRunAfterRows() {
    if (runHasRows) {
      startRun();
    }
  }

  private void startRun() {
    endTable();
    run = new PrintedRun();
    runHasRows = false;
  }

  private void dropOpenRow() {
    if (open != null) {
      notices.skip(openLine, "row", new BadInputException("it has no time; it was cut short"));
      open = null;
    }
  }

  private void endTable() {
    dropOpenRow();
    if (!rows.isEmpty()) {
      String id = source + (tables.isEmpty() ? "" : ", table " + (tables.size() + 1));
      try {
        tables.add(run.table(rows, id, source, stated));
      } catch (BadInputException e) {
        notices.skip(firstRowLine, "table", e);
      }
      rows.clear();
    }
  }
}
