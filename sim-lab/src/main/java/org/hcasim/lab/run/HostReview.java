package org.hcasim.lab.run;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.core.param.Names;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.hca.host.route.GpuPathSpec;
import org.hcasim.hca.host.route.GpuSpec;
import org.hcasim.hca.host.route.HostLayout;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.verdict.wording.HostFindings;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.jspecify.annotations.Nullable;

/** Says which limits of a host are estimates, and which of its keys no buffer made use of. */
public final class HostReview {
  private final HostGroup group;
  private final HostLayout layout;
  private final List<Finding> findings = new ArrayList<>();

  private HostReview(HostGroup group) {
    this.group = group;
    this.layout = group.layout();
  }

  /**
   * {@code gpusAreRanks} says that a collective runs on the group, and so reads its {@code gpus}.
   */
  static List<Finding> of(HostGroup group, List<Host> hosts, boolean gpusAreRanks) {
    HostReview review = new HostReview(group);
    boolean inGpu = hosts.stream().anyMatch(host -> host.interconnect().hasGpuBuffers());
    if (inGpu || !gpusAreRanks) {
      review.gpus(inGpu);
    }
    review.socketLink(inGpu, hosts.stream().anyMatch(host -> host.interconnect().hasFarBuffers()));
    review.ordering();
    if (hosts.stream().allMatch(host -> host.interconnect().hasIdleIommu())) {
      review.unused("iommu", "no payload DMA passed through the CPU");
    }
    return review.findings;
  }

  /** Before a run whose payload all lies in one memory. */
  public static List<Finding> of(HostGroup group, MemoryKind memory) {
    HostReview review = new HostReview(group);
    review.gpus(memory == MemoryKind.GPU);
    review.socketLink(memory == MemoryKind.GPU, memory == MemoryKind.FAR);
    review.ordering();
    return review.findings;
  }

  private void gpus(boolean holdPayload) {
    GpuSpec gpus = layout.gpus();
    if (gpus != null && holdPayload) {
      GpuPathSpec stated = layout.stated(gpus.path());
      GpuPathSpec used = layout.statedOrEstimated(gpus.path());
      String path = "the path " + Names.of(gpus.path());
      if (stated.readBitsPerSecond() == null) {
        estimated("gpus.read_rate", used.readBitsPerSecond(), path);
      }
      if (stated.writeBitsPerSecond() == null) {
        estimated("gpus.write_rate", used.writeBitsPerSecond(), path);
      }
    } else if (gpus != null) {
      unused("gpus", "no payload lies in a GPU's memory");
    }
  }

  private void socketLink(boolean gpuBuffers, boolean farBuffers) {
    GpuSpec gpus = layout.gpus();
    boolean isCrossed = farBuffers || (gpuBuffers && gpus != null && gpus.path() == GpuPath.SYS);
    if (farBuffers && layout.socketLink().bitsPerSecond() == null) {
      estimated(
          "socket_link.rate",
          layout.socketLink().bitsPerSecondOrEstimate(),
          "the link between sockets");
    } else if (!isCrossed && group.spec().socketLink() != null) {
      unused("socket_link", "no payload lies beyond it");
    }
  }

  private void ordering() {
    PcieSpec pcie = group.hardware().pcie();
    if (!pcie.relaxedOrdering() && pcie.strictWriteBitsPerSecond() == null) {
      estimated(
          "pcie.strict_write_rate",
          PcieSpec.USUAL_STRICT_WRITE_BITS_PER_SECOND,
          "strictly ordered writes");
    } else if (pcie.relaxedOrdering()
        && group.spec().pcie() != null
        && group.spec().pcie().get("strict_write_rate") != null) {
      unused("pcie.strict_write_rate", "relaxed_ordering is on");
    }
  }

  private void estimated(String key, @Nullable Long bitsPerSecond, String ofWhat) {
    findings.add(HostFindings.estimatedCeiling(group.name(), key, bitsPerSecond, ofWhat));
  }

  private void unused(String key, String reason) {
    findings.add(HostFindings.unusedHostKey(group.name(), key, reason));
  }
}
