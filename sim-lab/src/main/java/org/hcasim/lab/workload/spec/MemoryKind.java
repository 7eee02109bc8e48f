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

  /** Refuses the key that asks for this kind, if the host has none of it. */
  public void checkOn(Host host, String key) {
    if (this == GPU && host.layout().gpuCount() == 0) {
      throw new BadKeyException(
          key,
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
