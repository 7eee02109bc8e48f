package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendRequest;
import org.jspecify.annotations.Nullable;

/** A QP of the user or kernel driver. Neither checks the QP's state when it posts. */
public abstract class MthcaQp extends InfiniHostQp {
  final @Nullable MthcaSrq srq;
  private final MthcaCq sendCq;
  private final MthcaCq receiveCq;

  protected MthcaQp(MthcaContext adapter, QpInit init, QpSizing sizing) {
    super(adapter, init, sizing);
    sendCq = (MthcaCq) init.sendCq;
    receiveCq = (MthcaCq) init.receiveCq;
    srq = (MthcaSrq) init.srq;
  }

  protected abstract MthcaSendRing sends();

  protected abstract MthcaReceiveRing receives();

  /** Ends the construction, once the rings and the context are ready. */
  protected final void createOnAdapter(MthcaContext adapter, int portIndex) {
    adapter.commands().createQp(context.toBytes(), portIndex);
    sendCq.qps.put(number(), this);
    receiveCq.qps.put(number(), this);
  }

  @Override
  public int sendRoom() {
    return sends().room();
  }

  @Override
  protected int writeSends(SendRequest[] requests, int count) {
    return noteRefusal(sends(), sends().post(requests, count), count);
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    return noteRefusal(receives(), receives().post(requests, count), count);
  }

  @Override
  protected void entered(QpState from, QpState to) {
    if (to == QpState.RESET) {
      receiveCq.clean(number(), srq);
      if (sendCq != receiveCq) {
        sendCq.clean(number(), null);
      }
      sends().reset();
      receives().reset();
    }
  }

  @Override
  protected void discardLateCqe(int cqn) {
    (cqn == sendCq.number() ? sendCq : receiveCq).clean(number(), srq);
  }

  @Override
  public void destroy() {
    super.destroy();
    sendCq.qps.put(number(), null);
    receiveCq.qps.put(number(), null);
  }

  private int noteRefusal(WorkRing ring, int posted, int count) {
    if (posted < count) {
      refuse(ring.refusal);
    }
    return posted;
  }
}
