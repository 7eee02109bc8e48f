package org.hcasim.fabric;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.Engine;
import org.hcasim.core.Finding;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Server;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.config.AdapterDefaults;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.congestion.RateLimiter;
import org.hcasim.fabric.link.LaneLeaks;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.node.PortListener;
import org.hcasim.fabric.partition.Partitioning;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.spec.LinkFault;

/** A fabric whose hosts are ideal: no bus, no pipeline and no retries. JSON takes single quotes. */
final class Rig {
  private static final AdapterDefaults DEFAULTS =
      new AdapterDefaults(Layer.ROCE, 100_000_000_000L, 4096);

  final Engine engine;

  /** That of the first partition. */
  final Scheduler scheduler;

  final FabricConfig config;
  final Fabric fabric;
  final List<Host> hosts = new ArrayList<>();
  private final ArrayDeque<Frame> spare = new ArrayDeque<>();
  private int framesMade;

  Rig(int hostCount, String json) {
    this(names(hostCount, 1), json, 1);
  }

  Rig(List<String> ports, String json, long seed) {
    this(ports, json, seed, Partitioning.ONE);
  }

  Rig(List<String> ports, String json, long seed, Partitioning partitioning) {
    config = resolve(json, ports.size());
    fabric = new Fabric(config, ports, partitioning, new RandomStreams(seed));
    engine = fabric.engine();
    scheduler = engine.partition(0);
    fabric.ports().forEach(port -> hosts.add(new Host(port)));
  }

  static FabricConfig resolve(String json, int portCount) {
    FabricSpec spec = Params.bind(FabricSpec.class, json);
    return FabricConfig.resolve(spec, DEFAULTS, portCount);
  }

  static List<String> names(int hostCount, int portsEach) {
    return IntStream.range(0, hostCount * portsEach)
        .mapToObj(i -> "node[" + i / portsEach + "]")
        .toList();
  }

  void runUntil(long timePs) {
    engine.runUntil(timePs, Engine.Threads.ONE);
  }

  Rig fault(String json) {
    fabric.addFault(Params.bind(LinkFault.class, json));
    return this;
  }

  /** A flow of full packets that starts at time 0; its fields may be set until then. */
  Flow flow(int source, int destination, long packets) {
    Flow flow = new Flow(hosts.get(source), destination, packets);
    flow.pacer.startAt(0);
    return flow;
  }

  List<String> findings(Finding.Kind kind) {
    return fabric.findings().stream()
        .filter(finding -> finding.kind() == kind)
        .map(Finding::text)
        .toList();
  }

  /** What is still in flight, queued, held, paused or owed: nothing, once a run has drained. */
  List<String> leaks() {
    List<String> leaks = new ArrayList<>(fabric.links().stream().flatMap(LaneLeaks::of).toList());
    if (spare.size() != framesMade) {
      leaks.add(framesMade - spare.size() + " packets are in flight");
    }
    return leaks;
  }

  private synchronized Frame takeFrame() {
    framesMade += spare.isEmpty() ? 1 : 0;
    return spare.isEmpty() ? new Frame() : spare.pop();
  }

  private synchronized void giveBack(Frame frame, boolean dropped) {
    frame.flow.dropped += dropped && frame.kind == Packet.Kind.DATA ? 1 : 0;
    spare.push(frame);
  }

  final class Flow {
    int payloadBytes = config.mtuBytes();
    int serviceLevel;
    int label;

    /** Packets that may be unacknowledged; 0 asks for no ACKs. */
    int window;

    long unsent;
    long delivered;
    long dropped;
    long lastDeliveryPs;
    boolean reordered;
    long slowestCnpPs;

    private final Host host;
    private final int destination;
    private final RateLimiter limiter;
    private final Timer pacer;
    private boolean queued;
    private int unacknowledged;
    private long nextNumber;
    private long highestNumber = -1;
    private long nextCnpPs;

    private Flow(Host host, int destination, long packets) {
      this.host = host;
      this.destination = destination;
      unsent = packets;
      pacer = new Timer(host.port.scheduler(), this::pump);
      limiter = host.port.newRateLimiter();
    }

    double gbps() {
      return 8.0 * delivered * payloadBytes / Time.toNs(lastDeliveryPs);
    }

    private void pump() {
      if (queued || unsent == 0 || (window > 0 && unacknowledged == window)) {
        return;
      }
      if (limiter != null && limiter.nextSendPs() > host.port.scheduler().nowPs()) {
        pacer.startAt(limiter.nextSendPs());
        return;
      }
      queued = true;
      unsent--;
      unacknowledged++;
      Frame frame = frame(Packet.Kind.DATA, host.port.address(), destination);
      frame.payloadBytes = payloadBytes;
      frame.number = nextNumber++;
      if (limiter != null) {
        limiter.sent(frame);
      }
      host.port.send(frame);
    }

    private void deliver(Frame data, Port port) {
      delivered++;
      lastDeliveryPs = port.scheduler().nowPs();
      reordered |= data.number < highestNumber;
      highestNumber = data.number;
      if (window > 0) {
        port.sendAhead(frame(Packet.Kind.ACK, destination, data.source));
      }
      if (data.congestionMarked && lastDeliveryPs >= nextCnpPs) {
        nextCnpPs = lastDeliveryPs + port.cnpIntervalPs();
        port.sendAhead(frame(Packet.Kind.CNP, destination, data.source));
      }
    }

    private Frame frame(Packet.Kind kind, int from, int to) {
      Frame frame = takeFrame();
      frame.flow = this;
      frame.kind = kind;
      frame.madePs = hosts.get(from).port.scheduler().nowPs();
      frame.source = from;
      frame.destination = to;
      frame.flowLabel = label;
      frame.serviceLevel = serviceLevel;
      frame.extensionBytes = kind == Packet.Kind.DATA ? 0 : 4;
      frame.payloadBytes = 0;
      frame.congestionMarked = false;
      return frame;
    }
  }

  static final class Host implements PortListener {
    final Port port;

    /** How fast received packets leave the buffer; 0 is at once. */
    double drainBitsPerSecond;

    private final Server drain = new Server();

    private Host(Port port) {
      this.port = port;
      port.attach(this, 128 << 10);
    }

    @Override
    public void departing(Packet packet, long lastBitPs) {
      if (packet.kind == Packet.Kind.DATA) {
        Flow flow = ((Frame) packet).flow;
        flow.queued = false;
        flow.pump();
      }
    }

    @Override
    public void receive(Packet packet) {
      Frame frame = (Frame) packet;
      switch (frame.kind) {
        case DATA -> frame.flow.deliver(frame, port);
        case ACK -> {
          frame.flow.unacknowledged--;
          frame.flow.pump();
        }
        case CNP -> {
          long tookPs = port.scheduler().nowPs() - frame.madePs;
          frame.flow.slowestCnpPs = Math.max(frame.flow.slowestCnpPs, tookPs);
          frame.flow.limiter.cnpReceived();
        }
      }
      if (drainBitsPerSecond == 0) {
        frame.dueAtEndpoint();
      } else {
        long durationPs = Time.round(frame.payloadBytes * Time.psPerByte(drainBitsPerSecond));
        port.scheduler().schedule(frame, drain.reserve(port.scheduler().nowPs(), durationPs));
      }
    }
  }

  private final class Frame extends Packet {
    Flow flow;
    long number;
    long madePs;

    @Override
    protected void dueAtEndpoint() {
      hosts.get(destination).port.release(this);
      giveBack(this, false);
    }

    @Override
    public void dropped(Scheduler where) {
      giveBack(this, true);
    }
  }
}
