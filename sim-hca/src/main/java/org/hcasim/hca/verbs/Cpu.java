package org.hcasim.hca.verbs;

/** The simulated thread that is running a {@link Task}. */
public interface Cpu {
  /** The thread's clock: the start of this step plus all that the step has cost so far. */
  long nowPs();

  /** Works for this long. */
  void spend(long durationPs);

  /** Ends the wait that follows this step at {@code timePs} at the latest. The earliest holds. */
  void wakeAt(long timePs);

  /** From now on, a write by an adapter near this address wakes the thread from a spin. */
  void watch(long address);
}
