package org.hcasim.lab.verdict.probe.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.route.GpuPathSpec;
import org.hcasim.hca.host.route.HostLayout;
import org.hcasim.hca.host.route.HostLimit;
import org.hcasim.hca.host.route.IommuSpec;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.jspecify.annotations.Nullable;

/** The changes that relieve a host's shared limits, or bring its memory nearer. */
record HostRemedies(JudgedFlow flow, JudgedFlow.End end) {
  private static final long HIGHEST_BITS_PER_SECOND = 1_000_000_000_000_000L;
  private static final long HUGE_PAGE_BYTES = 2 << 20;
  private static final int MOST_TLB_ENTRIES = 1 << 20;
  private static final int MOST_WALKERS = 1024;
  private static final int WIDEST_LANES = 16;
  private static final int LATEST_GENERATION = 6;

  List<Remedy> of(HostLimit limit) {
    return switch (limit) {
      case UPSTREAM_TO_HOST, UPSTREAM_TO_ADAPTER -> upstream();
      case ROOT_READS, ROOT_WRITES ->
          Remedy.list(
              flow.useIdleAdapters(end),
              doubled("pcie.root_rate", end.adapter().pcie().rootBitsPerSecond()));
      case STRICT_WRITES ->
          Remedy.list(Remedy.setting(flow.keys().set(end.key("pcie.relaxed_ordering"), "true")));
      case IOMMU -> iommu();
      case SOCKET_READS, SOCKET_WRITES ->
          Remedy.list(
              localMemory(),
              nearerGpu(),
              doubled("socket_link.rate", layout().socketLink().bitsPerSecondOrEstimate()));
      case MEMORY -> Remedy.list(doubled("memory_rate", layout().memoryBitsPerSecond()));
      case GPU_READS ->
          Remedy.list(nearerGpu(), doubled("gpus.read_rate", gpuPath().readBitsPerSecond()));
      case GPU_WRITES ->
          Remedy.list(nearerGpu(), doubled("gpus.write_rate", gpuPath().writeBitsPerSecond()));
      case GPU_TWO_WAY ->
          Remedy.list(nearerGpu(), doubled("gpus.two_way_rate", gpuPath().twoWayBitsPerSecond()));
    };
  }

  /** The host's far buffers may be another workload's. */
  Optional<Remedy> localMemory() {
    String memory = flow.workload().path() + ".memory";
    boolean mayBeFar =
        !flow.keys().has(memory)
            || Stream.of(memory, memory + ".from", memory + ".to")
                .anyMatch(key -> flow.keys().text(key).equals("far"));
    return mayBeFar && end.site().host().interconnect().hasFarBuffers()
        ? flow.limits().set("memory", "local", "allocate the buffers on the adapter's own socket")
        : Optional.empty();
  }

  /** A BIOS can fix the width, which it does for both directions. */
  Optional<Remedy> fullWidth() {
    KeyChange reads = neverNarrow("reads", layout().socketLink().widenReadsPs());
    KeyChange writes = neverNarrow("writes", layout().socketLink().widenWritesPs());
    return reads.moves() ? Remedy.setting(reads, writes) : Remedy.setting(writes);
  }

  private KeyChange neverNarrow(String direction, @Nullable Long widenPs) {
    return KeyChange.set(end.key("socket_link.widen_" + direction + "_after"), "0ns")
        .onlyIf(widenPs != null && widenPs > 0);
  }

  /** What the scenario says of the present path does not hold for the new one. */
  Optional<Remedy> nearerGpu() {
    KeyChange path =
        flow.keys()
            .set(end.key("gpus.path"), "pix")
            .onlyIf(end.site().host().interconnect().hasGpuBuffers());
    return Remedy.of(
        Remedy.Kind.HARDWARE,
        path,
        Stream.of("read_rate", "write_rate", "two_way_rate", "latency")
            .map(key -> flow.keys().set(end.key("gpus." + key), "null"))
            .toList());
  }

  private List<Remedy> upstream() {
    PcieSpec link = requireNonNull(end.adapter().pcie().upstreamLink());
    int sharers =
        requireNonNullElse(
            requireNonNull(end.adapter().pcie().upstream()).adapters(), layout().adapters());
    // A link of its own gives nothing to an adapter whose neighbours are absent or idle.
    boolean shared = layout().adapters() - end.idleAdapters() > 1;
    int generation = requireNonNull(link.generation());
    return Remedy.list(
        Remedy.hardware(
            KeyChange.atMost(end.key("pcie.upstream.adapters"), Unit.NONE, sharers, 1)
                .onlyIf(shared)),
        Remedy.hardware(
            KeyChange.atLeast(
                end.key("pcie.upstream.lanes"),
                Unit.NONE,
                requireNonNull(link.lanes()),
                WIDEST_LANES)),
        Remedy.hardware(
            KeyChange.atLeast(
                end.key("pcie.upstream.gen"),
                Unit.NONE,
                generation,
                Math.min(LATEST_GENERATION, generation + 1))));
  }

  private List<Remedy> iommu() {
    ScenarioKeys keys = flow.keys();
    IommuSpec iommu = requireNonNull(layout().iommu());
    ObjectNode larger =
        Params.keysToJson(iommu)
            .put("tlb_entries", Math.min(MOST_TLB_ENTRIES, 4 * iommu.tlbEntries()))
            .put("walkers", Math.min(MOST_WALKERS, 2 * iommu.walkers()));
    return Remedy.list(
        Remedy.setting(keys.raiseTo(end.key("page_size"), Unit.SIZE, HUGE_PAGE_BYTES)),
        Remedy.setting(KeyChange.set(end.key("iommu"), "false")),
        // As a whole, since the scenario may give the key as true.
        Remedy.hardware(
            KeyChange.set(end.key("iommu"), larger.toString())
                .onlyIf(iommu.walkers() < MOST_WALKERS)));
  }

  private Optional<Remedy> doubled(String key, @Nullable Long bitsPerSecond) {
    return bitsPerSecond == null
        ? Optional.empty()
        : Remedy.hardware(
            KeyChange.atLeast(
                end.key(key),
                Unit.RATE,
                bitsPerSecond,
                Math.min(HIGHEST_BITS_PER_SECOND, 2 * bitsPerSecond)));
  }

  private GpuPathSpec gpuPath() {
    return layout().statedOrEstimated(requireNonNull(layout().gpus()).path());
  }

  private HostLayout layout() {
    return end.site().host().layout();
  }
}
