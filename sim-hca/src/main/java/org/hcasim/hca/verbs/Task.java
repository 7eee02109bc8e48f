package org.hcasim.hca.verbs;

/**
 * The program of one thread, as a loop body. A step sees memory as it is when the step starts, so
 * it should make one post or one poll and return.
 */
@FunctionalInterface
public interface Task {
  /** What the thread does after a step. */
  enum Next {
    /** Takes another step when this one's cost has been paid. */
    AGAIN,
    /** Polls in vain, at no cost to the simulator, until something that it polls has changed. */
    SPIN,
    /** Sleeps until a CQ that it armed raises an event; waking costs the host's wake-up time. */
    BLOCK,
    DONE
  }

  Next step(Cpu cpu);
}
