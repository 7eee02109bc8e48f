package org.hcasim.lab.run;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.verdict.wording.HostFindings;

/** Says where a result rests on a fit: one made on another fabric, or one with no known cause. */
final class FitReview {
  private static final double NOTABLE_SHARE = 0.05;

  private FitReview() {}

  static List<Finding> of(
      HostGroup group,
      AdapterWork work,
      FabricConfig fabric,
      Collection<WorkloadResult> workloads) {
    List<Finding> findings = new ArrayList<>();
    String fitted = group.calibration() == null ? null : group.calibration().setup();
    if (fitted != null && !fitted.equals(optionsOf(fabric))) {
      findings.add(HostFindings.calibrationOfOtherFabric(group.name(), fitted, optionsOf(fabric)));
    }
    if (group.hardware().cpu().pageFaultPs() != Params.bind(CpuSpec.class, "{}").pageFaultPs()) {
      findings.add(
          HostFindings.unusedHostKey(group.name(), "cpu.page_fault", "only perftest pays it"));
    }

    if (startupMatters(work, workloads)) {
      findings.add(HostFindings.startupTerm(group.name()));
    }
    return findings;
  }

  /** The lost time is set against the longest workload, and against all messages' latencies. */
  private static boolean startupMatters(AdapterWork work, Collection<WorkloadResult> workloads) {
    List<WorkloadResult> measured = workloads.stream().filter(each -> each.messages() > 0).toList();
    double longestNs = measured.stream().mapToDouble(WorkloadResult::durationNs).max().orElse(0);
    double latenciesNs =
        measured.stream().mapToDouble(each -> each.posted() * each.latencyNs().mean()).sum();
    return longestNs > 0
        && (Time.toNs(work.mostStartupLossOfQpPs) > NOTABLE_SHARE * longestNs
            || Time.toNs(work.startupLossPs) > NOTABLE_SHARE * latenciesNs);
  }

  /** In the form of a calibration's {@code setup}, as far as the fabric has one number of hops. */
  private static String optionsOf(FabricConfig fabric) {
    FabricSpec given = fabric.given();
    String link = "--link " + linkOf(fabric);
    return switch (given.topology()) {
      case DIRECT -> link + " --hops 0";
      case STAR -> link + " --hops 1";
      default ->
          link
              + (isChain(given)
                  ? " --hops " + (requireNonNull(given.links()).size() - 1)
                  : " on the topology " + Names.of(given.topology()));
    };
  }

  /** Such as {@code ib:200}. */
  static String linkOf(FabricConfig fabric) {
    return Names.of(fabric.layer())
        + ":"
        + Format.plain(BigDecimal.valueOf(fabric.nominalBitsPerSecond(), 9));
  }

  private static boolean isChain(FabricSpec given) {
    var links = given.links();
    return links != null
        && IntStream.range(1, links.size())
            .allMatch(i -> links.get(i - 1).to().equals(links.get(i).from()));
  }
}
