package org.hcasim.hca.host.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.Jitter;
import org.hcasim.hca.host.Placement;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.host.bus.PcieSpec;
import org.jspecify.annotations.Nullable;

/** The parts of a host that its adapters share, and the routes through them. */
public final class Interconnect {
  /** GPU memory is mapped for DMA in pages of 64 KiB. */
  private static final int GPU_PAGE_SHIFT = 16;

  private record GpuOnPath(int gpu, GpuPath path) {}

  private record GpuCeilings(
      @Nullable Ceiling reads, @Nullable Ceiling writes, @Nullable Ceiling twoWay) {}

  final Scheduler scheduler;
  final @Nullable Iommu iommu;
  final @Nullable Jitter jitter;
  final HostLayout layout;
  private final int pageShift;
  private final @Nullable Ceiling memory;
  private final LinkWidth readWidth;
  private final LinkWidth writeWidth;
  private final Ceiling socketReads;
  private final Ceiling socketWrites;
  private final Map<GpuOnPath, GpuCeilings> gpus = new HashMap<>();
  private final Map<Integer, Bus> upstreamLinks = new HashMap<>();
  private final Map<Placement, Long> nextAddresses = new HashMap<>();
  private final List<AdapterRoutes> adapters = new ArrayList<>();

  public Interconnect(
      Scheduler scheduler, HostLayout layout, long pageBytes, @Nullable Jitter jitter) {
    this.scheduler = scheduler;
    this.layout = layout;
    this.jitter = jitter;
    pageShift = Long.numberOfTrailingZeros(pageBytes);
    iommu = layout.iommu() == null || !layout.iommu().enabled() ? null : new Iommu(layout.iommu());
    memory = Ceiling.ofNullable(HostLimit.MEMORY, layout.memoryBitsPerSecond());
    SocketLinkSpec link = layout.socketLink();
    readWidth = new LinkWidth(requireNonNullElse(link.widenReadsPs(), 0L));
    writeWidth = new LinkWidth(requireNonNullElse(link.widenWritesPs(), 0L));
    socketReads = readWidth.ceiling(HostLimit.SOCKET_READS, link.bitsPerSecondOrEstimate());
    socketWrites = writeWidth.ceiling(HostLimit.SOCKET_WRITES, link.bitsPerSecondOrEstimate());
  }

  /** Gives the host's next adapter its bus and its routes. */
  public AdapterRoutes attach(PcieSpec pcie) {
    PcieSpec link = pcie.upstreamLink();
    Bus upstream =
        link == null
            ? null
            : upstreamLinks.computeIfAbsent(
                requireNonNull(pcie.upstream()).switchOf(adapters.size()),
                number -> new Bus(scheduler, link));
    AdapterRoutes routes = new AdapterRoutes(this, adapters.size(), pcie, upstream);
    adapters.add(routes);
    if (routes.hasOwnLimits()
        || memory != null
        || iommu != null
        || jitter != null
        || !nextAddresses.isEmpty()) {
      routes.switchOn();
    }
    return routes;
  }

  /** A new page-aligned buffer in the other socket's memory or in a GPU's. */
  public long allocate(Placement placement, long lengthBytes) {
    if (placement.isGpu() && placement.gpuIndex() >= layout.gpuCount()) {
      throw new IllegalArgumentException("the host has no GPU " + placement.gpuIndex());
    }
    adapters.forEach(AdapterRoutes::switchOn);
    long address =
        Bytes.roundUp(
            nextAddresses.getOrDefault(placement, placement.firstAddress()),
            1L << pageShift(placement));
    nextAddresses.put(placement, Math.addExact(address, Math.max(1, lengthBytes)));
    return address;
  }

  /** Whether any buffer lies in a GPU's memory. */
  public boolean hasGpuBuffers() {
    return nextAddresses.keySet().stream().anyMatch(Placement::isGpu);
  }

  /** Whether it has an IOMMU through which no payload has passed. */
  public boolean hasIdleIommu() {
    return iommu != null && !iommu.hasTranslated();
  }

  public boolean hasFarBuffers() {
    return nextAddresses.containsKey(Placement.FAR);
  }

  DmaRoute route(AdapterRoutes from, Placement placement) {
    long crossingPs = 2 * layout.socketLink().latencyOrEstimatePs();
    if (!placement.isGpu() || placement.gpuIndex() >= layout.gpuCount()) {
      boolean far = placement.equals(Placement.FAR);
      return new DmaRoute(
          true,
          far ? crossingPs : 0,
          pageShift,
          present(from.rootReads, far ? socketReads : null, memory),
          present(from.rootWrites, from.strictWrites, far ? socketWrites : null, memory));
    }
    GpuPath path = layout.path(from.index, placement.gpuIndex(), from.pcie.upstream());
    GpuPathSpec spec = layout.statedOrEstimated(path);
    boolean far = path == GpuPath.SYS;
    GpuCeilings gpu =
        gpus.computeIfAbsent(
            new GpuOnPath(placement.gpuIndex(), path),
            key ->
                new GpuCeilings(
                    ceiling(HostLimit.GPU_READS, spec.readBitsPerSecond(), far ? readWidth : null),
                    ceiling(
                        HostLimit.GPU_WRITES, spec.writeBitsPerSecond(), far ? writeWidth : null),
                    Ceiling.ofNullable(HostLimit.GPU_TWO_WAY, spec.twoWayBitsPerSecond())));
    return new DmaRoute(
        path.crossesCpu(),
        requireNonNull(spec.latencyPs()) + (far ? crossingPs : 0),
        pageShift(placement),
        present(far ? socketReads : null, gpu.reads, gpu.twoWay),
        present(
            path.crossesCpu() ? from.strictWrites : null,
            far ? socketWrites : null,
            gpu.writes,
            gpu.twoWay));
  }

  private static @Nullable Ceiling ceiling(
      HostLimit limit, @Nullable Long bitsPerSecond, @Nullable LinkWidth width) {
    return width == null || bitsPerSecond == null
        ? Ceiling.ofNullable(limit, bitsPerSecond)
        : width.ceiling(limit, bitsPerSecond);
  }

  private int pageShift(Placement placement) {
    return placement.isGpu() ? Math.max(pageShift, GPU_PAGE_SHIFT) : pageShift;
  }

  private static List<Ceiling> present(@Nullable Ceiling... ceilings) {
    return Arrays.stream(ceilings).filter(Objects::nonNull).toList();
  }
}
