package org.hcasim.lab.workload.trace;

import java.util.ArrayDeque;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.lab.workload.send.Demand;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.send.Message;
import org.hcasim.lab.workload.send.SendGroup;
import org.hcasim.lab.workload.trace.file.TraceRow;
import org.jspecify.annotations.Nullable;

/**
 * The rows that have been read for one group of threads, which posts them in order as they fall
 * due. {@link TraceSource} adds to it in control actions. Otherwise only its own host uses it.
 */
final class TraceBacklog implements Demand {
  private record Waiting(Flow flow, TraceRow row) {}

  private final TraceSource source;
  private final SendGroup group;
  private final long startPs;
  private final ArrayDeque<Waiting> rows = new ArrayDeque<>(0);

  /** Wakes the threads when the first row falls due. */
  private final Timer firstDue;

  /** The rows taken since it last offered to take more. */
  private int taken;

  TraceBacklog(TraceSource source, SendGroup group, long startPs) {
    this.source = source;
    this.group = group;
    this.startPs = startPs;
    this.firstDue = new Timer(group.host.host.scheduler(), group::wake);
  }

  void add(Flow flow, TraceRow row, long nowPs) {
    rows.add(new Waiting(flow, row));
    if (rows.size() == 1) {
      firstDue.startAt(Math.max(nowPs, firstDuePs()));
    }
  }

  @Override
  public void offer(Flow flow) {}

  @Override
  public @Nullable Flow next(long nowPs) {
    while (!rows.isEmpty() && rows.element().flow.hasFailed()) {
      remove(nowPs);
    }
    return firstDuePs() <= nowPs && rows.element().flow.room() > 0 ? rows.element().flow : null;
  }

  @Override
  public boolean take(Flow flow, long nowPs, Message into) {
    if (firstDuePs() > nowPs || rows.element().flow != flow) {
      return false;
    }
    into.duePs = firstDuePs();
    TraceRow row = remove(nowPs);
    into.op = row.op();
    into.bytes = row.bytes();
    return true;
  }

  @Override
  public long nextDuePs() {
    return Time.NEVER;
  }

  private long firstDuePs() {
    return rows.isEmpty() ? Time.NEVER : startPs + rows.element().row.timePs();
  }

  private TraceRow remove(long nowPs) {
    TraceRow row = rows.remove().row;
    if (rows.isEmpty()) {
      firstDue.stop();
    } else if (firstDuePs() > nowPs) {
      firstDue.startAt(firstDuePs());
    }
    source.rowTaken();
    if (++taken >= rows.size()) {
      taken = 0;
      source.roomAt(group.host.host, nowPs);
    }
    return row;
  }
}
