package org.hcasim.lab.verdict.review;

import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.spec.AdapterSpec.OutOfOrder;
import org.hcasim.hca.verbs.Retransmission;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.verdict.wording.WorkloadFindings;
import org.hcasim.lab.workload.meter.FlowEnd;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.spec.QpSpec;

/**
 * Whether a workload's transport suits the fabric's routing, and its adapters have that transport.
 */
public record OrderReview(QpSpec qp, Meter meter, Fabric fabric, WorkloadFindings findings) {
  /** For a workload that has no other review of its keys. */
  public static List<Finding> of(QpSpec qp, Meter meter, Fabric fabric) {
    WorkloadFindings findings = new WorkloadFindings(meter.path());
    new OrderReview(qp, meter, fabric, findings).review();
    return findings.list();
  }

  void review() {
    List<QpView> qps = meter.ends().map(FlowEnd::view).distinct().toList();
    long resent = qps.stream().mapToLong(QpView::retransmittedPackets).sum();
    if (qp.type().isReliable() && qp.retransmit() == Retransmission.SELECTIVE) {
      reviewAdapters(resent > 0 && fabric.hasDropped());
    } else if (qp.type().isReliable() && resent > 0 && hasManyPaths()) {
      findings.goesBackOnManyPaths(resent, fabric.counters().drops());
    } else if (qp.type() == QpSpec.Type.UC && QpCounts.dropped(meter) > 0 && hasManyPaths()) {
      findings.ucOnManyPaths();
    }
  }

  /** An adapter that only places packets out of order differs only once a packet is lost. */
  private void reviewAdapters(boolean repairedLoss) {
    meter
        .ends()
        .map(FlowEnd::site)
        .filter(
            site ->
                abilityOf(site) == OutOfOrder.NONE
                    || (repairedLoss && abilityOf(site) == OutOfOrder.PLACEMENT))
        .findFirst()
        .ifPresent(
            site ->
                findings.supposesSelective(
                    site.groupPath(), abilityOf(site) == OutOfOrder.PLACEMENT));
  }

  private boolean hasManyPaths() {
    return meter.flows().stream().anyMatch(this::hasManyPaths);
  }

  private boolean hasManyPaths(FlowMeter flow) {
    return fabric.paths().areMany(flow.source().site().address(), flow.target().site().address());
  }

  private static OutOfOrder abilityOf(Site site) {
    return site.adapter().model().spec().outOfOrder();
  }
}
