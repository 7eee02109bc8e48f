package org.hcasim.hca.device.transport;

import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.receive.ArrivedRequest;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.jspecify.annotations.Nullable;

/** The receiver of UC. It drops a message that it cannot take whole, and waits for the next. */
final class UcReceiver extends ConnectedReceiver {
  private long messageInProgress;

  /** Null until a message is dropped. */
  private @Nullable DroppedMessages dropped;

  UcReceiver(Parts parts) {
    super(parts);
  }

  @Override
  public void setAttributes(QpMove move) {
    super.setAttributes(move);
    if (move.setsPeer()) {
      dropped = null;
    }
  }

  @Override
  public void receive(ArrivedRequest request, Pass pass) {
    RdmaPacket packet = request.packet;
    if (inMessage && (packet.psn != expectedPsn || packet.isFirst())) {
      drop(messageInProgress);
    }
    if (inMessage || packet.isFirst()) {
      expectedPsn = packet.psn;
      messageInProgress = packet.request;
      if (checkOrder(request)) {
        takePayload(request, pass);
      }
    } else {
      // The first packet of its message is lost, is still to come, or was dropped.
      drop(packet.request);
    }
  }

  @Override
  void refuse(ArrivedRequest request, int syndrome, String cause) {
    drop(messageInProgress);
  }

  @Override
  void noReceivePosted(ArrivedRequest request) {
    drop(messageInProgress);
  }

  private void drop(long message) {
    inMessage = false;
    if (dropped == null) {
      dropped = new DroppedMessages();
    }
    if (dropped.add(message)) {
      qp.monitor().messageDropped();
    }
  }
}
