package org.hcasim.lab.workload.endpoint;

import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.WorkCompletion;

/** A CQ, with the state that the threads which poll it share. */
public final class PolledCq {
  /** Which completions raise its next event, from fewest to most. */
  enum Arming {
    NONE,
    SOLICITED,
    ALL
  }

  public final CompletionQueue queue;

  Arming armed = Arming.NONE;

  private final Runnable onBroken;
  private boolean broken;

  /**
   * {@code onBroken} runs when the driver finds a CQE that it cannot place, as after an overrun.
   */
  public PolledCq(CompletionQueue queue, Runnable onBroken) {
    this.queue = queue;
    this.onBroken = onBroken;
  }

  /** Returns how many completions it took. A broken CQ gives none, and is not polled again. */
  int poll(WorkCompletion[] batch) {
    int found = broken ? 0 : queue.poll(batch, batch.length);
    if (found < 0) {
      broken = true;
      onBroken.run();
    }
    return Math.max(0, found);
  }

  public boolean isBroken() {
    return broken;
  }
}
