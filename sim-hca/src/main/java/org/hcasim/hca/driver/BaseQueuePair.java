package org.hcasim.hca.driver;

import java.util.List;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.host.cpu.SpinLock;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpMask;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendRequest;

/** The part of a QP that all drivers share: locking, and passing state changes to the firmware. */
public abstract class BaseQueuePair implements QueuePair {
  protected final Platform platform;
  private final int qpn;
  private final QpType type;
  private final SpinLock sendLock = new SpinLock();
  private final SpinLock receiveLock = new SpinLock();
  private final SendRequest[] loneSend = new SendRequest[1];
  private final ReceiveRequest[] loneReceive = new ReceiveRequest[1];
  private Errno refusal = Errno.EINVAL;
  private QpAttributes current = new QpAttributes();
  private List<Users> used = List.of();
  private boolean destroyed;

  protected BaseQueuePair(Platform platform, int qpn, QpType type) {
    this.platform = platform;
    this.qpn = qpn;
    this.type = type;
  }

  /**
   * Writes WQEs and rings the doorbell, with the queue's lock held. Returns how many requests were
   * accepted; see {@link #refuse}.
   */
  protected abstract int writeSends(SendRequest[] requests, int count);

  /**
   * Writes WQEs and tells the adapter, with the queue's lock held. Returns how many requests were
   * accepted.
   */
  protected abstract int writeReceives(ReceiveRequest[] requests, int count);

  /**
   * Called after the firmware has changed the QP's state. On RESET, the driver empties its rings
   * and removes the QP's entries from its CQs.
   */
  protected abstract void moved(QpState from, QpState to, QpAttributes attributes);

  /**
   * Removes the newest entry of this CQ. The adapter issued it for this QP before a reset, and it
   * reached memory afterwards.
   */
  protected abstract void discardLateCqe(int cqn);

  /** Frees its rings and doorbell records, once the adapter has forgotten it. */
  protected abstract void freeMemory();

  /** Records why a request is not accepted. */
  protected final void refuse(Errno errno) {
    refusal = errno;
  }

  @Override
  public final int number() {
    return qpn;
  }

  @Override
  public final QpType type() {
    return type;
  }

  @Override
  public final QpState state() {
    checkAlive();
    return platform.firmware().queryQp(qpn);
  }

  @Override
  public final void modify(QpState next, QpAttributes attributes) {
    move(new QpMove(state(), next, attributes));
  }

  @Override
  public final void modify(QpState next, QpAttributes attributes, int mask) {
    QpState from = state();
    QpState to = (mask & QpMask.STATE) != 0 ? next : from;
    QpMove asked = new QpMove(from, to, attributes, mask);
    QpMasks.check(type, asked);
    move(asked);
  }

  private void move(QpMove asked) {
    QpAttributes merged = QpMasks.merge(current, asked.attributes(), asked.mask());
    if (asked.has(QpMask.AV) && merged.route != null) {
      PortAddresses.check(merged.route);
      if (platform.firmware().layer() == Layer.ROCE) {
        merged.destinationLid = PortAddresses.resolve(merged.route);
      }
    }
    platform.firmware().modifyQp(qpn, new QpMove(asked.from(), asked.to(), merged, asked.mask()));
    current = asked.to() == QpState.RESET ? new QpAttributes() : merged;
    if (asked.to() == QpState.RESET) {
      platform.firmware().onLateCqe(qpn, this::discardLateCqe);
    }
    moved(asked.from(), asked.to(), merged);
  }

  @Override
  public final QpAttributes query() {
    checkAlive();
    return current.clone();
  }

  /** Makes the QP a user of these objects until it is destroyed. */
  public final void use(List<Users> objects) {
    used = objects;
    used.forEach(Users::add);
  }

  @Override
  public final int postSend(SendRequest[] requests, int count) {
    checkAlive();
    platform.cpu().lock(sendLock);
    int posted = writeSends(requests, count);
    platform.cpu().unlock(sendLock);
    platform.firmware().observePosted(qpn, posted, platform.cpu().lastMmioArrivalPs());
    return posted;
  }

  @Override
  public final boolean postSend(SendRequest request) {
    loneSend[0] = request;
    return postSend(loneSend, 1) == 1;
  }

  @Override
  public final int postReceive(ReceiveRequest[] requests, int count) {
    checkAlive();
    platform.cpu().lock(receiveLock);
    int posted = writeReceives(requests, count);
    platform.cpu().unlock(receiveLock);
    return posted;
  }

  @Override
  public final boolean postReceive(ReceiveRequest request) {
    loneReceive[0] = request;
    return postReceive(loneReceive, 1) == 1;
  }

  @Override
  public final Errno refusal() {
    return refusal;
  }

  @Override
  public void destroy() {
    modify(QpState.RESET, new QpAttributes());
    platform.firmware().destroyQp(qpn);
    freeMemory();
    used.forEach(Users::remove);
    destroyed = true;
  }

  private void checkAlive() {
    if (destroyed) {
      throw Refusals.invalid("QP " + qpn + " has been destroyed");
    }
  }
}
