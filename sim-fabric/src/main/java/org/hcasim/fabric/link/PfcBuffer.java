package org.hcasim.fabric.link;

import java.util.function.LongConsumer;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Signal;
import org.hcasim.core.Time;

/**
 * An ingress buffer under priority flow control. A pause lasts until it is lifted, as when a switch
 * keeps renewing it, and the sender finishes a frame that it has started.
 */
final class PfcBuffer extends IngressBuffer {
  private static final long PAUSE = 1;
  private static final long RESUME = 0;

  private final long xoffBytes;
  private final long xonBytes;
  private final Scheduler scheduler;
  private final Ingress ingress;
  private final Signal sender;
  private final long framePs;
  private boolean pauseSent;
  private long pauses;

  PfcBuffer(Link link, int lane, long capacityBytes, long xoffBytes, long xonBytes) {
    super(lane, capacityBytes);
    this.xoffBytes = xoffBytes;
    this.xonBytes = xonBytes;
    scheduler = link.to().scheduler;
    ingress = link.ingress();
    LongConsumer arrive = frame -> link.pauseFrameArrives(lane, frame == PAUSE);
    sender =
        (timePs, frame) ->
            link.from().scheduler.schedule(arrive, frame, timePs, link.flowControlRank(lane));
    double psPerByte = Time.psPerByte(link.cable().bitsPerSecond());
    framePs = Time.round(PfcFlowControl.PAUSE_WIRE_BYTES * psPerByte);
  }

  @Override
  public boolean admit(Packet packet, long nowPs) {
    boolean admitted = super.admit(packet, nowPs);
    if (heldBytes() > xoffBytes && !pauseSent) {
      pauses++;
      send(PAUSE, nowPs);
    }
    return admitted;
  }

  @Override
  public void release(Packet packet, long nowPs) {
    super.release(packet, nowPs);
    if (pauseSent && heldBytes() <= xonBytes) {
      send(RESUME, nowPs);
    }
  }

  @Override
  long pauses() {
    return pauses;
  }

  @Override
  boolean keepsSenderPaused(long stuckBytes) {
    return pauseSent && stuckBytes > xonBytes;
  }

  private void send(long frame, long nowPs) {
    pauseSent = frame == PAUSE;
    if (ingress.pauseTap != null) {
      ingress.pauseTap.pauseFrameSent(lane, pauseSent, nowPs);
    }
    ingress.signalSender(scheduler, sender, nowPs + framePs, frame);
  }
}
