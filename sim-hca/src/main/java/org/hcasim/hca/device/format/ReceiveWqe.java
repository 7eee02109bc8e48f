package org.hcasim.hca.device.format;

import org.hcasim.hca.verbs.SgList;

/** A receive WQE as the device understands it. Objects are reused. */
public class ReceiveWqe {
  /** The family's note of where the WQE lay, which comes back in its {@link Completion}. */
  public long position;

  /** Its CQE raises an event whether or not the CQ is armed. */
  public boolean forcesEvent;

  public final SgList sges = new SgList();
}
