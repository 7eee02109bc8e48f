package org.hcasim.hca.device;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.fabric.congestion.RateLimiter;
import org.hcasim.fabric.link.Framing;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.node.PortListener;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.wire.RdmaPacket;

/** Two ports 1 us apart that log every packet, and lose those that a test picks. */
final class ScriptedCable {
  record Seen(
      int source,
      RdmaPacket.Type type,
      int bthOpcode,
      int aeth,
      int psn,
      int payloadBytes,
      int extensionBytes,
      long timePs) {}

  final List<Seen> log = new ArrayList<>();
  final End[] ends = {new End(0), new End(1)};
  Predicate<Seen> loses = seen -> false;
  Consumer<RdmaPacket> onSend = packet -> {};
  final Scheduler scheduler;
  private final Layer layer;

  ScriptedCable(Scheduler scheduler, Layer layer) {
    this.layer = layer;
    this.scheduler = scheduler;
  }

  /** Loses the first packet of this type and PSN, and no other. */
  void loseOnce(RdmaPacket.Type type, int psn) {
    loses =
        seen ->
            seen.type() == type
                && seen.psn() == psn
                && psns(type).stream().filter(other -> other == psn).count() == 1;
  }

  List<Seen> seen(RdmaPacket.Type type) {
    return log.stream().filter(seen -> seen.type() == type).toList();
  }

  List<Integer> psns(RdmaPacket.Type type) {
    return seen(type).stream().map(Seen::psn).toList();
  }

  final class End implements Port {
    private final int address;
    private PortListener endpoint;

    End(int address) {
      this.address = address;
    }

    @Override
    public void send(Packet packet) {
      RdmaPacket sent = (RdmaPacket) packet;
      Seen seen =
          new Seen(
              address,
              sent.type(),
              sent.bthOpcode(),
              sent.aeth,
              sent.psn,
              sent.payloadBytes,
              sent.extensionBytes,
              scheduler.nowPs());
      log.add(seen);
      onSend.accept(sent);
      endpoint.departing(packet, scheduler.nowPs());
      if (loses.test(seen)) {
        packet.dropped(scheduler);
      } else {
        scheduler.schedule(
            unused -> ends[1 - address].endpoint.receive(packet), 0, scheduler.nowPs() + Time.US);
      }
    }

    @Override
    public void sendAhead(Packet packet) {
      send(packet);
    }

    @Override
    public void attach(PortListener adapter, int receiveBufferBytes) {
      endpoint = adapter;
    }

    @Override
    public int address() {
      return address;
    }

    @Override
    public Scheduler scheduler() {
      return scheduler;
    }

    @Override
    public Layer layer() {
      return layer;
    }

    @Override
    public Framing framing() {
      return Framing.of(layer, 0);
    }

    @Override
    public int mtuBytes() {
      return 1024;
    }

    @Override
    public double bitsPerSecond() {
      return 1e11;
    }

    @Override
    public int lanes() {
      return 1;
    }

    @Override
    public int laneOf(int serviceLevel) {
      return 0;
    }

    @Override
    public void release(Packet packet) {}

    @Override
    public RateLimiter newRateLimiter() {
      return null;
    }

    @Override
    public long cnpIntervalPs() {
      return 0;
    }
  }
}
