package org.hcasim.hca.device.transport;

import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.receive.ArrivedRequest;
import org.hcasim.hca.device.receive.ClaimedReceive;
import org.hcasim.hca.device.receive.ReceiveTransport;
import org.hcasim.hca.device.wire.Grh;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.Status;

/** The receiver of UD. Each packet is a message, placed after 40 bytes of room for its GRH. */
record UdReceiver(QpCore qp, ClaimedReceive receive, Layer layer) implements ReceiveTransport {
  UdReceiver(Parts parts) {
    this(parts.qp(), parts.receive(), parts.port().adapterPort().fabricPort().layer());
  }

  @Override
  public void receive(ArrivedRequest request, Pass pass) {
    RdmaPacket packet = request.packet;
    if (packet.rare().qkey != qp.qkey() || !receive.claim(pass)) {
      qp.monitor().messageDropped();
    } else if (receive.place(pass, packet, Grh.BYTES) == Status.SUCCESS) {
      if (Grh.isIn(packet, layer)) {
        receive.placeGrh(pass, Grh.bytesOf(packet, layer));
      }
      request.completesReceive = true;
    }
  }

  @Override
  public void describeMessage(RdmaPacket last, Completion cqe) {
    cqe.byteCount = (long) Grh.BYTES + last.payloadBytes;
    cqe.sourceQpn = last.rare().sourceQpn;
    cqe.hasGrh = Grh.isIn(last, layer);
  }
}
