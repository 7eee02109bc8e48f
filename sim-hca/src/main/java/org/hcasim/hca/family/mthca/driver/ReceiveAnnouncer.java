package org.hcasim.hca.family.mthca.driver;

/** Tells the adapter about a list of receives, on a QP's own ring or an SRQ. */
public interface ReceiveAnnouncer {
  /** Counts a WQE that has been written. The size is 0 on an SRQ. */
  void add(int offset, int size);

  /** Ends a list that is not empty. {@code totalPosted} counts all the queue's WQEs so far. */
  void finish(int totalPosted);
}
