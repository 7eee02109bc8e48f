package org.hcasim.lab.verdict.probe.queue;

import static org.hcasim.core.Format.wholePercent;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/** A send queue that is paced although there is no congestion control has a static rate. */
public final class StaticRateProbe implements Probe {
  private final Totals totals;

  public StaticRateProbe(Totals totals) {
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    double paced = flow.share(totals.waitedPs(flow.source().qp(), Wait.PACING));
    if (paced > 0 && flow.keys().text("fabric.congestion_control").equals("none")) {
      String cause =
          "The QP's static rate holds it below line rate %s of the time"
              .formatted(wholePercent(paced));
      List<Remedy> remedies = Remedy.list(flow.adjust(Adjustment.NO_STATIC_RATE));
      evidence.accept(
          new Evidence(
              Resource.LINK, Role.BLOCKED, flow.source().atAdapter(), paced, cause, remedies));
    }
  }
}
