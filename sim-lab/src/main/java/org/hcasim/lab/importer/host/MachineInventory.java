package org.hcasim.lab.importer.host;

import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.hcasim.lab.importer.read.DevicePort;
import org.hcasim.lab.importer.read.GpuMatrix;
import org.hcasim.lab.importer.read.GpuMatrix.NicColumn;
import org.hcasim.lab.importer.read.PciFunction;
import org.hcasim.lab.importer.read.PciTrait;
import org.hcasim.lab.importer.read.TrainedLink;
import org.hcasim.lab.importer.read.Transcript;
import org.jspecify.annotations.Nullable;

/**
 * A machine's adapters, as each tool lists them.
 *
 * @param slots the entries of lspci that may be RDMA adapters
 */
public record MachineInventory(
    List<DevicePort> ports,
    List<PciFunction> slots,
    List<PciFunction> bridges,
    List<String> gpus,
    List<NicColumn> nics) {
  private static final int MOST_ADAPTERS = 64;

  public static MachineInventory of(Transcript transcript) {
    GpuMatrix matrix = transcript.gpus();
    return new MachineInventory(
        prefer(prefer(transcript.ports(), DevicePort::isNamed), port -> !port.isManagementOnly()),
        slots(transcript.functions()),
        transcript.functions().stream().filter(function -> function.buses() != null).toList(),
        matrix == null ? List.of() : matrix.gpus(),
        matrix == null ? List.of() : matrix.nics());
  }

  /**
   * Entries without a heading, and other makers' adapters, count only if there is nothing better.
   */
  private static List<PciFunction> slots(List<PciFunction> functions) {
    List<PciFunction> slots =
        functions.stream()
            .filter(
                each ->
                    each.has(PciTrait.NETWORK) || (each.address() == null && each.buses() == null))
            .toList();
    return prefer(
        prefer(slots, slot -> slot.address() != null),
        slot ->
            slot.has(PciTrait.RDMA_MAKER) || (slot.product() != null && slot.product().isKnown()));
  }

  /** Those that pass the test, or all if none does. */
  static <T> List<T> prefer(List<T> all, Predicate<T> test) {
    List<T> passed = all.stream().filter(test).toList();
    return passed.isEmpty() ? all : passed;
  }

  public boolean isEmpty() {
    return ports.isEmpty() && slots.isEmpty() && gpus.isEmpty();
  }

  boolean namesAnAdapter() {
    return ports.stream().anyMatch(port -> port.product() != null)
        || slots.stream().anyMatch(slot -> slot.product() != null);
  }

  @Nullable NicColumn nicOf(DevicePort port) {
    return nics.stream().filter(nic -> nic.device().equals(port.device())).findFirst().orElse(null);
  }

  /**
   * How many adapters serve the GPUs as the chosen one does. The ports and virtual functions of one
   * card each have a column, so no more are counted than the GPUs that they are nearest to.
   */
  public int adaptersLike(ChosenAdapter chosen) {
    NicColumn own = chosen.nic();
    if (own == null) {
      return 1;
    }
    List<NicColumn> alike =
        nics.stream()
            .filter(nic -> nic.path() == own.path() && !hasOtherPort(nic, chosen.port()))
            .toList();
    long served =
        alike.stream()
            .flatMap(nic -> Maps.filterValues(nic.paths(), own.path()::equals).keySet().stream())
            .distinct()
            .count();
    return (int) Math.max(1, Math.min(MOST_ADAPTERS, Math.min(alike.size(), served)));
  }

  private boolean hasOtherPort(NicColumn nic, @Nullable DevicePort chosen) {
    List<DevicePort> own =
        ports.stream().filter(port -> port.device().equals(nic.device())).toList();
    return chosen != null
        && !own.isEmpty()
        && own.stream().noneMatch(port -> port.describe().equals(chosen.describe()));
  }

  /** The slowest link towards the CPU of the PCIe switches above an adapter. */
  @Nullable TrainedLink upstreamOf(PciFunction slot) {
    return bridges.stream()
        .filter(bridge -> bridge.has(PciTrait.UPSTREAM_PORT) && bridge.isAbove(slot))
        .map(PciFunction::link)
        .filter(Objects::nonNull)
        .min(Comparator.comparingDouble(TrainedLink::bitsPerSecond))
        .orElse(null);
  }
}
