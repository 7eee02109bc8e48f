package org.hcasim.core;

import org.jspecify.annotations.Nullable;

/**
 * Something that happens at a time. The object is its own queue entry, so scheduling allocates
 * nothing; it can be pending only once, and may be scheduled again from {@link #fire}.
 */
public abstract class Event {
  static final long IDLE = -1;

  /** The rank of an event that a node schedules for itself. */
  static final int LOCAL = Integer.MAX_VALUE;

  long duePs = IDLE;
  int rank = LOCAL;
  @Nullable Event nextInSlot;

  public final boolean isPending() {
    return duePs != IDLE;
  }

  protected abstract void fire();
}
