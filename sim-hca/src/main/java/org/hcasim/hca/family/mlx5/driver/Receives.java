package org.hcasim.hca.family.mlx5.driver;

import org.hcasim.hca.verbs.SgList;

/** A receive queue, a QP's own or shared, as the poller sees it. The counter is the CQE's. */
interface Receives {
  /** Whether a receive is posted and unretired where the counter says. */
  boolean awaits(int counter);

  /** Appends the buffers of that receive. */
  void buffers(int counter, SgList into);

  /** Frees the receive's slot, and returns its id. */
  long retire(int counter);
}
