package org.hcasim.hca.device.port;

import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.fabric.link.Framing;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.StaticRate;
import org.hcasim.hca.device.wire.RdmaPacket;

/** Spaces one QP's packets so that, headers included, they keep to a static rate. */
final class StaticRatePacer {
  private final Scheduler scheduler;
  private final int framingBytes;
  private double psPerByte;
  private long nextSendPs;

  StaticRatePacer(Scheduler scheduler, Layer layer) {
    this.scheduler = scheduler;
    Framing framing = Framing.of(layer, 0);
    this.framingBytes = framing.fixedBytes() + framing.gapBytes();
  }

  void setRate(int code) {
    psPerByte = Time.psPerByte(StaticRate.gbps(code) * 1e9);
  }

  long nextSendPs() {
    return nextSendPs;
  }

  void sent(RdmaPacket packet) {
    int wireBytes = framingBytes + packet.extensionBytes + packet.payloadBytes;
    nextSendPs = scheduler.nowPs() + Time.round(wireBytes * psPerByte);
  }
}
