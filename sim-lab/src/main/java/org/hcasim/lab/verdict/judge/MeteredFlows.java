package org.hcasim.lab.verdict.judge;

import java.util.stream.Stream;
import org.hcasim.lab.verdict.probe.RunFlows;
import org.hcasim.lab.workload.meter.FlowEnd;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.RunMeters;

/** Gives the probes the flows that the run's meters know. */
record MeteredFlows(RunMeters meters) implements RunFlows {
  @Override
  public Stream<FlowOfWorkload> activeSince(long timePs) {
    return meters.all().flatMap(meter -> activeSince(timePs, meter));
  }

  private static Stream<FlowOfWorkload> activeSince(long timePs, Meter meter) {
    return meter.flows().stream()
        .filter(flow -> !flow.isControl())
        .filter(flow -> flow.inFlight() > 0 || (flow.opened() > 0 && flow.lastEventPs() > timePs))
        .map(flow -> new FlowOfWorkload(meter.path(), qp(flow.source()), qp(flow.target())));
  }

  private static QpAtSite qp(FlowEnd end) {
    return new QpAtSite(end.site(), end.qpn(), end.view());
  }
}
