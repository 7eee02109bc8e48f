package org.hcasim.lab.result.workload;

import org.hcasim.core.stat.Stat;

/** The parts of a message's latency, in order. */
public enum Stage {
  @Stat(doc = "Until the post starts. Only a workload with `arrival` or a trace waits here.")
  OFFERED_WAIT,
  @Stat(doc = "Until the post call returns.")
  POST,
  @Stat(doc = "Until the adapter has the doorbell.")
  DOORBELL,
  @Stat(
      doc =
          "Until the adapter starts to fetch the WQE; and again, once it has the WQE, until the first packet wins arbitration.")
  QUEUE,
  @Stat(doc = "Until the adapter has the WQE.")
  WQE_FETCH,
  @Stat(doc = "Until the adapter has the first packet's payload.")
  PAYLOAD_DMA,
  @Stat(doc = "Until the last packet has left, on the try that the responder accepted.")
  TRANSMIT,
  @Stat(doc = "Until that packet has arrived.")
  NETWORK,
  @Stat(doc = "Until the responder has acted on it.")
  RESPONDER,
  @Stat(doc = "Until the ACK or response is back, including retries after one was lost.")
  ACK,
  @Stat(doc = "Until the CQE that retires the request is in memory.")
  CQE,
  @Stat(doc = "Until the poll that takes that CQE returns.")
  POLL
}
