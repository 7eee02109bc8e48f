package org.hcasim.lab.workload.traffic;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.lab.workload.plan.Pair;
import org.hcasim.lab.workload.trace.TraceFile;
import org.hcasim.lab.workload.trace.TraceReader;
import org.hcasim.lab.workload.trace.TraceRow;
import org.jspecify.annotations.Nullable;

/**
 * Hands each row of a trace to its thread when it falls due. A pair's QPs take its rows in turn,
 * and a thread posts its rows in order. Reading pauses while too many rows wait.
 */
final class Replay {
  private static final int MAX_WAITING_ROWS = 1 << 16;

  private record Waiting(Flow flow, TraceRow row) {}

  private static final class Turns {
    final List<Flow> flows = new ArrayList<>();
    long taken;
  }

  private final Scheduler scheduler;
  private final TraceFile file;
  private final long startPs;
  private final Timer timer;
  private final Map<Pair, Turns> turns = new HashMap<>();
  private @Nullable TraceReader reader;
  private @Nullable TraceRow upcoming;
  private int waitingRows;

  Replay(Scheduler scheduler, TraceFile file, long startPs) {
    this.scheduler = scheduler;
    this.file = file;
    this.startPs = startPs;
    this.timer = new Timer(scheduler, this::dispatch);
    timer.startAt(startPs);
  }

  void add(Pair pair, Flow flow) {
    turns.computeIfAbsent(pair, same -> new Turns()).flows.add(flow);
  }

  Demand newDemand() {
    return new Backlog();
  }

  void close() {
    timer.stop();
    upcoming = null;
    if (reader != null) {
      reader.close();
    }
  }

  private void dispatch() {
    if (reader == null) {
      reader = new TraceReader(file);
      upcoming = reader.next();
    }
    for (; upcoming != null && waitingRows < MAX_WAITING_ROWS; upcoming = reader.next()) {
      if (startPs + upcoming.timePs() > scheduler.nowPs()) {
        timer.startAt(startPs + upcoming.timePs());
        return;
      }
      Turns pair = turns.get(new Pair(upcoming.from(), upcoming.to()));
      if (pair == null) {
        throw new BadInputException(file.name() + " changed while it was being replayed");
      }
      Flow flow = pair.flows.get((int) (pair.taken++ % pair.flows.size()));
      if (!flow.failed) {
        ((Backlog) flow.station.demand).add(flow, upcoming);
      }
    }
  }

  private final class Backlog implements Demand {
    private final ArrayDeque<Waiting> rows = new ArrayDeque<>();

    void add(Flow flow, TraceRow row) {
      rows.add(new Waiting(flow, row));
      waitingRows++;
      if (rows.size() == 1) {
        flow.station.wake();
      }
    }

    @Override
    public void offer(Flow flow) {}

    @Override
    public @Nullable Flow next(long nowPs) {
      while (!rows.isEmpty() && rows.element().flow.failed) {
        remove();
      }
      return !rows.isEmpty() && rows.element().flow.room() > 0 ? rows.element().flow : null;
    }

    @Override
    public boolean take(Flow flow, long nowPs, Message into) {
      if (rows.isEmpty() || rows.element().flow != flow) {
        return false;
      }
      TraceRow row = remove();
      into.duePs = startPs + row.timePs();
      into.op = row.op();
      into.bytes = row.bytes();
      return true;
    }

    @Override
    public long nextDuePs() {
      return Time.NEVER;
    }

    private TraceRow remove() {
      if (--waitingRows == MAX_WAITING_ROWS / 2 && upcoming != null && !timer.isRunning()) {
        timer.startAt(scheduler.nowPs());
      }
      return rows.remove().row;
    }
  }
}
