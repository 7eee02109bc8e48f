package org.hcasim.hca.device.receive;

import java.util.HashMap;
import java.util.Map;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.host.cpu.Processor;

/**
 * Flushes the receives that are posted to a QP in the error state, if its family announces them by
 * a doorbell record and no MMIO. A real adapter would poll that record. Polling would cost events,
 * so the CPU reports the address of each record that it writes.
 */
public final class DoorbellRecordWatch {
  private final Map<Long, ClaimedReceive> byRecordAddress = new HashMap<>();

  public DoorbellRecordWatch(Processor cpu) {
    cpu.onPublish(this::recordWritten);
  }

  public void watch(ReceiveQueueReader queue, ClaimedReceive receive) {
    byRecordAddress.put(queue.countAddress(), receive);
  }

  public void unwatch(ReceiveQueueReader queue, ClaimedReceive receive) {
    byRecordAddress.remove(queue.countAddress(), receive);
  }

  private void recordWritten(long address) {
    ClaimedReceive receive = byRecordAddress.isEmpty() ? null : byRecordAddress.get(address);
    if (receive != null) {
      receive.flush();
    }
  }
}
