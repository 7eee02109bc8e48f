package org.hcasim.lab.workload.meter;

/** The parts of a message's latency, in order. */
enum Stage {
  OFFERED_WAIT,
  POST,
  DOORBELL,
  QUEUE,
  WQE_FETCH,
  PAYLOAD_DMA,
  TRANSMIT,
  NETWORK,
  RESPONDER,
  ACK,
  CQE,
  POLL
}
