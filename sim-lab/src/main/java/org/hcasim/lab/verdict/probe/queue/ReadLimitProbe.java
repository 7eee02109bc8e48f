package org.hcasim.lab.verdict.probe.queue;

import static org.hcasim.core.Format.wholePercent;

import java.util.function.Consumer;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Evidence.Where;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * The time that a send queue waits for its reads and atomics, at {@code max_rd_atomic} or at a
 * fence.
 */
public final class ReadLimitProbe implements Probe {
  private final Totals totals;

  public ReadLimitProbe(Totals totals) {
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    double limited = totals.waitedShare(flow, Wait.READ_LIMIT);
    double fenced = totals.waitedShare(flow, Wait.FENCE);
    Limit limit =
        fenced > limited
            ? new Limit(
                "for the reads and atomics before a fence",
                Remedy.list(
                    // Without the fence, requests may pass each other, which verify_data would
                    // report.
                    flow.adjust(Adjustment.NO_FENCE)
                        .filter(unused -> !flow.keys().text("verify_data").equals("true")),
                    flow.adjust(Adjustment.MORE_QPS)))
            : flow.limits().reads();
    double share = Math.min(1, limited + fenced);
    String cause =
        "The send queue waits %s of the time %s".formatted(wholePercent(share), limit.reason());
    Where where = flow.source().atHost();
    evidence.accept(
        new Evidence(Resource.READ_LIMIT, Role.BLOCKED, where, share, cause, limit.remedies()));
  }
}
