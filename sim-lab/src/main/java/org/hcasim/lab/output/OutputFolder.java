package org.hcasim.lab.output;

import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.output.OutputFiles.Content;

/**
 * The folder that a command's {@code --out} names. It holds one run's files: those that an earlier
 * command left are replaced or deleted, and the user's own are never touched.
 */
public final class OutputFolder {
  /** A file that commands write into their folders. */
  public enum Entry {
    LATENCY_LOG("latency.hlog", FileKind.LATENCY_LOG),
    TIMELINE("trace.json", FileKind.TIMELINE),
    CAPTURE("packets.pcap", FileKind.CAPTURE),
    WATCHED_LINKS("watch.csv", FileKind.WATCHED_LINKS),
    WATCHED_FLOWS("flows.csv", FileKind.WATCHED_FLOWS),
    RESULT("result.json", FileKind.RESULT),
    SWEEP_RUNS("sweep.csv", FileKind.SWEEP_RUNS),
    SWEEP_MEANS("means.csv", FileKind.SWEEP_MEANS),
    TUNING("tune.json", FileKind.TUNING),
    TUNING_RUNS("tune.csv", FileKind.TUNING_RUNS),
    ADVICE("advice.json", FileKind.ADVICE),
    PAGE("report.html", FileKind.PAGE);

    private final String fileName;
    private final FileKind kind;

    Entry(String fileName, FileKind kind) {
      this.fileName = fileName;
      this.kind = kind;
    }
  }

  private final Path folder;
  private final Set<Entry> entries = EnumSet.of(Entry.PAGE);

  /**
   * Refuses a folder that cannot take these files, before the run starts. It creates nothing.
   *
   * @param besidesThePage what will be written with {@code report.html}
   */
  public OutputFolder(Path folder, Collection<Entry> besidesThePage) {
    this.folder = folder;
    entries.addAll(besidesThePage);
    check();
  }

  private void check() {
    OutputFiles.checkFolder(folder);
    entries.forEach(entry -> entry.kind.checkReplaceable(pathOf(entry)));
  }

  /** Refuses a folder in which writing would delete the input, a result or a run's folder. */
  public void checkKeeps(Path input) {
    Path result = pathOf(Entry.RESULT);
    if (holds(Entry.RESULT)
        && (OutputFiles.isSameFile(input, folder) || OutputFiles.isSameFile(input, result))) {
      throw new BadInputException(
          result + " is an input, and a folder holds one run's files; give --out another folder");
    }
  }

  /**
   * Writes the files that were announced, and deletes those of an earlier run that are left.
   *
   * @param notices is told of each file deleted
   */
  public void write(Map<Entry, Content> contents, Consumer<String> notices) {
    try (Drafts drafts = new Drafts()) {
      write(drafts, contents, notices);
    }
  }

  /** For a folder that holds nothing else. */
  public void writePage(String html, Consumer<String> notices) {
    write(Map.of(Entry.PAGE, Content.of(html)), notices);
  }

  /** Whether a file has the name and the content of one that commands write into their folders. */
  public static boolean isEntry(Path file) {
    return Stream.of(Entry.values())
        .anyMatch(entry -> file.endsWith(entry.fileName) && entry.kind.describes(file));
  }

  /** The capture, which is written during the run if it was announced. */
  public StreamedFile streamCapture() {
    return new StreamedFile(pathOf(Entry.CAPTURE));
  }

  /** As {@link #write(Map, Consumer)}, and puts the capture in place with the other files. */
  public void write(Map<Entry, Content> contents, StreamedFile capture, Consumer<String> notices) {
    capture.end();
    write(capture.drafts, contents, notices);
  }

  private void write(Drafts drafts, Map<Entry, Content> contents, Consumer<String> notices) {
    if (!contents.keySet().equals(Sets.difference(entries, Set.of(Entry.CAPTURE)))) {
      throw new IllegalArgumentException(contents.keySet() + " are not " + entries);
    }
    check();
    Map<Path, Content> files = new LinkedHashMap<>();
    List<Path> stale = new ArrayList<>();
    for (Entry entry : Entry.values()) {
      Content content = contents.get(entry);
      if (content != null) {
        files.put(pathOf(entry), content);
      } else if (!entries.contains(entry) && holds(entry)) {
        stale.add(pathOf(entry));
      }
    }
    OutputFiles.write(
        drafts, files, Stream.concat(stale.stream(), Drafts.abandonedIn(folder).stream()).toList());
    stale.forEach(file -> notices.accept("deleted " + file + ", which an earlier run wrote."));
  }

  private boolean holds(Entry entry) {
    return entry.kind.describes(pathOf(entry));
  }

  public Path pathOf(Entry entry) {
    return folder.resolve(entry.fileName);
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
