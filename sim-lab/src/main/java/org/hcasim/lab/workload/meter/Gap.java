package org.hcasim.lab.workload.meter;

import org.hcasim.lab.result.workload.Stage;

/** The time from one of a message's moments to the next, with the stage that it counts towards. */
enum Gap {
  OFFERED_WAIT(Stage.OFFERED_WAIT, "cpu"),
  POST(Stage.POST, "cpu"),
  DOORBELL(Stage.DOORBELL, "bus"),
  BEFORE_FETCH(Stage.QUEUE, "adapter"),
  WQE_FETCH(Stage.WQE_FETCH, "bus"),
  AFTER_FETCH(Stage.QUEUE, "adapter"),
  PAYLOAD_DMA(Stage.PAYLOAD_DMA, "bus"),
  TRANSMIT(Stage.TRANSMIT, "wire"),
  NETWORK(Stage.NETWORK, "wire"),
  RESPONDER(Stage.RESPONDER, "adapter"),
  ACK(Stage.ACK, "wire"),
  CQE(Stage.CQE, "bus"),
  POLL(Stage.POLL, "cpu");

  final Stage stage;

  /** Where a trace draws it. */
  final String track;

  Gap(Stage stage, String track) {
    this.stage = stage;
    this.track = track;
  }
}
