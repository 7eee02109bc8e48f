package org.hcasim.hca.device.qp;

import java.util.function.Consumer;
import java.util.function.Function;
import org.hcasim.core.Scheduler;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.GrhFields;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.wire.BthOperation;
import org.hcasim.hca.device.wire.BthService;
import org.hcasim.hca.device.wire.Grh;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpState;
import org.jspecify.annotations.Nullable;

/** What all stages of one QP share: its number, its state, its peer and its path. */
public final class QpCore {
  private final QpContext context;
  private final int qpn;
  private final BthService service;
  private final int portAddress;
  private final int portMtuBytes;
  private final boolean roce;
  private final Scheduler scheduler;
  private final QpMonitor monitor;
  private final Consumer<AsyncEvent> events;
  private QpState state = QpState.RESET;
  private int peerAddress;
  private int peerQpn;
  private int serviceLevel;
  private int mtuShift;
  private int qkey;

  /** The GRH of each packet; null unless the QP is connected on InfiniBand with a global route. */
  private @Nullable GrhFields grh;

  private boolean established;
  private boolean notifiesDrained;

  public QpCore(
      QpContext context,
      BthService service,
      Port port,
      Scheduler scheduler,
      Function<QpCore, QpMonitor> newMonitor,
      Consumer<AsyncEvent> events) {
    this.context = context;
    this.qpn = context.qpn();
    this.service = service;
    this.portAddress = port.address();
    this.portMtuBytes = port.mtuBytes();
    this.roce = port.layer() == Layer.ROCE;
    this.scheduler = scheduler;
    this.events = events;
    this.monitor = newMonitor.apply(this);
  }

  public QpContext context() {
    return context;
  }

  public int qpn() {
    return qpn;
  }

  public QpMonitor monitor() {
    return monitor;
  }

  public long nowPs() {
    return scheduler.nowPs();
  }

  public QpState state() {
    return state;
  }

  public void setState(QpState next) {
    state = next;
  }

  public int peerQpn() {
    return peerQpn;
  }

  public int qkey() {
    return qkey;
  }

  public int serviceLevel() {
    return serviceLevel;
  }

  public int mtuShift() {
    return mtuShift;
  }

  public int mtuBytes() {
    return 1 << mtuShift;
  }

  /** The payload of the packet with this index in a message. */
  public int payloadBytes(long messageBytes, int index) {
    return (int) Math.min(mtuBytes(), messageBytes - ((long) index << mtuShift));
  }

  /** 0 until the QP has been given a peer. */
  int flowLabel() {
    return mtuShift == 0 ? 0 : qpn * 0x1_0001 + peerQpn;
  }

  public void setAttributes(QpMove move) {
    QpAttributes attributes = move.attributes();
    if (move.setsQkey()) {
      qkey = attributes.qkey;
    }
    if (move.setsPeer()) {
      peerQpn = attributes.destinationQpn;
      mtuShift =
          Integer.numberOfTrailingZeros(
              attributes.pathMtuBytes == 0 ? portMtuBytes : attributes.pathMtuBytes);
      established = false;
    }
    if (move.setsAddress()) {
      peerAddress = Lid.portAddress(attributes.destinationLid);
      AddressAttributes.GlobalRoute route = attributes.route;
      int trafficClass = roce && route != null ? route.trafficClass() : 0;
      serviceLevel = trafficClass != 0 ? trafficClass >>> 5 : attributes.serviceLevel;
      grh = null;
      if (!roce && route != null && service != BthService.UD) {
        grh = new GrhFields();
        grh.copyFrom(route);
      }
    }
    if (move.from() == QpState.RTS) {
      notifiesDrained = attributes.notifyDrained;
    }
  }

  /** Makes this an empty packet from the QP to its peer. */
  public void begin(RdmaPacket packet, BthOperation operation, long psn) {
    packet.begin(service, operation, psn);
    if (grh != null) {
      Grh.add(packet, grh, Layer.IB);
    }
    packet.source = portAddress;
    packet.destination = peerAddress;
    packet.destinationQpn = peerQpn;
    packet.flowLabel = flowLabel();
    packet.serviceLevel = serviceLevel;
  }

  /** Whether the QP takes a packet that names it. The first on a connection raises COMM_EST. */
  public boolean accepts(RdmaPacket packet) {
    if (packet.service() != service || packet.destination != portAddress) {
      return false;
    }
    boolean connected = service != BthService.UD;
    if (connected && state == QpState.RTR && !established) {
      established = true;
      raise(AsyncEvent.Kind.COMM_EST);
    }
    boolean fromPeer = !connected || packet.source == peerAddress;
    return fromPeer && state != QpState.RESET && state != QpState.INIT && state != QpState.ERR;
  }

  public void drained() {
    if (notifiesDrained) {
      raise(AsyncEvent.Kind.SQ_DRAINED);
    }
  }

  public void raise(AsyncEvent.Kind kind) {
    events.accept(new AsyncEvent(kind, qpn, nowPs()));
  }
}
