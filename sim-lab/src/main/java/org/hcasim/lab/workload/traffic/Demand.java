package org.hcasim.lab.workload.traffic;

import org.jspecify.annotations.Nullable;

/** What a station has to send, on which QP, and when. */
interface Demand {
  /** The flow has room for a post. */
  void offer(Flow flow);

  /** The flow on which to post now, which has room; null if there is none. */
  @Nullable Flow next(long nowPs);

  /** Gives the flow's next message, if one is due. After {@link #next} the first always is. */
  boolean take(Flow flow, long nowPs, Message into);

  /** When the next message falls due, if only that keeps it from being posted. */
  long nextDuePs();
}
