package org.hcasim.hca.host.cpu;

import org.jspecify.annotations.Nullable;

/** A driver's lock on a queue or a doorbell register; see {@link Processor#lock}. */
public final class SpinLock {
  @Nullable CpuThread lastHolder;
  long freePs;
}
