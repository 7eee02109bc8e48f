package org.hcasim.hca.device.receive;

import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.port.QpPort;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.qp.QpErrors;
import org.hcasim.hca.device.wire.RdmaPacket;

/**
 * The receiver's half of a transport: which requests it accepts, where their payload goes, and how
 * it answers. Only the {@link Responder} calls it. The defaults suit one that never answers.
 */
public interface ReceiveTransport {
  /** What the transport of one QP is handed. */
  record Parts(
      ReceiveParts adapter,
      QpCore qp,
      QpPipeline pipeline,
      QpPort port,
      ClaimedReceive receive,
      QpErrors errors) {}

  default void setAttributes(QpMove move) {}

  /** Whether the queue that this request would take its receive WQE from has one posted. */
  default boolean hasReceiveFor(RdmaPacket request, ClaimedReceive receive) {
    return receive.canClaim();
  }

  /** Checks a request, adds the placing of its payload to the pass, and notes what is to follow. */
  void receive(ArrivedRequest request, Pass pass);

  /** Adds the message's length and origin to the CQE of the receive that this packet completes. */
  void describeMessage(RdmaPacket last, Completion cqe);

  /** Sends the answer that {@link #receive} noted. */
  default void answer(ArrivedRequest request) {}

  /** Discards the answers that have not been sent yet. */
  default void discardAnswers() {}
}
