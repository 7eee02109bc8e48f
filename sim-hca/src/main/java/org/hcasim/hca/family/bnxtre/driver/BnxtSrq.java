package org.hcasim.hca.family.bnxtre.driver;

import org.hcasim.hca.driver.BaseSharedReceiveQueue;
import org.hcasim.hca.family.bnxtre.layout.BnxtDoorbell;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;

/** A shared receive queue. */
public final class BnxtSrq extends BaseSharedReceiveQueue {
  private final DoorbellPages doorbells;
  private final int maxWr;
  private final int maxSge;
  private final BnxtReceiveRing ring;

  BnxtSrq(BnxtContext context, int srqn, int maxWr, int maxSge) {
    super(context.platform(), srqn);
    this.doorbells = context.doorbells();
    this.maxWr = maxWr;
    this.maxSge = maxSge;
    this.ring = new BnxtReceiveRing(context, true, srqn, maxWr, maxSge);
    context.commands().createSrq(srqn, ring.command());
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    int posted = ring.post(requests, count);
    if (posted < count) {
      refuse(Errno.ENOMEM);
    }
    return posted;
  }

  @Override
  protected void arm(int limit) {
    doorbells.ring(BnxtDoorbell.of(BnxtDoorbell.ARM_SRQ, number(), limit, 0));
  }

  @Override
  public int grantedMaxWr() {
    return maxWr;
  }

  @Override
  public int grantedMaxSge() {
    return maxSge;
  }

  @Override
  public long ringBytes() {
    return ring.queue().lengthBytes();
  }

  public BnxtReceiveRing ring() {
    return ring;
  }

  @Override
  protected void freeMemory() {
    ring.queue().free(platform.memory());
  }
}
