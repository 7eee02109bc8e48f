package org.hcasim.hca.verbs;

/** {@code ibv_cq}, with a completion channel of its own. */
public interface CompletionQueue {
  int number();

  int grantedEntries();

  long ringBytes();

  /**
   * Takes up to {@code max} completions and returns how many, or a negative number if the ring
   * holds an entry that the driver cannot place. From then on a new entry wakes the calling thread
   * from {@link Task.Next#SPIN}.
   */
  int poll(WorkCompletion[] completions, int max);

  /** Asks for one event, which wakes the calling thread from {@link Task.Next#BLOCK}. */
  void arm(boolean solicitedOnly);

  /** Takes and acknowledges one event, if there is one. */
  boolean takeEvent();

  /** Holds each event until {@code count} completions or {@code periodPs}; 0 turns either off. */
  void moderate(int count, long periodPs);
}
