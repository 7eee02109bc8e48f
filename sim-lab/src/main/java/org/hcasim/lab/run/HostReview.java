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

/** Says which limits of a host are estimates, and which of its keys no buffer made use of. */
public final class HostReview {
  private HostReview() {}

  /**
   * {@code gpusAreRanks} says that a collective runs on the group, and so reads its {@code gpus}.
   */
  static List<Finding> of(HostGroup group, List<Host> hosts, boolean gpusAreRanks) {
    List<Finding> findings =
        of(
            group,
            hosts.stream().anyMatch(host -> host.interconnect().hasGpuBuffers()),
            hosts.stream().anyMatch(host -> host.interconnect().hasFarBuffers()),
            gpusAreRanks);
    if (hosts.stream().allMatch(host -> host.interconnect().hasIdleIommu())) {
      findings.add(
          HostFindings.unusedHostKey(
              group.name(), "iommu", "no payload DMA passed through the CPU"));
    }
    return findings;
  }

  public static List<Finding> of(HostGroup group, boolean gpuBuffers, boolean farBuffers) {
    return of(group, gpuBuffers, farBuffers, false);
  }

  private static List<Finding> of(
      HostGroup group, boolean gpuBuffers, boolean farBuffers, boolean gpusAreRanks) {
    List<Finding> findings = new ArrayList<>();
    HostLayout layout = group.layout();
    GpuSpec gpus = layout.gpus();
    if (gpus != null && gpuBuffers) {
      GpuPathSpec stated = layout.stated(gpus.path());
      GpuPathSpec used = layout.statedOrEstimated(gpus.path());
      String path = Names.of(gpus.path());
      if (stated.readBitsPerSecond() == null) {
        findings.add(
            HostFindings.estimatedCeiling(
                group.name(), "gpus.read_rate", used.readBitsPerSecond(), "the path " + path));
      }
      if (stated.writeBitsPerSecond() == null) {
        findings.add(
            HostFindings.estimatedCeiling(
                group.name(), "gpus.write_rate", used.writeBitsPerSecond(), "the path " + path));
      }
    } else if (gpus != null && !gpusAreRanks) {
      findings.add(
          HostFindings.unusedHostKey(group.name(), "gpus", "no payload lies in a GPU's memory"));
    }
    boolean crossesSockets =
        farBuffers || (gpuBuffers && gpus != null && gpus.path() == GpuPath.SYS);
    if (farBuffers && layout.socketLink().bitsPerSecond() == null) {
      findings.add(
          HostFindings.estimatedCeiling(
              group.name(),
              "socket_link.rate",
              layout.socketLink().bitsPerSecondOrEstimate(),
              "the link between sockets"));
    } else if (!crossesSockets && group.spec().socketLink() != null) {
      findings.add(
          HostFindings.unusedHostKey(group.name(), "socket_link", "no payload lies beyond it"));
    }
    PcieSpec pcie = group.hardware().pcie();
    if (!pcie.relaxedOrdering() && pcie.strictWriteBitsPerSecond() == null) {
      findings.add(
          HostFindings.estimatedCeiling(
              group.name(),
              "pcie.strict_write_rate",
              PcieSpec.USUAL_STRICT_WRITE_BITS_PER_SECOND,
              "strictly ordered writes"));
    } else if (pcie.relaxedOrdering()
        && group.spec().pcie() != null
        && group.spec().pcie().get("strict_write_rate") != null) {
      findings.add(
          HostFindings.unusedHostKey(
              group.name(), "pcie.strict_write_rate", "relaxed_ordering is on"));
    }
    return findings;
  }
}
