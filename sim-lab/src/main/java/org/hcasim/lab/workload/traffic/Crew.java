package org.hcasim.lab.workload.traffic;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.meter.Worker;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.ArrivalSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec.QpOrder;
import org.hcasim.lab.workload.trace.TraceFile;
import org.hcasim.lab.workload.traffic.Layout.Place;
import org.jspecify.annotations.Nullable;

/** A workload's sending and receiving threads. */
final class Crew {
  private record Seat(Host host, int number) {}

  final @Nullable Replay replay;

  private final Toolkit kit;
  private final Plan plan;
  private final Cluster cluster;
  private final Layout layout;
  private final double messagesPerSecond;
  private final Map<Seat, Station> stations = new LinkedHashMap<>();
  private final Map<Seat, Receiver> receivers = new LinkedHashMap<>();

  Crew(Toolkit kit, Cluster cluster, Layout layout) {
    this.kit = kit;
    this.plan = kit.plan;
    this.cluster = cluster;
    this.layout = layout;
    TraceFile trace = plan.traffic().trace();
    this.replay = trace == null ? null : new Replay(cluster.scheduler(), trace, kit.spec.startPs());
    this.messagesPerSecond = offeredRate();
  }

  Station station(Place place) {
    Host host = place.pair().from();
    return stations.computeIfAbsent(
        new Seat(host, place.station()),
        seat ->
            new Station(
                kit,
                Layout.dealt(kit.spec.threads(), layout.stationsOf(host), seat.number),
                station -> replay != null ? replay.newDemand() : generated(station, seat)));
  }

  Receiver receiver(Place place) {
    Host host = place.pair().to();
    return receivers.computeIfAbsent(
        new Seat(host, place.receiver()), seat -> new Receiver(kit, host.processor()));
  }

  void start() {
    receivers.values().forEach(Receiver::start);
    stations.forEach(
        (seat, station) -> {
          for (int i = 0; i < station.threads; i++) {
            station.workers.add(
                new Worker(seat.host.processor(), new Sender(station), kit.spec.startPs()));
          }
        });
  }

  Collection<Receiver> receivers() {
    return receivers.values();
  }

  List<Station> stations() {
    return new ArrayList<>(stations.values());
  }

  /** The most receiving threads that one host has. */
  int receiverThreads() {
    return receivers.keySet().stream().mapToInt(seat -> seat.number + 1).max().orElse(0);
  }

  private Demand generated(Station station, Seat seat) {
    String name = " of " + plan.name() + " at " + seat.host.name() + " thread " + seat.number;
    int count = layout.stationsOf(seat.host);
    int flows = Layout.dealt(layout.flowsOf(seat.host), count, seat.number);
    ArrivalSpec arrival = kit.spec.arrival();
    Arrivals arrivals =
        arrival == null
            ? null
            : new Arrivals(
                arrival,
                messagesPerSecond * flows / layout.flowsOf(seat.host),
                kit.spec.startPs(),
                arrival.burst() > 1 ? 0 : (double) seat.number / count,
                stream("arrivals" + name));
    MessageMix mix = new MessageMix(plan.op(), plan.size(), stream("messages" + name));
    return new GeneratedDemand(
        station,
        flows,
        mix,
        arrivals,
        plan.qpOrder() == QpOrder.RANDOM ? stream("order" + name) : null);
  }

  private double offeredRate() {
    ArrivalSpec arrival = kit.spec.arrival();
    if (arrival == null || arrival.bitsPerSecond() == null) {
      return arrival == null ? 0 : (double) Objects.requireNonNull(arrival.messagesPerSecond());
    }
    double meanBytes = new MessageMix(plan.op(), plan.size(), stream("mean size")).meanBytes();
    long ofRpc = plan.isRpc() ? kit.spec.rpc().responseBytes() + kit.spec.rpc().movedBytes() : 0;
    return arrival.bitsPerSecond() / (Byte.SIZE * Math.max(1, meanBytes + ofRpc));
  }

  private UniformRandomProvider stream(String name) {
    return cluster.random().stream(name);
  }
}
