package org.hcasim.hca.family.bnxtre.driver;

import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.driver.BaseQueuePair;
import org.hcasim.hca.family.bnxtre.layout.BnxtCommands;
import org.hcasim.hca.family.bnxtre.layout.BnxtWqe;
import org.hcasim.hca.family.bnxtre.layout.SendRingLayout;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendRequest;

/** A queue pair. Once a CQE has shown that it failed, the driver itself flushes its requests. */
public final class BnxtQp extends BaseQueuePair {
  final long handle;
  final BnxtCq sendCq;
  final BnxtCq receiveCq;
  boolean flushesSends;
  boolean flushesReceives;

  private final QpHandles handles;
  private final QpCaps granted;
  private final int portIndex;
  private final BnxtSendQueue sends;
  private final BnxtReceiveRing receives;
  private final boolean onSrq;

  BnxtQp(BnxtContext context, int qpn, QpHandles handles, QpInit init, SendRingLayout ring) {
    super(context.platform(), qpn, init.type);
    QpCaps asked = init.caps;
    boolean wholeWqeInline = !ring.variable() && asked.maxInlineData() > 0;
    this.handles = handles;
    this.handle = handles.next();
    this.sendCq = (BnxtCq) init.sendCq;
    this.receiveCq = (BnxtCq) init.receiveCq;
    this.granted =
        new QpCaps(
            asked.maxSendWr(),
            asked.maxRecvWr(),
            asked.maxSendSge(),
            asked.maxRecvSge(),
            wholeWqeInline ? BnxtWqe.STATIC_SGES * BnxtWqe.SLOT_BYTES : asked.maxInlineData());
    this.portIndex = init.portIndex;
    this.sends = new BnxtSendQueue(context, qpn, init, granted, ring);
    this.onSrq = init.srq != null;
    this.receives =
        init.srq instanceof BnxtSrq srq
            ? srq.ring()
            : new BnxtReceiveRing(context, false, qpn, asked.maxRecvWr(), asked.maxRecvSge());
    context
        .commands()
        .createQp(
            new BnxtCommands.CreateQp(
                qpn,
                init.type,
                portIndex,
                handle,
                sendCq.number(),
                receiveCq.number(),
                sends.queue().forQp(ring.entries(), ring.stride()),
                ring,
                onSrq ? null : receives.command(),
                init.srq == null ? Completion.NO_SRQ : init.srq.number()));
  }

  @Override
  public int sendRoom() {
    return sends.room();
  }

  @Override
  protected int writeSends(SendRequest[] requests, int count) {
    int posted = 0;
    for (; posted < count; posted++) {
      Errno refusal = sends.post(requests[posted]);
      if (refusal != null) {
        refuse(refusal);
        break;
      }
    }
    sends.announce();
    if (flushesSends) {
      sendCq.flush(this);
    }
    return posted;
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    int posted = onSrq ? 0 : receives.post(requests, count);
    if (posted < count) {
      refuse(onSrq ? Errno.EINVAL : Errno.ENOMEM);
    }
    if (flushesReceives) {
      receiveCq.flush(this);
    }
    return posted;
  }

  void startFlushingSends() {
    flushesSends = true;
    sendCq.flush(this);
  }

  /** The receives of an SRQ belong to no QP, and are not flushed. */
  void startFlushingReceives() {
    flushesReceives = !onSrq;
    receiveCq.flush(this);
  }

  @Override
  protected void moved(QpState from, QpState to, QpAttributes attributes) {
    if (to == QpState.RESET) {
      sendCq.forget(this);
      receiveCq.forget(this);
      flushesSends = false;
      flushesReceives = false;
      sends.reset();
      if (!onSrq) {
        receives.reset();
      }
    } else if (to == QpState.RTR) {
      int mtu = attributes.pathMtuBytes;
      sends.table().setMtu(mtu != 0 ? mtu : platform.firmware().mtuBytes(portIndex));
    } else if (from == QpState.RTR && to == QpState.RTS) {
      sends.table().setPsn(attributes.sendPsn);
    } else if (from == QpState.SQE && to == QpState.RTS) {
      flushesSends = false;
    }
  }

  @Override
  protected void discardLateCqe(int cqn) {
    (cqn == sendCq.number() ? sendCq : receiveCq).voidCqes(this);
  }

  @Override
  public void destroy() {
    super.destroy();
    sends.destroy();
    handles.remove(this);
  }

  @Override
  public QpCaps granted() {
    return granted;
  }

  @Override
  public long ringBytes() {
    return sends.queue().lengthBytes() + (onSrq ? 0 : receives.queue().lengthBytes());
  }

  public BnxtSendQueue sends() {
    return sends;
  }

  /** Its own receive ring, or that of its SRQ. */
  public BnxtReceiveRing receives() {
    return receives;
  }

  public boolean isOnSrq() {
    return onSrq;
  }

  @Override
  protected void freeMemory() {
    sends.queue().free(platform.memory());
    if (!onSrq) {
      receives.queue().free(platform.memory());
    }
  }
}
