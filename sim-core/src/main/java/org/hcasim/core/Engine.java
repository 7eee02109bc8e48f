package org.hcasim.core;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.annotations.VisibleForTesting;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Runs the partitions of one simulation in time windows. A partition is a set of hosts and switches
 * with a {@link Scheduler} of its own. Whatever one partition sends to another takes at least the
 * lookahead to arrive, so within a window of that length none can affect another. They may then run
 * one after the other, or on several threads, with the same outcome.
 *
 * <p>A control action, such as a fault or a look at the whole cluster, runs between windows while
 * every partition is stopped. It may touch any of them, and comes before their events of its time.
 * It runs only if some event is still to happen.
 */
public final class Engine {
  /** Asks {@link #runUntil} for as many threads as the work in a window pays for. */
  public record Threads(int most, boolean always) {
    public static final Threads ONE = exactly(1);

    public static Threads exactly(int count) {
      return new Threads(count, true);
    }

    public static Threads upTo(int most) {
      return new Threads(most, false);
    }
  }

  private record Control(long timePs, long rank, long sequence, Runnable action) {}

  /** With fewer events a window than this, a thread spends more time waiting than it saves. */
  private static final int EVENTS_A_THREAD_AND_WINDOW = 400;

  private static final int WINDOWS_A_ROUND = 500;

  private final Scheduler[] partitions;
  private final long lookaheadPs;
  private final Queue<Control> controls =
      new PriorityQueue<>(
          Comparator.comparingLong(Control::timePs)
              .thenComparingLong(Control::rank)
              .thenComparingLong(Control::sequence));

  /** The events that each partition fired in the last round. */
  private final long[] recentEvents;

  private long recentWindows;
  private long windows;
  private int mostThreads = 1;
  private long plannedControls;
  private long nowPs;
  private boolean stopped;
  private boolean ranDry;

  /**
   * @param lookaheadPs the least time that anything takes from one partition to another. It also
   *     delays {@link #afterLookahead}, so it must not depend on how the nodes are partitioned.
   */
  public Engine(int partitionCount, long lookaheadPs) {
    checkArgument(partitionCount > 0 && lookaheadPs > 0);
    this.lookaheadPs = lookaheadPs;
    partitions = new Scheduler[partitionCount];
    Arrays.setAll(partitions, index -> new Scheduler(index, partitions, lookaheadPs));
    recentEvents = new long[partitionCount];
  }

  public Scheduler partition(int index) {
    return partitions[index];
  }

  public int partitionCount() {
    return partitions.length;
  }

  public long lookaheadPs() {
    return lookaheadPs;
  }

  /** The time of the control action that is running, or else where the last run stopped. */
  public long nowPs() {
    return nowPs;
  }

  public long firedEvents() {
    return Arrays.stream(partitions).mapToLong(Scheduler::firedEvents).sum();
  }

  @VisibleForTesting
  public long windows() {
    return windows;
  }

  /** The most threads that have run at once. */
  public int mostThreads() {
    return mostThreads;
  }

  /** Whether any event is still to happen. Control actions do not count. */
  public boolean hasWork() {
    return Arrays.stream(partitions).anyMatch(Scheduler::hasWork);
  }

  /**
   * Whether the latest run ended because nothing was left to happen. Unlike {@link #hasWork}, the
   * answer stays the same if a look at the final state schedules something, as a poll may.
   */
  public boolean ranDry() {
    return ranDry;
  }

  /** Plans a control action, before the run or from another control action. */
  public void at(long timePs, Runnable action) {
    checkArgument(timePs >= nowPs, "a control action at %s ps is in the past", timePs);
    controls.add(new Control(timePs, Long.MAX_VALUE, plannedControls++, action));
  }

  /**
   * Plans a control action from an event of any partition, for one lookahead after {@code timePs}.
   *
   * @param timePs not before the time of any event in an earlier window
   * @param rank orders such actions of equal time. Those of equal rank run in the order of the
   *     calls, so only one node may use a rank.
   */
  public synchronized void afterLookahead(long timePs, int rank, Runnable action) {
    controls.add(new Control(timePs + lookaheadPs, rank, plannedControls++, action));
    if (partitions.length == 1) {
      partitions[0].endWindowBy(timePs + lookaheadPs - 1);
    }
  }

  /** From a control action: ends the run there. */
  public void stop() {
    stopped = true;
  }

  public boolean isStopped() {
    return stopped;
  }

  /** Runs on the calling thread until nothing is left to happen, or until {@link #stop}. */
  public void run() {
    runUntil(Time.NEVER - 1, Threads.ONE);
  }

  /**
   * Fires every event up to and including {@code limitPs}. Every clock ends at the limit if work is
   * left beyond it, and otherwise at the last event. No thread outlives the call.
   */
  public void runUntil(long limitPs, Threads threads) {
    do {
      runRound(limitPs, threads);
    } while (recentWindows == WINDOWS_A_ROUND);
    ranDry = !hasWork();
  }

  /** Each round chooses its threads, and their partitions, by the work in the round before. */
  private void runRound(long limitPs, Threads threads) {
    long[] firedBefore = Arrays.stream(partitions).mapToLong(Scheduler::firedEvents).toArray();
    int count = countOf(threads);
    mostThreads = Math.max(mostThreads, count);
    recentWindows = 0;
    WindowThreads team = new WindowThreads(partitions, recentEvents, count);
    team.run(() -> nextWindowEndPs(team, limitPs));
    Arrays.setAll(recentEvents, index -> partitions[index].firedEvents() - firedBefore[index]);
    windows += recentWindows;
  }

  private int countOf(Threads threads) {
    long paying =
        Arrays.stream(recentEvents).sum() / Math.max(1, recentWindows) / EVENTS_A_THREAD_AND_WINDOW;
    long count = threads.always() ? threads.most() : Math.min(threads.most(), paying);
    return (int) Math.max(1, Math.min(count, partitions.length));
  }

  /** Runs the control actions that are due, and gives the last picosecond of the next window. */
  private long nextWindowEndPs(WindowThreads team, long limitPs) {
    if (recentWindows == WINDOWS_A_ROUND) {
      team.deliverAllMail();
      return WindowThreads.NO_WINDOW;
    }
    while (!stopped) {
      Control control = controls.peek();
      long lastPs = control == null ? limitPs : Math.min(limitPs, control.timePs() - 1);
      long startPs = team.earliestPs();
      if (startPs <= lastPs) {
        recentWindows++;
        return partitions.length == 1 || lastPs - startPs < lookaheadPs
            ? lastPs
            : startPs + lookaheadPs - 1;
      }
      team.deliverAllMail();
      if (!hasWork()) {
        moveClocksTo(Arrays.stream(partitions).mapToLong(Scheduler::nowPs).max().orElseThrow());
        break;
      }
      if (control == null || control.timePs() > limitPs) {
        moveClocksTo(Math.max(nowPs, limitPs));
        break;
      }
      moveClocksTo(control.timePs());
      controls.remove().action().run();
      team.lookAgain();
    }
    return WindowThreads.NO_WINDOW;
  }

  private void moveClocksTo(long timePs) {
    nowPs = timePs;
    for (Scheduler partition : partitions) {
      partition.moveClockTo(timePs);
    }
  }
}
