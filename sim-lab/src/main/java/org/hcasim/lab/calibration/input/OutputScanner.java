package org.hcasim.lab.calibration.input;

import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.paste.PasteNotices;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines of one terminal or process, and collects each table with its header and command
 * line.
 */
final class OutputScanner {
  private final PasteNotices notices;
  private final Consumer<PastedRun> rowAdded;
  private @Nullable PastedCommand typed;
  private PastedHeader header = new PastedHeader();
  private boolean waitedForClient;

  /** Whether a table has followed the command line and header above. */
  private boolean hadTable;

  /** With {@code --report-both}, each end's table follows that of their sum. */
  private boolean showsEachEnd;

  private @Nullable PastedRun run;

  /**
   * The table before the latest command line or title, to recognise a row that has lost its
   * headings.
   */
  private @Nullable PastedTable earlier;

  /** Starts with the command line that a launcher such as pdsh was given, if there is one. */
  OutputScanner(
      @Nullable OutputScanner launcher, PasteNotices notices, Consumer<PastedRun> rowAdded) {
    this.typed = launcher == null || launcher.hadTable ? null : launcher.typed;
    this.notices = notices;
    this.rowAdded = rowAdded;
  }

  void read(int number, String line) {
    PastedHeader titled = PastedHeader.titled(line);
    if (titled != null) {
      startOutput();
      header = titled;
    } else if (line.contains("Waiting for client to connect")) {
      startOutput();
      waitedForClient = true;
    } else if (line.contains("Local results")) {
      showsEachEnd = true;
    } else if (PastedTable.isHeadings(line)) {
      startTable(number, line);
    } else if (!readRow(number, line)) {
      readOther(number, line);
    }
  }

  private void startOutput() {
    if (hadTable) {
      typed = null;
      waitedForClient = false;
    }
    earlier = run == null ? earlier : run.table;
    run = null;
    header = new PastedHeader();
    hadTable = false;
    showsEachEnd = false;
  }

  private void startTable(int number, String line) {
    if (showsEachEnd) {
      return;
    }
    hadTable = true;
    try {
      PastedTable table = new PastedTable(line);
      // -H and -U print the headings again for each row.
      if (run == null || !run.table.hasHeadingsOf(table)) {
        run = new PastedRun(number, typed, header, table, waitedForClient, notices);
      }
    } catch (BadInputException e) {
      run = null;
      notices.skip(number, "table", e);
    }
  }

  private boolean readRow(int number, String line) {
    PastedRun current = showsEachEnd ? null : run;
    try {
      if (!hadTable && earlier != null && earlier.couldHold(line)) {
        throw new BadInputException("it has no line of headings above it");
      } else if (current == null || !current.table.addRow(line)) {
        return false;
      }
    } catch (BadInputException e) {
      notices.skip(number, "row", e);
      return true;
    }
    rowAdded.accept(current);
    return true;
  }

  private void readOther(int number, String line) {
    PastedCommand found = PastedCommand.find(number, line);
    if (found != null && found.wasRun()) {
      startOutput();
      waitedForClient = false;
      typed = found;
    } else if (found != null && !hadTable && (typed == null || !typed.wasRun())) {
      typed = found;
    } else if (!hadTable) {
      header.read(line);
    } else if (PastedHeader.isFirstFields(line)) {
      startOutput();
      header.read(line);
    }
  }
}
