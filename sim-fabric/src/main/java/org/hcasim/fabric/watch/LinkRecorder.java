package org.hcasim.fabric.watch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.hcasim.core.Engine;
import org.hcasim.fabric.link.EgressQueue;
import org.hcasim.fabric.link.Link;

/**
 * Reads the counters of some links at equal steps, in control actions, so that it costs a packet
 * nothing. When its rows are used up it drops every second one and doubles the step.
 */
final class LinkRecorder {
  // A row has these columns for each link in turn.
  private static final int WIRE_BYTES = 0;
  private static final int BLOCKED_PS = 1;
  private static final int PAUSES = 2;
  private static final int MARKS = 3;
  private static final int QUEUED_BYTES = 4;
  private static final int PEAK_BYTES = 5;
  private static final int COLUMNS = 6;

  private final Engine engine;
  private final List<Link> links;

  /** Row n was read after n + 1 steps. Those from {@link #count} on are spare. */
  private final long[][] rows;

  /** Copies of the first rows at each step that has been given up, by the time of their reading. */
  private final NavigableMap<Long, long[]> opening = new TreeMap<>();

  private final int openingRows;
  private int count;
  private long stepPs;

  /**
   * Both numbers of rows must be even.
   *
   * @param openingRows how many of the first rows outlast each doubling of the step
   */
  LinkRecorder(Engine engine, List<Link> links, int mostRows, int openingRows, long firstStepPs) {
    this.openingRows = openingRows;
    this.engine = engine;
    this.links = links;
    rows = new long[mostRows][];
    stepPs = firstStepPs;
  }

  void start() {
    if (!links.isEmpty()) {
      engine.at(stepPs, this::addRow);
    }
  }

  List<Link> links() {
    return links;
  }

  /** What was read of one of its links, from time 0 until now. */
  LinkHistory history(int index, long nowPs) {
    List<Reading> readings = new ArrayList<>(List.of(Reading.START));
    for (int row = 0; row < count; row++) {
      readings.add(reading((row + 1) * stepPs, rows[row], index * COLUMNS));
    }
    long[] latest = new long[COLUMNS];
    read(links.get(index), nowPs, latest, 0);
    Reading last = reading(nowPs, latest, 0);
    // The rate in a very short last interval would be noise.
    if (count > 0 && nowPs - count * stepPs < stepPs / 2) {
      last = last.covering(readings.remove(count));
    }
    if (nowPs > 0) {
      readings.add(last);
    }
    List<Reading> first =
        opening.entrySet().stream()
            .map(row -> reading(row.getKey(), row.getValue(), index * COLUMNS))
            .toList();
    Link link = links.get(index);
    return new LinkHistory(link.name(), readings, link.from().isSwitch() ? first : List.of());
  }

  private void addRow() {
    if (rows[count] == null) {
      rows[count] = new long[links.size() * COLUMNS];
    }
    long[] row = rows[count++];
    long nowPs = engine.nowPs();
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get(i);
      if (link.packets() > 0 || link.hasWaitingPackets()) {
        read(link, nowPs, row, i * COLUMNS);
        for (EgressQueue lane = link.firstQueue(); lane != null; lane = lane.nextOfLink()) {
          lane.restartRecentPeak();
        }
      }
    }
    if (count == rows.length) {
      halve();
    }
    engine.at(nowPs + stepPs, this::addRow);
  }

  /** Only a switch's queue grows from congestion, so a run without any keeps no opening. */
  private boolean hasGrownQueue() {
    for (int row = 0; row < openingRows; row++) {
      for (int i = 0; i < links.size(); i++) {
        if (rows[row][i * COLUMNS + PEAK_BYTES] >= LinkHistory.LEAST_GROWTH_BYTES
            && links.get(i).from().isSwitch()) {
          return true;
        }
      }
    }
    return false;
  }

  private void keepOpening() {
    for (int i = 0; i < openingRows; i++) {
      // The earlier half is there already, at a shorter step.
      if (opening.isEmpty() || (i + 1) * stepPs > opening.lastKey()) {
        opening.put((i + 1) * stepPs, rows[i].clone());
      }
    }
  }

  private void halve() {
    if (hasGrownQueue()) {
      keepOpening();
    }
    count /= 2;
    stepPs *= 2;
    for (int i = 0; i < count; i++) {
      long[] dropped = rows[2 * i];
      long[] kept = rows[2 * i + 1];
      for (int peak = PEAK_BYTES; peak < kept.length; peak += COLUMNS) {
        kept[peak] = Math.max(kept[peak], dropped[peak]);
      }
      rows[2 * i + 1] = rows[i];
      rows[i] = kept;
    }
  }

  private static void read(Link link, long nowPs, long[] row, int at) {
    row[at + WIRE_BYTES] = link.sentWireBytes(nowPs);
    row[at + BLOCKED_PS] = link.blockedPs(nowPs);
    row[at + PAUSES] = link.pauses();
    Arrays.fill(row, at + MARKS, at + COLUMNS, 0);
    // The queue of a link is that of its fullest lane.
    for (EgressQueue lane = link.firstQueue(); lane != null; lane = lane.nextOfLink()) {
      row[at + MARKS] += lane.marks();
      row[at + QUEUED_BYTES] = Math.max(row[at + QUEUED_BYTES], lane.bytes());
      row[at + PEAK_BYTES] = Math.max(row[at + PEAK_BYTES], lane.recentPeakBytes());
    }
  }

  private static Reading reading(long timePs, long[] row, int at) {
    return new Reading(
        timePs,
        row[at + WIRE_BYTES],
        row[at + BLOCKED_PS],
        row[at + PAUSES],
        row[at + MARKS],
        row[at + QUEUED_BYTES],
        row[at + PEAK_BYTES]);
  }
}
