package org.hcasim.hca.device.transport;

import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.receive.ArrivedRequest;
import org.hcasim.hca.device.receive.ClaimedReceive;
import org.hcasim.hca.device.receive.ReceiveParts;
import org.hcasim.hca.device.receive.ReceiveTransport;
import org.hcasim.hca.device.wire.Aeth;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * What the receivers of RC and UC have in common: sends and writes of several packets, in order.
 */
abstract class ConnectedReceiver implements ReceiveTransport {
  final ReceiveParts adapter;
  final QpCore qp;
  final ClaimedReceive receive;
  int expectedPsn;
  private int remoteAccess;

  // The message in progress.
  boolean inMessage;
  private boolean writing;
  private @Nullable KeyView writeKey;
  private long writeAddress;
  long receivedBytes;

  ConnectedReceiver(Parts parts) {
    this.adapter = parts.adapter();
    this.qp = parts.qp();
    this.receive = parts.receive();
  }

  /**
   * The request is not valid. {@code syndrome} is that of the NAK, for a transport that sends one.
   */
  abstract void refuse(ArrivedRequest request, int syndrome, String cause);

  /** The request needs a receive WQE, and none is posted. */
  abstract void noReceivePosted(ArrivedRequest request);

  /** The payload did not go into its receive, and so the QP has failed. */
  void receiveFailed(ArrivedRequest request, Status status) {}

  @Override
  public void setAttributes(QpMove move) {
    if (move.setsRemoteAccess()) {
      remoteAccess = move.attributes().remoteAccess;
    }
    if (move.setsPeer()) {
      expectedPsn = move.attributes().receivePsn & Psn.MASK;
      inMessage = false;
    }
  }

  @Override
  public final void describeMessage(RdmaPacket last, Completion cqe) {
    cqe.byteCount = receivedBytes;
    cqe.sourceQpn = qp.peerQpn();
  }

  /** Refuses a packet that neither starts a message between two others nor continues its own. */
  final boolean checkOrder(ArrivedRequest request) {
    RdmaPacket packet = request.packet;
    if (packet.isFirst() == inMessage || (inMessage && writing != packet.verb().isWrite())) {
      refuse(request, Aeth.INVALID_REQUEST_NAK, "a packet came out of its message's order");
      return false;
    }
    return true;
  }

  /** Takes a packet of a send or a write that has the expected PSN. False if it is not accepted. */
  final boolean takePayload(ArrivedRequest request, Pass pass) {
    RdmaPacket packet = request.packet;
    int bytes = packet.payloadBytes;
    if (!suitsMtu(packet)) {
      refuse(
          request,
          Aeth.INVALID_REQUEST_NAK,
          "a packet of " + bytes + " bytes does not suit its path_mtu of " + qp.mtuBytes());
      return false;
    }
    if (packet.isFirst()) {
      receivedBytes = 0;
    }
    boolean write = packet.verb().isWrite();
    if (!(write ? takeWrite(request, pass) : takeSend(request, pass))) {
      return false;
    }
    inMessage = !packet.isLast();
    writing = write;
    receivedBytes += bytes;
    expectedPsn = (expectedPsn + 1) & Psn.MASK;
    return true;
  }

  /** Moves past the expected packet, which is of a write and was placed when it came. */
  void passOver(SelectiveReceiver.Placed packet) {
    if (packet.first()) {
      receivedBytes = 0;
      writeKey = packet.key();
      writeAddress = packet.address();
    }
    inMessage = !packet.last();
    writing = true;
    receivedBytes += packet.bytes();
    expectedPsn = (expectedPsn + 1) & Psn.MASK;
  }

  final boolean suitsMtu(RdmaPacket packet) {
    int bytes = packet.payloadBytes;
    return packet.isLast() ? bytes <= qp.mtuBytes() : bytes == qp.mtuBytes();
  }

  /** The key of the memory that a request names; null if it may not use that memory. */
  final @Nullable KeyView keyOf(RdmaPacket packet, int access) {
    long bytes = packet.remoteBytes();
    return (remoteAccess & access) == 0
        ? null
        : adapter
            .keys()
            .check(packet.rkey, packet.remoteAddress, bytes, access, qp.qpn(), domainOf(packet));
  }

  /** Checks the memory that a request names, and notes its key. An empty request names none. */
  final boolean checkRkey(ArrivedRequest request, int access) {
    RdmaPacket packet = request.packet;
    long bytes = packet.remoteBytes();
    if (bytes == 0) {
      return true;
    }
    request.key = keyOf(packet, access);
    if (request.key == null) {
      refuse(
          request,
          Aeth.REMOTE_ACCESS_NAK,
          "rkey 0x"
              + Integer.toHexString(packet.rkey)
              + " does not allow a "
              + packet.postedOpcode
              + " of "
              + bytes
              + " bytes at 0x"
              + Long.toHexString(packet.remoteAddress));
    }
    return request.key != null;
  }

  /** The protection domain whose keys the request may name. */
  int domainOf(RdmaPacket request) {
    return adapter.keys().domains().ofQp(qp.qpn());
  }

  boolean claimReceive(ArrivedRequest request, Pass pass) {
    if (receive.claim(pass)) {
      return true;
    }
    noReceivePosted(request);
    return false;
  }

  private boolean takeWrite(ArrivedRequest request, Pass pass) {
    RdmaPacket packet = request.packet;
    if (packet.isFirst()) {
      if (!checkRkey(request, Access.REMOTE_WRITE)) {
        return false;
      }
      writeKey = request.key;
      writeAddress = packet.remoteAddress;
    }
    if (packet.verb().hasImmediate()) {
      if (!claimReceive(request, pass)) {
        return false;
      }
      request.completesReceive = true;
    }
    if (writeKey != null) {
      long address = writeAddress + receivedBytes;
      adapter.dma().write(pass, writeKey, address, packet.data(), 0, packet.payloadBytes);
    }
    return true;
  }

  private boolean takeSend(ArrivedRequest request, Pass pass) {
    RdmaPacket packet = request.packet;
    if (packet.isFirst()) {
      if (!claimReceive(request, pass)) {
        return false;
      }
      if (packet.isLast()) {
        receive.preferCqe(packet.payloadBytes);
      }
    }
    Status status = receive.place(pass, packet, receivedBytes);
    if (status != Status.SUCCESS) {
      receiveFailed(request, status);
      return false;
    }
    if (packet.verb() == Opcode.SEND_WITH_INV
        && !adapter.keys().invalidate(packet.rare().immediate, domainOf(packet))) {
      String key = Integer.toHexString(packet.rare().immediate);
      refuse(
          request,
          Aeth.INVALID_REQUEST_NAK,
          "a send named key 0x" + key + ", which cannot be invalidated");
      return false;
    }
    request.completesReceive = packet.isLast();
    return true;
  }
}
