package org.hcasim.hca.device.qp;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.core.Scheduler;

/** The findings of one adapter about failed QPs and overrun CQs. */
public final class FailureLog {
  /** One cause often fails many QPs, and the first few findings show it. */
  private static final int MOST_FINDINGS = 3;

  private final Scheduler scheduler;
  private final String adapterName;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Integer> overrunCqs = new ArrayList<>();
  private int failures;

  public FailureLog(Scheduler scheduler, String adapterName) {
    this.scheduler = scheduler;
    this.adapterName = adapterName;
  }

  void qpFailed(int qpn, String cause) {
    if (failures++ < MOST_FINDINGS) {
      note("QP " + qpn + " of " + adapterName + " went into error: " + cause + ".");
    }
  }

  public void cqOverran(int cqn, int unconsumed) {
    overrunCqs.add(cqn);
    if (overrunCqs.size() <= MOST_FINDINGS) {
      note(
          "CQ "
              + cqn
              + " of "
              + adapterName
              + " overran: a completion came while it held "
              + unconsumed
              + " that had not been polled, so that completion is lost and the CQ's QPs have failed. Raise cq.entries.");
    }
  }

  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  public List<Integer> overrunCqs() {
    return List.copyOf(overrunCqs);
  }

  private void note(String text) {
    findings.add(new Finding(Finding.Kind.FAILURE, scheduler.nowPs(), text));
  }
}
