package org.hcasim.lab.verdict.probe.host;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.route.HostLimit;
import org.hcasim.hca.host.route.IommuSpec;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.WorkloadFacts;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;
import org.hcasim.lab.verdict.probe.queue.WindowProbe;

/**
 * The parts of a host beyond the adapter's bus. Only those that its DMA has passed are evidence.
 */
public final class HostLimitProbe implements Probe.OfAdapter {
  private static final ImmutableList<HostLimit> LIMITS = ImmutableList.copyOf(HostLimit.values());

  /** Above this share of a limit's busy time, a link that is always wide gains a tenth. */
  private static final double NOTABLY_NARROW = 0.2;

  /** With more in flight, an IOMMU this busy misses more often for each message. */
  private static final double THRASHING = 0.4;

  private final Totals.Series<Adapter> busyPs;
  private final Totals.Series<Adapter> narrowPs;

  public HostLimitProbe(Totals totals) {
    busyPs =
        totals.registerOfHost(
            adapter -> LIMITS.stream().mapToLong(adapter.routes()::busyPs).toArray());
    narrowPs =
        totals.registerOfHost(
            adapter -> LIMITS.stream().mapToLong(adapter.routes()::narrowPs).toArray());
  }

  @Override
  public void report(JudgedFlow flow, JudgedFlow.End end, Consumer<Evidence> evidence) {
    for (int i = 0; i < LIMITS.size(); i++) {
      HostLimit limit = LIMITS.get(i);
      double busy = flow.share(busyPs.of(end.adapter(), i));
      if (busy > 0) {
        String cause = sentence(limit).formatted(end.atHost().name(), Format.wholePercent(busy));
        HostRemedies remedies = new HostRemedies(flow, end);
        List<Remedy> relief = new ArrayList<>(remedies.of(limit));
        if (flow.share(narrowPs.of(end.adapter(), i)) > NOTABLY_NARROW * busy) {
          cause += ", with the link between sockets at half width for some or all of it";
          remedies.fullWidth().ifPresent(remedy -> relief.add(0, remedy));
        }
        Evidence measured = Evidence.busy(resource(limit), end.atHost(), busy, cause, relief);
        evidence.accept(measured);
        if (limit == HostLimit.IOMMU && (busy >= THRASHING || mayOutgrowTlb(flow, end))) {
          evidence.accept(measured.as(Evidence.Role.AT_RISK));
        }
      }
    }
  }

  /**
   * Each message in flight has a buffer of its own, so a wider window touches more pages. That
   * matters if they may not fit the TLB, and a walk for each message would then be the limit.
   */
  private static boolean mayOutgrowTlb(JudgedFlow flow, JudgedFlow.End end) {
    WorkloadFacts workload = flow.workload();
    IommuSpec iommu = requireNonNull(end.site().host().layout().iommu());
    double messagesPerPs = (double) workload.messages() / Math.max(1, workload.spanPs());
    double pagesPerMessage =
        (double) flow.limits().largestPayloadBytes()
            / flow.keys().amount(end.key("page_size"), Unit.SIZE);
    double pagesPerPs = WindowProbe.MOST_GROWTH * messagesPerPs * pagesPerMessage;
    return !flow.keys().has(workload.path() + ".footprint")
        && pagesPerPs * workload.tripPs() > iommu.tlbEntries()
        && pagesPerPs * iommu.missPs() / iommu.walkers() > 1;
  }

  private static Resource resource(HostLimit limit) {
    return switch (limit) {
      case UPSTREAM_TO_HOST, UPSTREAM_TO_ADAPTER, ROOT_READS, ROOT_WRITES, STRICT_WRITES ->
          Resource.BUS;
      case IOMMU, SOCKET_READS, SOCKET_WRITES, MEMORY, GPU_READS, GPU_WRITES, GPU_TWO_WAY ->
          Resource.MEMORY;
    };
  }

  private static String sentence(HostLimit limit) {
    return switch (limit) {
      case UPSTREAM_TO_HOST ->
          "The upstream link of a PCIe switch in %s is busy %s of the time towards the CPU";
      case UPSTREAM_TO_ADAPTER ->
          "The upstream link of a PCIe switch in %s is busy %s of the time towards its adapters";
      case ROOT_READS ->
          "The root complex of %s is busy %s of the time with one adapter's reads of host memory";
      case ROOT_WRITES ->
          "The root complex of %s is busy %s of the time with one adapter's writes to host memory";
      case STRICT_WRITES ->
          "The host %s is busy %s of the time taking DMA writes in strict PCIe order";
      case IOMMU ->
          "The IOMMU of %s walks page tables %s of the time, for pages that its TLB does not hold";
      case SOCKET_READS ->
          "The link between the sockets of %s is busy %s of the time with DMA reads";
      case SOCKET_WRITES ->
          "The link between the sockets of %s is busy %s of the time with DMA writes";
      case MEMORY -> "The memory of %s, which all of its adapters share, is busy %s of the time";
      case GPU_READS -> "The path out of a GPU of %s is busy %s of the time";
      case GPU_WRITES -> "The path into a GPU of %s is busy %s of the time";
      case GPU_TWO_WAY ->
          "The path to a GPU of %s is busy %s of the time with reads and writes together";
    };
  }
}
