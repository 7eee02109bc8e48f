package org.hcasim.hca.device.transport;

import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.device.port.OutgoingPacket;
import org.hcasim.hca.device.send.ActiveWqe;
import org.hcasim.hca.device.wire.Grh;
import org.hcasim.hca.verbs.Opcode;

/** The sender of UD. It completes WQEs as UC does, but each packet is a message with an address. */
final class UdSender extends UcSender {
  UdSender(Parts parts) {
    super(parts);
  }

  @Override
  public boolean allows(Opcode opcode) {
    return opcode == Opcode.SEND || opcode == Opcode.SEND_WITH_IMM || opcode == Opcode.TSO;
  }

  @Override
  public boolean segmentsMessages() {
    return false;
  }

  @Override
  public OutgoingPacket newRequest(ActiveWqe wqe, int index, boolean last) {
    OutgoingPacket packet = request(wqe, index, true, true, last && wqe.solicited);
    packet.destination = Lid.portAddress(wqe.destinationLid);
    packet.destinationQpn = wqe.remoteQpn;
    packet.serviceLevel = wqe.serviceLevel;
    packet.rare().sourceQpn = qp.qpn();
    // A Q_Key with its top bit set stands for the QP's own.
    packet.rare().qkey = wqe.remoteQkey < 0 ? qp.qkey() : wqe.remoteQkey;
    port.setStaticRate(wqe.staticRate);
    if (wqe.global) {
      Grh.add(packet, wqe.route(), port.adapterPort().fabricPort().layer());
    }
    return packet;
  }
}
