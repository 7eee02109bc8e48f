package org.hcasim.lab.workload.verify;

import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.spec.message.Op;

/**
 * {@code verify_data} for one end of a connection on which both ends post. It checks the bytes of
 * each send and read, and that sends and writes with immediate arrive once and in order. These
 * methods check nothing, for a run without that key.
 */
public interface ExchangeCheck {
  ExchangeCheck OFF = new ExchangeCheck() {};

  /** For a QP that has up to {@code slots} requests in flight, of at most {@code mostBytes}. */
  static ExchangeCheck of(Meter meter, FlowMeter flow, Context context, int slots, long mostBytes) {
    return new DuplexCheck(meter, flow, context, slots, mostBytes);
  }

  /** Refuses a workload whose buffers would take too much memory. */
  static void checkSize(double bytes) {
    BadKeyException.check(
        bytes <= DataVerification.MAX_BYTES,
        "",
        "verify_data holds every payload in flight, and at these sizes that is past its limit of 4GiB; lower the sizes, qp.max_send_wr or receiver.depth");
  }

  /** Before the run: learns where the peer keeps the data for reads. */
  default void readFrom(ExchangeCheck peer) {}

  /** The buffers of this end's requests. */
  default MessageBuffers local(MessageBuffers common) {
    return common;
  }

  /** Fills the buffer of a request that is about to be posted. */
  default void prepare(long number, Op op, long bytes, SendRequest request) {}

  default void checkRead(long number, long bytes, long nowPs) {}

  /** The peer's request with this number has taken one of these receives. */
  default void checkReceived(
      long number, WorkCompletion completion, PostedReceives receives, long nowPs) {}

  default long payloads() {
    return 0;
  }

  default long bytes() {
    return 0;
  }
}
