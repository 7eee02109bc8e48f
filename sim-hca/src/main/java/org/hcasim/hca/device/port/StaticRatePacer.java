package org.hcasim.hca.device.port;

import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.fabric.link.Framing;
import org.hcasim.hca.device.format.StaticRate;
import org.hcasim.hca.device.wire.RdmaPacket;

/** Spaces one QP's packets so that, headers included, they keep to a static rate. */
final class StaticRatePacer {
  private final Scheduler scheduler;
  private final Framing framing;
  private double psPerByte;
  private long nextSendPs;

  StaticRatePacer(Scheduler scheduler, Framing framing) {
    this.scheduler = scheduler;
    this.framing = framing;
  }

  void setRate(int code) {
    psPerByte = Time.psPerByte(StaticRate.gbps(code) * 1e9);
  }

  long nextSendPs() {
    return nextSendPs;
  }

  void sent(RdmaPacket packet) {

    nextSendPs = scheduler.nowPs() + Time.round(framing.wireBytes(packet) * psPerByte);
  }
}
