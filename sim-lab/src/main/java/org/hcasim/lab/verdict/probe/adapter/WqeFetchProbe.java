package org.hcasim.lab.verdict.probe.adapter;

import static org.hcasim.core.Format.wholePercent;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * A send queue has one WQE fetch under way at a time, however idle the bus is. That is a limit only
 * once the fetches fall behind the posts: until then, each just reads more WQEs.
 */
public final class WqeFetchProbe implements Probe {
  private final Totals totals;

  public WqeFetchProbe(Totals totals) {
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    if (flow.workload().fetchesLag()) {
      End source = flow.source();
      double waiting = flow.share(totals.waitedPs(source.qp(), Wait.FETCH));
      String cause =
          "The send queue waits %s of the time for its WQEs to be read, and each read waits for the one before"
              .formatted(wholePercent(waiting));
      List<Remedy> remedies =
          Remedy.list(
              flow.adjust(Adjustment.MORE_QPS),
              Remedy.hardware(flow.keys().halve(source.key("pcie.latency"), Unit.TIME)));
      evidence.accept(Evidence.busy(Resource.BUS, source.atHost(), waiting, cause, remedies));
    }
  }
}
