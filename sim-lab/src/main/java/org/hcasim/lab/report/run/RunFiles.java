package org.hcasim.lab.report.run;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.hcasim.fabric.watch.FabricLoad;
import org.hcasim.lab.output.OutputFiles.Content;
import org.hcasim.lab.output.OutputFolder;
import org.hcasim.lab.output.OutputFolder.Entry;
import org.hcasim.lab.output.PrintedFiles;
import org.hcasim.lab.output.StreamedFile;
import org.hcasim.lab.report.fabric.WatchCsv;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.trace.ChromeTrace;
import org.jspecify.annotations.Nullable;

/** The files that {@code run} writes. */
public final class RunFiles {
  private final OutputFolder folder;
  private final PrintedFiles printed;
  private final @Nullable ChromeTrace trace;
  private final boolean watched;

  /** Refuses, before the run, a folder that cannot take them. */
  public RunFiles(Path path, Scenario scenario, @Nullable ChromeTrace trace, boolean captured) {
    this.trace = trace;
    watched = scenario.fabric().given().watch() != null;
    Set<Entry> entries = EnumSet.of(Entry.RESULT, Entry.LATENCY_LOG);
    if (trace != null) {
      entries.add(Entry.TIMELINE);
    }
    if (captured) {
      entries.add(Entry.CAPTURE);
    }
    if (watched) {
      entries.addAll(List.of(Entry.WATCHED_LINKS, Entry.WATCHED_FLOWS));
    }
    printed = new PrintedFiles(path, scenario.workloadsOfPrograms());
    folder = new OutputFolder(path, entries);
  }

  public StreamedFile streamCapture() {
    return folder.streamCapture();
  }

  public void write(
      Result result,
      Judgement judgement,
      FabricLoad load,
      StreamedFile capture,
      Consumer<String> notices) {
    Map<Entry, Content> files = new EnumMap<>(Entry.class);
    files.put(Entry.RESULT, Content.of(result.text()));
    files.put(Entry.LATENCY_LOG, Content.of(LatencyLog.text(result)));
    files.put(Entry.PAGE, Content.of(RunPage.html(result, judgement, load)));
    if (trace != null) {
      files.put(Entry.TIMELINE, trace::writeTo);
    }
    if (watched) {
      WatchCsv csv = new WatchCsv(result.fields());
      files.put(Entry.WATCHED_LINKS, csv::writeLinks);
      files.put(Entry.WATCHED_FLOWS, csv::writeFlows);
    }
    folder.write(files, capture, notices);
    printed.write(result.printed());
  }
}
