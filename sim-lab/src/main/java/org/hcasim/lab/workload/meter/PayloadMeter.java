package org.hcasim.lab.workload.meter;

import org.hcasim.core.stat.TimeSeries;
import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.hca.device.observe.RequestObserver;

/** The payload that one end of a flow saw move. Only that end's host writes to it. */
public final class PayloadMeter implements RequestObserver {
  private final TimeSeries history;
  private final long measuredFromPs;

  /** Payload that moved during the warm-up, whether or not its message is measured. */
  double earlyBytes;

  long lastMovedPs;
  boolean seesReplies;

  PayloadMeter(TimeSeries history, long measuredFromPs) {
    this.history = history;
    this.measuredFromPs = measuredFromPs;
  }

  /** Before the run: this payload goes back to the caller of an rpc or an operation. */
  public void markAsReplies() {
    seesReplies = true;
  }

  /** One packet's payload has moved between these two times. */
  public void moved(int bytes, long fromPs, long toPs) {
    history.spread(bytes, fromPs, toPs);
    lastMovedPs = Math.max(lastMovedPs, toPs);
    if (toPs <= measuredFromPs) {
      earlyBytes += bytes;
    } else if (fromPs < measuredFromPs) {
      earlyBytes += (double) bytes * (measuredFromPs - fromPs) / (toPs - fromPs);
    }
  }

  @Override
  public void payloadAccepted(int bytes, long fromPs, long toPs) {
    moved(bytes, fromPs, toPs);
  }

  /** A target's QP that this observes sends no requests. */
  @Override
  public void reached(long request, Milestone milestone, long timePs) {}
}
