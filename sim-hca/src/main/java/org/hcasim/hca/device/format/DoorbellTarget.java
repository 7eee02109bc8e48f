package org.hcasim.hca.device.format;

import org.hcasim.hca.verbs.AddressAttributes;
import org.jspecify.annotations.Nullable;

/** The device, as a {@link DoorbellDecoder} sees it. A number that names nothing gives null. */
public interface DoorbellTarget {
  @Nullable SendQueueReader sendQueue(int qpn);

  @Nullable ReceiveQueueReader receiveQueue(int qpn);

  @Nullable ReceiveQueueReader sharedReceiveQueue(int srqn);

  @Nullable CompletionWriter completionQueue(int cqn);

  /** The address that {@link Firmware#createAddress} stored under this number. */
  @Nullable AddressAttributes address(int number);

  /** Counts one send doorbell, and starts the queue. */
  void sendRung(int qpn);

  void receiveRung(int qpn);

  void sharedReceiveRung(int srqn);

  /** Counts a doorbell that only moved a consumer index. */
  void consumerRung(int cqn);

  /**
   * Counts a CQ doorbell, and arms the CQ for one event.
   *
   * @param completions how many it takes to raise the event; 1 but for "next N"
   * @param unseen all CQEs that are written and that software has not seen, solicited or not
   */
  void armRung(int cqn, boolean solicitedOnly, int completions, int unseen);

  void srqLimitRung(int srqn, int limit);
}
