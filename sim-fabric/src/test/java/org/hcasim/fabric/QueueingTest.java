package org.hcasim.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.node.PortListener;
import org.hcasim.fabric.partition.Partitioning;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueingTest {
  private Scheduler scheduler;
  private final List<Port> ports = cable();
  private final List<Integer> firstPayloads = new ArrayList<>();
  private long waitedPs;

  @ParameterizedTest
  @ValueSource(doubles = {0.3, 0.6, 0.8})
  void poissonArrivalsWaitAsInMd1(double load) {
    int packets = 300_000;
    double servicePs = 4178 * 80;
    SplittableRandom random = new SplittableRandom(1);
    long arrivalPs = 0;
    for (int i = 0; i < packets; i++) {
      arrivalPs += Time.round(-Math.log(1 - random.nextDouble()) * servicePs / load);
      scheduler.schedule(unused -> ports.get(0).send(probe(4096)), 0, arrivalPs);
      scheduler.runUntil(arrivalPs);
    }
    scheduler.run();
    assertThat((double) waitedPs / packets)
        .isCloseTo(load * servicePs / (2 * (1 - load)), withinPercentage(5));
  }

  @Test
  void packetsSentAheadPassTheQueueAndKeepTheirOwnOrder() {
    Port port = ports.get(0);
    port.send(probe(1));
    port.send(probe(2));
    port.sendAhead(probe(3));
    port.send(probe(4));
    port.sendAhead(probe(5));
    scheduler.run();
    assertThat(firstPayloads).containsExactly(1, 3, 5, 2, 4);
  }

  private Probe probe(int payloadBytes) {
    Probe probe = new Probe(1, payloadBytes);
    probe.sentPs = scheduler.nowPs();
    return probe;
  }

  private List<Port> cable() {
    List<String> names = Rig.names(2, 1);
    FabricConfig config = Rig.resolve("{'topology': 'direct'}", 2);
    List<Port> ends = new Fabric(config, names, Partitioning.ONE, new RandomStreams(1)).ports();
    scheduler = ends.get(0).scheduler();
    ends.forEach(port -> port.attach(new Recorder(port), 1 << 20));
    return ends;
  }

  private final class Recorder implements PortListener {
    private final Port port;

    Recorder(Port port) {
      this.port = port;
    }

    @Override
    public void departing(Packet packet, long lastBitPs) {
      waitedPs += scheduler.nowPs() - ((Probe) packet).sentPs;
    }

    @Override
    public void receive(Packet packet) {
      if (firstPayloads.size() < 10) {
        firstPayloads.add(packet.payloadBytes);
      }
      port.release(packet);
    }
  }
}
