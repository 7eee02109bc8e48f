package org.hcasim.lab.verdict.probe.queue;

import static org.hcasim.core.Format.wholePercent;

import java.util.function.Consumer;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Evidence.Where;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/** The time that a send queue waits after RNR NAKs, because the receiver had no receive posted. */
public final class RnrProbe implements Probe {
  private final Totals totals;

  public RnrProbe(Totals totals) {
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    double waiting = totals.waitedShare(flow, Wait.RNR);
    Limit limit = flow.limits().receives();
    Where where = flow.target().atHost();
    String cause =
        "The send queue waits out RNR NAKs %s of the time, since %s %s"
            .formatted(wholePercent(waiting), where.name(), limit.reason());
    evidence.accept(
        new Evidence(Resource.RECEIVER, Role.RETRYING, where, waiting, cause, limit.remedies()));
  }
}
