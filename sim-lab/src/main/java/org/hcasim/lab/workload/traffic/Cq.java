package org.hcasim.lab.workload.traffic;

import org.hcasim.hca.verbs.CompletionQueue;

/** A completion queue, with what its threads know of it. */
final class Cq {
  final CompletionQueue queue;
  boolean armed;

  /** The driver found an entry that it cannot place, as after an overrun. */
  boolean broken;

  Cq(CompletionQueue queue) {
    this.queue = queue;
  }
}
