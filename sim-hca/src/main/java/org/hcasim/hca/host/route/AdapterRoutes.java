package org.hcasim.hca.host.route;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hcasim.hca.host.Placement;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.host.bus.DmaPath;
import org.hcasim.hca.host.bus.PcieSpec;
import org.jspecify.annotations.Nullable;

/**
 * One adapter's ways through its host. A DMA books its bus and every limit on its route when it is
 * issued. Data flows through them all at once, so it ends when the slowest of them has carried it.
 */
public final class AdapterRoutes implements DmaPath {
  final int index;
  final PcieSpec pcie;
  final @Nullable Ceiling rootReads;
  final @Nullable Ceiling rootWrites;
  final @Nullable Ceiling strictWrites;
  private final Interconnect host;
  private final Bus bus;
  private final @Nullable Bus upstream;

  /**
   * For each {@link Placement#range}, the route of reads and then that of writes, made on first
   * use.
   */
  private @Nullable DmaRoute[] routes = new DmaRoute[0];

  /** The ceilings that this adapter's DMA has passed. */
  private final List<Ceiling> passed = new ArrayList<>();

  // The timing of the transfer that is being booked.
  private long donePs;
  private long idlePs;

  private boolean readThroughCpu;
  private boolean wroteThroughCpu;
  private long furthestPs;

  AdapterRoutes(Interconnect host, int index, PcieSpec pcie, @Nullable Bus upstream) {
    this.host = host;
    this.index = index;
    this.pcie = pcie;
    this.upstream = upstream;
    bus = new Bus(host.scheduler, pcie, upstream);
    rootReads = Ceiling.ofNullable(HostLimit.ROOT_READS, pcie.rootBitsPerSecond());
    rootWrites = Ceiling.ofNullable(HostLimit.ROOT_WRITES, pcie.rootBitsPerSecond());
    strictWrites =
        pcie.relaxedOrdering()
            ? null
            : new Ceiling(
                HostLimit.STRICT_WRITES,
                requireNonNullElse(
                    pcie.strictWriteBitsPerSecond(), PcieSpec.USUAL_STRICT_WRITE_BITS_PER_SECOND));
  }

  public Bus bus() {
    return bus;
  }

  @Override
  public void read(long address, int bytes, Timing timing) {
    DmaRoute route = route(address, /* write= */ false);
    long nowPs = host.scheduler.nowPs();
    donePs = bus.readPayload(bytes, route.furtherPs());
    idlePs = bus.idleReadPs(bytes) + route.furtherPs();
    if (upstream != null && route.crossesCpu()) {
      include(
          upstream.readPayload(bytes, route.furtherPs()),
          upstream.idleReadPs(bytes) + route.furtherPs());
    }
    pass(route.reads(), nowPs, bytes, pcie.latencyPs() + route.furtherPs());
    translate(route, nowPs, address, bytes);
    timing.transfer(donePs, idlePs);
  }

  @Override
  public long write(long address, int bytes, Timing timing) {
    DmaRoute route = route(address, /* write= */ true);
    long nowPs = host.scheduler.nowPs();
    donePs = bus.writePayload(bytes);
    idlePs = bus.writeDurationPs(bytes);
    if (upstream != null && route.crossesCpu()) {
      include(upstream.writePayload(bytes), upstream.writeDurationPs(bytes));
    }
    pass(route.writes(), nowPs, bytes, 0);
    translate(route, nowPs, address, bytes);
    timing.transfer(donePs, idlePs);
    return route.furtherPs() / 2;
  }

  @Override
  public long furtherRoundTripPs(long address) {
    DmaRoute route = route(address, /* write= */ true);
    long nowPs = host.scheduler.nowPs();
    donePs = nowPs;
    idlePs = 0;
    translate(route, nowPs, address, Long.BYTES);
    return route.furtherPs() + donePs - nowPs;
  }

  /** How long after it has left the adapter a write to this address is visible. */
  public long writeCrossingPs(long address) {
    return bus.oneWayPs()
        + host.route(this, new Placement(Placement.rangeOf(address))).furtherPs() / 2;
  }

  /**
   * For how long a limit has been busy, with any adapter's DMA. It is 0 for one that this adapter
   * has not met.
   */
  public long busyPs(HostLimit limit) {
    long nowPs = host.scheduler.nowPs();
    // Descriptors and completions alone can fill an upstream link, but wait for no other's payload.
    boolean isOnlyAdapter = host.layout.adapters() == 1;
    return switch (limit) {
      case UPSTREAM_TO_HOST ->
          upstream == null || !(wroteThroughCpu || isOnlyAdapter)
              ? 0
              : upstream.use().toHostBusyPs();
      case UPSTREAM_TO_ADAPTER ->
          upstream == null || !(readThroughCpu || isOnlyAdapter)
              ? 0
              : upstream.use().toAdapterBusyPs();
      case IOMMU ->
          host.iommu == null || !(readThroughCpu || wroteThroughCpu)
              ? 0
              : host.iommu.walkers.busyPs(nowPs);
      default ->
          passed.stream()
              .filter(ceiling -> ceiling.limit == limit)
              .mapToLong(ceiling -> ceiling.busyPs(nowPs))
              .max()
              .orElse(0);
    };
  }

  /** How much of {@link #busyPs} was booked while the link between sockets was narrow. */
  public long narrowPs(HostLimit limit) {
    return passed.stream()
        .filter(ceiling -> ceiling.limit == limit)
        .mapToLong(Ceiling::narrowPs)
        .max()
        .orElse(0);
  }

  /** How much longer than that to local memory the longest round trip of its DMA so far is. */
  public long furthestPs() {
    return furthestPs;
  }

  boolean hasOwnLimits() {
    return upstream != null || rootReads != null || strictWrites != null;
  }

  void switchOn() {
    bus.routeThrough(this);
  }

  private DmaRoute route(long address, boolean write) {
    int range = Placement.rangeOf(address);
    int at = 2 * range + (write ? 1 : 0);
    if (at >= routes.length) {
      routes = Arrays.copyOf(routes, at + 1);
    }
    DmaRoute route = routes[at];
    if (route == null) {
      route = host.route(this, new Placement(range));
      routes[at] = route;
      passed.addAll(write ? route.writes() : route.reads());
      readThroughCpu |= route.crossesCpu() && !write;
      wroteThroughCpu |= route.crossesCpu() && write;
      furthestPs = Math.max(furthestPs, route.furtherPs());
    }
    return route;
  }

  private void pass(List<Ceiling> ceilings, long nowPs, int bytes, long latencyPs) {
    for (int i = 0; i < ceilings.size(); i++) {
      Ceiling ceiling = ceilings.get(i);
      long durationPs = ceiling.carryPs(nowPs, bytes);
      include(ceiling.reserve(nowPs, durationPs) + latencyPs, durationPs + latencyPs);
    }
  }

  /** Adds a stall of the CPU's side, and the IOMMU's walks, to the timing. */
  private void translate(DmaRoute route, long nowPs, long address, int bytes) {
    if (!route.crossesCpu()) {
      return;
    }
    if (host.jitter != null) {
      include(host.jitter.resumePs(nowPs) + idlePs, 0);
    }
    Iommu iommu = host.iommu;
    long translatedPs =
        iommu == null ? nowPs : iommu.translate(nowPs, address, bytes, route.pageShift());
    if (iommu != null && translatedPs > nowPs) {
      donePs = Math.max(donePs + iommu.missPs(), translatedPs + idlePs);
      idlePs += iommu.missPs();
    }
  }

  private void include(long partDonePs, long partIdlePs) {
    donePs = Math.max(donePs, partDonePs);
    idlePs = Math.max(idlePs, partIdlePs);
  }
}
