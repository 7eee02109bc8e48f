package org.hcasim.lab.calibration.input;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.paste.PasteNotices;
import org.hcasim.lab.paste.PastedLine;

/**
 * Finds perftest's printed output, of any version, in pasted text. A row or table that cannot be
 * used is skipped with a notice; the text is refused only if nothing remains.
 */
final class PasteReader {
  private static final int MAX_LINE = 2000;

  private final String name;
  private final PasteNotices pasteNotices;
  private final Map<String, OutputScanner> scannerByWriter = new HashMap<>();
  private final Set<PastedRun> found = new LinkedHashSet<>();
  private int rows;
  private String continued = "";

  PasteReader(String name) {
    this.name = name;
    pasteNotices = new PasteNotices(name);
  }

  /**
   * Reads the runs.
   *
   * @param check throws for a run that the model cannot repeat
   */
  List<MeasuredRun> read(String text, Consumer<MeasuredRun> check, Consumer<String> notices) {
    pasteNotices.noteWrapping(text, PastedCommand::continues);
    WrappedTables.forEachLine(text, this::readLine);
    List<MeasuredRun> runs = new ArrayList<>();
    for (PastedRun pasted : withoutServersCopies()) {
      try {
        String id = runs.isEmpty() ? name : name + "#" + (runs.size() + 1);
        MeasuredRun run = pasted.toRun(id, name, notice -> pasteNotices.note(pasted.line, notice));
        check.accept(run);
        runs.add(run);
      } catch (BadInputException e) {
        pasteNotices.skip(pasted.line, "table", e);
      }
    }
    if (runs.isEmpty()) {
      throw pasteNotices.refusal(
          "no perftest table found; expected a line of headings that starts with #bytes"
              + " and rows below it, or runs in JSON Lines");
    }
    pasteNotices.tell(notices);
    return runs;
  }

  private void readLine(PastedLine pasted) {
    String line =
        CharMatcher.is(' ')
            .collapseFrom(Ascii.truncate(continued + pasted.text(), MAX_LINE, ""), ' ');
    boolean continues = line.endsWith(" \\") && PastedCommand.find(pasted.number(), line) != null;
    continued = continues ? line.substring(0, line.length() - 1) : "";
    if (!continues && !line.isEmpty()) {
      OutputScanner untagged = scannerByWriter.get("");
      scannerByWriter
          .computeIfAbsent(
              pasted.writer(), writer -> new OutputScanner(untagged, pasteNotices, this::countRow))
          .read(pasted.number(), line);
    }
  }

  private void countRow(PastedRun run) {
    found.add(run);
    if (++rows > Measurements.MAX_POINTS) {
      throw new BadInputException(
          name + ": past the limit of " + Measurements.MAX_POINTS + " points");
    }
  }

  /** A run that both sides printed counts once. */
  private List<PastedRun> withoutServersCopies() {
    Set<PastedRun> kept = new LinkedHashSet<>(found);
    List<PastedRun> unpaired = new ArrayList<>(found);
    for (PastedRun server : found.stream().filter(PastedRun::isServer).toList()) {
      PastedRun client =
          unpaired.stream().filter(each -> each.isClientOf(server)).findFirst().orElse(null);
      if (client != null) {
        client.learnFrom(server);
        unpaired.remove(client);
        kept.remove(server);
        pasteNotices.note(
            server.line,
            "this table is left aside: it is the server's side of the run at line " + client.line);
      }
    }
    return List.copyOf(kept);
  }
}
