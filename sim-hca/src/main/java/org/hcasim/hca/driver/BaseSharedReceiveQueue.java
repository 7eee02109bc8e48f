package org.hcasim.hca.driver;

import java.util.List;
import org.hcasim.hca.host.cpu.SpinLock;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SharedReceiveQueue;

/** The part of an SRQ that all drivers share: locking, and checking the limit. */
public abstract class BaseSharedReceiveQueue implements SharedReceiveQueue, ContextObject {
  protected final Platform platform;
  private final int srqn;
  private final SpinLock lock = new SpinLock();
  private final ReceiveRequest[] lone = new ReceiveRequest[1];
  private final Users users;
  private List<Users> used = List.of();
  private Errno refusal = Errno.EINVAL;

  protected BaseSharedReceiveQueue(Platform platform, int srqn) {
    this.platform = platform;
    this.srqn = srqn;
    this.users = new Users("SRQ", srqn);
  }

  /**
   * Writes WQEs and tells the adapter, with the queue's lock held. Returns how many requests were
   * accepted.
   */
  protected abstract int writeReceives(ReceiveRequest[] requests, int count);

  /** Frees its rings and doorbell records, once the adapter has forgotten it. */
  protected abstract void freeMemory();

  /** Records why a request is not accepted. */
  protected final void refuse(Errno errno) {
    refusal = errno;
  }

  @Override
  public final int number() {
    return srqn;
  }

  @Override
  public final int postReceive(ReceiveRequest[] requests, int count) {
    users.checkAlive();
    platform.cpu().lock(lock);
    int posted = writeReceives(requests, count);
    platform.cpu().unlock(lock);
    return posted;
  }

  @Override
  public final boolean postReceive(ReceiveRequest request) {
    lone[0] = request;
    return postReceive(lone, 1) == 1;
  }

  @Override
  public final Errno refusal() {
    return refusal;
  }

  @Override
  public final void armLimit(int limit) {
    users.checkAlive();
    Refusals.checkRange("srq_limit", limit, 0, grantedMaxWr(), "this SRQ");
    arm(limit);
  }

  /** Passes the limit, which has been checked, to the adapter. */
  protected void arm(int limit) {
    platform.firmware().armSrq(srqn, limit);
  }

  @Override
  public final Platform platform() {
    return platform;
  }

  @Override
  public final int limit() {
    return platform.firmware().querySrqLimit(srqn);
  }

  @Override
  public final Users users() {
    return users;
  }

  /** Makes the SRQ a user of these objects until it is destroyed. */
  public final void use(List<Users> objects) {
    used = objects;
    used.forEach(Users::add);
  }

  @Override
  public final void destroy() {
    users.destroy();
    platform.firmware().destroySrq(srqn);
    freeMemory();
    used.forEach(Users::remove);
  }
}
