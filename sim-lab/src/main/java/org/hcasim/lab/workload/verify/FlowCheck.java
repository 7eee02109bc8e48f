package org.hcasim.lab.workload.verify;

import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.spec.message.Op;

/**
 * Is told of each step of a flow's messages at one of its ends, so that it can check their data.
 */
public interface FlowCheck {
  /** Checks nothing. */
  FlowCheck NONE = new FlowCheck() {};

  /** The payloads that one message can have. */
  enum Part {
    REQUEST,
    RESPONSE,
    TRANSFER
  }

  /** A message is about to be posted. This may redirect an atomic. */
  default void prepare(long number, Op op, long bytes, long localAddress, SendRequest request) {}

  /** The messages from {@code first} to just below {@code end} have succeeded at the sender. */
  default void succeeded(long first, long end, long timePs) {}

  /** The receiver has polled one of these receives. */
  default void received(WorkCompletion completion, PostedReceives receives, long timePs) {}

  /** The sender has polled the response to a message in one of these receives. */
  default void responded(
      long message, WorkCompletion completion, PostedReceives receives, long bytes, long timePs) {}

  /** A part is about to be sent or read from this address. */
  default void fill(Part part, long message, long address, long bytes) {}

  /** A part should have arrived in the message's place in these buffers. */
  default void expect(Part part, long message, MessageBuffers buffers, long bytes, long timePs) {}

  /** The run is over, and the receiver has taken every completion. */
  default void conclude(long timePs) {}
}
