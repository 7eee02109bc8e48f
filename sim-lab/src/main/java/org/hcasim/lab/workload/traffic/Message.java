package org.hcasim.lab.workload.traffic;

import org.hcasim.lab.workload.spec.Op;

/** The message that is about to be posted. One object serves a whole workload. */
final class Message {
  long duePs;
  Op op = Op.WRITE;
  long bytes;
}
