package org.hcasim.lab.workload.stream;

import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.Time;
import org.hcasim.lab.workload.send.Demand;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.send.Message;
import org.hcasim.lab.workload.send.SendGroup;
import org.hcasim.lab.workload.send.SendingHost;
import org.jspecify.annotations.Nullable;

/** Messages drawn from the workload's keys, for whichever of a group's flows has room. */
final class StreamDemand implements Demand {
  private final List<Flow> flows;
  private final MessageMix mix;
  private final @Nullable Arrivals arrivals;
  private final @Nullable UniformRandomProvider order;

  /** The indices of the flows that have room, as a ring. */
  private final int[] ready;

  private final SendingHost host;
  private int head;
  private int readyCount;
  private long deadlinePs;
  private boolean ending;

  /**
   * Serves a group that is to have {@code flowCount} flows.
   *
   * @param order null to pick in turn
   */
  StreamDemand(
      SendGroup group,
      int flowCount,
      long deadlinePs,
      MessageMix mix,
      @Nullable Arrivals arrivals,
      @Nullable UniformRandomProvider order) {

    this.flows = group.flows;
    this.host = group.host;
    this.mix = mix;
    this.arrivals = arrivals;
    this.order = order;
    this.ready = new int[flowCount];
    this.deadlinePs = deadlinePs;
    if (deadlinePs != Time.NEVER) {
      group.host.meter.offerUntil(deadlinePs);
    }
  }

  @Override
  public void offer(Flow flow) {
    if (!flow.listed) {
      flow.listed = true;
      ready[position(readyCount++)] = flow.index;
    }
  }

  @Override
  public @Nullable Flow next(long nowPs) {
    if (duePs(nowPs) >= deadlinePs) {
      deadlinePs = Time.NEVER;
      ending = true;
      flows.forEach(Flow::stopPosting);
    }
    while (readyCount > 0 && duePs(nowPs) <= nowPs) {
      int at = order == null || readyCount == 1 ? head : position(order.nextInt(readyCount));
      Flow flow = host.flow(ready[at]);
      ready[at] = ready[head];
      head = position(1);
      readyCount--;
      flow.listed = false;
      if (flow.room() > 0) {
        return flow;
      }
    }
    return null;
  }

  @Override
  public boolean take(Flow flow, long nowPs, Message into) {
    into.duePs = duePs(nowPs);
    if (into.duePs > nowPs || into.duePs >= deadlinePs) {
      return false;
    }
    if (arrivals != null) {
      arrivals.advance();
    }
    mix.draw(into);
    return true;
  }

  @Override
  public long nextDuePs() {
    return arrivals == null || readyCount == 0 ? Time.NEVER : arrivals.duePs();
  }

  /** After the duration, a message that is sent only to be signalled is due at once. */
  private long duePs(long nowPs) {
    return arrivals == null || ending ? nowPs : arrivals.duePs();
  }

  private int position(int offset) {
    return head + offset < ready.length ? head + offset : head + offset - ready.length;
  }
}
