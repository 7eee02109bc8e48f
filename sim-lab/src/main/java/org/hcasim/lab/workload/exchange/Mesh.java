package org.hcasim.lab.workload.exchange;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.Heap;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.result.workload.Granted;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.workload.kind.Participants;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.WorkloadEnd;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.plan.PortChooser;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.MemorySpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/**
 * The threads and connections of an {@link Exchange}. The exchange asks for them and reserves room
 * on each end; {@link #start} then creates the queues.
 */
public final class Mesh {
  /** The two ends of a connection. */
  public record Ends(Duplex near, Duplex far) {}

  private record Crew(Host host, Reactor.Duty duty) {}

  public final Plan plan;
  public final WorkloadSpec spec;
  public final Cluster cluster;
  public final Meter meter;

  /**
   * The workload ends when all that was counted in here has finished. The mesh counts each request
   * in flight. After the set-up, only an action of something that is counted may count in more.
   */
  public final WorkloadEnd end;

  /** Where the payload lies. */
  MemorySpec memory;

  private final List<Reactor> threads = new ArrayList<>();
  private final List<Ends> connections = new ArrayList<>();
  private final Map<Crew, Integer> threadCounts = new HashMap<>();
  private final Map<Crew, Integer> endCounts = new HashMap<>();
  private final PortChooser ports;

  public Mesh(Plan plan, Cluster cluster, Meter meter, WorkloadEnd end) {
    this.plan = plan;
    this.spec = plan.spec();
    this.cluster = cluster;
    this.meter = meter;
    this.end = end;
    this.ports = new PortChooser(cluster.fabric(), "");
    this.memory = spec.memory();
  }

  /** Before {@link #start}: replaces the key {@code memory}. Counters stay in host memory. */
  public void placePayloadInGpus() {
    memory = new MemorySpec(MemoryKind.GPU, MemoryKind.GPU);
  }

  /** A thread on a core of its own, with its own context and CQ on each adapter that it uses. */
  public Reactor newThread(Host host, Reactor.Duty duty) {
    threads.add(new Reactor(host, duty, next(threadCounts, host, duty)));
    return threads.get(threads.size() - 1);
  }

  /** Connects two threads. Each host uses its ports in turn. */
  public Ends connect(Reactor near, Reactor far) {
    return connect(
        near, next(endCounts, near.host, near.duty), far, next(endCounts, far.host, far.duty));
  }

  /**
   * Connects two threads over the ports with these numbers in {@link Site#allOf}, or over the next
   * ones between which there is a route.
   */
  public Ends connect(Reactor near, int nearPort, Reactor far, int farPort) {
    Heap.checkRoom();
    Participants.checkFlows(connections.size() + 1L, Participants.MAX_FLOWS);
    PortChooser.Ports chosen = ports.choose(near.host, nearPort, far.host, farPort);
    Ends ends =
        new Ends(new Duplex(this, near, chosen.source()), new Duplex(this, far, chosen.target()));
    connections.add(ends);
    return ends;
  }

  /** A further QP of this end's thread, whose requests loop back to the same port. */
  public Duplex connectToItself(Duplex beside) {
    Ends ends =
        new Ends(
            new Duplex(this, beside.thread, beside.site),
            new Duplex(this, beside.thread, beside.site));
    connections.add(ends);
    return ends.near;
  }

  /** Creates and connects the queues, and starts the threads. */
  public void start() {
    MeshSetup setup = new MeshSetup(this);
    connections.forEach(setup::reserve);
    connections.forEach(setup::connect);
    setup.fitCqs();
    threads.forEach(setup::start);
  }

  public List<Ends> connections() {
    return Collections.unmodifiableList(connections);
  }

  /** Whether no thread has work or a timer, and no connection has anything under way. */
  public boolean isAtRest() {
    return threads.stream().allMatch(thread -> thread.workers.get(0).isDormant())
        && ends().allMatch(Duplex::isAtRest);
  }

  /** When any thread last took a turn. */
  public long lastTurnPs() {
    return threads.stream().mapToLong(thread -> thread.lastTurnPs).max().orElse(0);
  }

  /** The messages that its threads have polled from receives. */
  public long received() {
    return threads.stream().mapToLong(thread -> thread.received).sum();
  }

  /** The most threads with this duty that one host has. */
  public int mostThreads(Reactor.Duty duty) {
    return threads.stream()
        .filter(thread -> thread.duty == duty)
        .mapToInt(thread -> thread.number + 1)
        .max()
        .orElse(0);
  }

  /** What {@code verify_data} has checked; null without it. */
  public WorkloadExtras.@Nullable Verified verified() {
    return cluster.verifyData()
        ? new WorkloadExtras.Verified(
            ends().mapToLong(each -> each.parts.check().payloads()).sum(),
            ends().mapToLong(each -> each.parts.check().bytes()).sum())
        : null;
  }

  /** The first connection's near end stands for all; null if there is none. */
  public @Nullable Granted granted() {
    if (connections.isEmpty()) {
      return null;
    }
    Duplex first = connections.get(0).near;
    return Granted.of(
        first.parts.endpoint().qp,
        first.thread.cqs.get(0).queue.grantedEntries(),
        plan.reads("depth") ? spec.depth() : first.capacity());
  }

  /** Where a thread's payload lies. */
  MemoryKind memoryOf(Reactor thread) {
    return thread.duty == Reactor.Duty.SERVES ? memory.to() : memory.from();
  }

  /** A counter lies in host memory. */
  long inlineUpToBytes(Reactor thread, Outgoing request) {
    return plan.inlineUpToBytes(request.setsCounter ? MemoryKind.LOCAL : memoryOf(thread));
  }

  List<Reactor> threads() {
    return threads;
  }

  Stream<Duplex> ends() {
    return connections.stream().flatMap(ends -> Stream.of(ends.near, ends.far));
  }

  private static int next(Map<Crew, Integer> counts, Host host, Reactor.Duty duty) {
    return counts.merge(new Crew(host, duty), 1, Integer::sum) - 1;
  }
}
