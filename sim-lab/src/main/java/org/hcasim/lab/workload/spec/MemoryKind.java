package org.hcasim.lab.workload.spec;

import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.host.Placement;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;

/** Which of a host's memories holds a workload's payload. */
public enum MemoryKind {
  LOCAL,
  FAR,
  /** That of the GPU nearest to the adapter in use. */
  GPU;

  /** Refuses a workload's {@code memory} if the host has none of this kind. */
  public void checkOn(Host host) {
    if (this == GPU && host.layout().gpuCount() == 0) {
      throw new BadKeyException(
          "memory",
          host.name() + " has no GPU; give its group the key gpus, such as {\"path\": \"pix\"}");
    }
  }

  public Placement placement(Host host, Adapter adapter) {
    return switch (this) {
      case LOCAL -> Placement.LOCAL;
      case FAR -> Placement.FAR;
      case GPU -> host.nearestGpu(adapter);
    };
  }
}
