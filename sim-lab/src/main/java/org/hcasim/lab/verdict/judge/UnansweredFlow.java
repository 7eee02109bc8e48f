package org.hcasim.lab.verdict.judge;

import java.util.List;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Totals;
import org.hcasim.lab.verdict.probe.fabric.LinkProbe;

/**
 * A sender whose messages nothing answers, as on UC and UD, feels its receiver only through flow
 * control or congestion control. The receiver's threads cause neither: messages are dropped.
 */
record UnansweredFlow(Fabric fabric, Totals totals) {
  /** The evidence, with {@link Role#UNFELT} for what did not hold the sender up. */
  List<Evidence> recast(JudgedFlow flow, List<Evidence> evidence) {
    if (flow.limits().isAnswered() || flow.source().atHost().equals(flow.target().atHost())) {
      return evidence;
    }
    boolean heldBack = isHeldBack(flow);
    return evidence.stream()
        .map(each -> isUnfelt(flow, each, heldBack) ? each.as(Role.UNFELT) : each)
        .toList();
  }

  private static boolean isUnfelt(JudgedFlow flow, Evidence evidence, boolean heldBack) {
    boolean atTarget = flow.target().has(evidence.where());
    return evidence.role() == Role.BUSY
        && (evidence.resource() == Resource.RECEIVER || (atTarget && !heldBack));
  }

  private boolean isHeldBack(JudgedFlow flow) {
    long blockedPs = totals.blockedPs(fabric.portLoad(flow.source().site().address()));
    return flow.share(blockedPs + totals.waitedPs(flow.source().qp(), Wait.PACING))
        > LinkProbe.BLOCKED_SHARE;
  }
}
