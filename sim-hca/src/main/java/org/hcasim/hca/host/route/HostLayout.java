package org.hcasim.hca.host.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hcasim.hca.host.bus.UpstreamSpec;
import org.jspecify.annotations.Nullable;

/**
 * What lies between a host's adapters and its memories.
 *
 * @param fittedGpuPaths what a calibration knows of each kind of path
 */
public record HostLayout(
    int adapters,
    @Nullable Long memoryBitsPerSecond,
    SocketLinkSpec socketLink,
    @Nullable IommuSpec iommu,
    @Nullable GpuSpec gpus,
    Map<GpuPath, GpuPathSpec> fittedGpuPaths) {

  public int gpuCount() {
    return gpus == null ? 0 : requireNonNullElse(gpus.count(), adapters);
  }

  int nearestAdapter(int gpu) {
    return gpu * adapters / gpuCount();
  }

  public int nearestGpu(int adapter) {
    return adapter * gpuCount() / adapters;
  }

  /** A GPU that is not an adapter's own lies under the same switch, or else beyond the CPU. */
  GpuPath path(int adapter, int gpu, @Nullable UpstreamSpec upstream) {
    GpuPath nearest = requireNonNull(gpus).path();
    if (nearestAdapter(gpu) == adapter || nearestGpu(adapter) == gpu) {
      return nearest;
    }
    boolean sameSwitch =
        upstream != null && upstream.switchOf(adapter) == upstream.switchOf(nearestAdapter(gpu));
    return Collections.max(List.of(nearest, sameSwitch ? GpuPath.PXB : GpuPath.NODE));
  }

  /** What the scenario or its calibration says of a path, without the estimates. */
  public GpuPathSpec stated(GpuPath path) {
    GpuPathSpec fitted = fittedGpuPaths.getOrDefault(path, GpuPathSpec.UNSTATED);
    return gpus != null && gpus.path() == path ? gpus.ownPath().over(fitted) : fitted;
  }

  public GpuPathSpec statedOrEstimated(GpuPath path) {
    return stated(path).over(path.estimate());
  }
}
