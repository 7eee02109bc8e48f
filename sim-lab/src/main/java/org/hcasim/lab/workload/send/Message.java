package org.hcasim.lab.workload.send;

import org.hcasim.lab.workload.spec.message.Op;

/** The message that is about to be posted. Each host reuses one object. */
public final class Message {
  public long duePs;
  public Op op = Op.WRITE;
  public long bytes;
}
