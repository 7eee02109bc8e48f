package org.hcasim.lab.workload.meter;

import java.util.Optional;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.observe.Wait;

/** Words for a flow that cannot move. */
public final class Stalls {
  /**
   * What a queue waits for.
   *
   * @param text a clause, then what to change
   */
  public record Cause(long sincePs, String text) {
    /** {@code others} is how many more flows of the workload are unfinished. */
    public Finding finding(Meter meter, FlowMeter flow, long others) {
      return new Finding(
          Finding.Kind.STALL,
          sincePs,
          meter.path()
              + ": since "
              + Time.format(sincePs)
              + " the send queue of "
              + flow.name()
              + ", with "
              + flow.inFlight()
              + " in flight, waits for "
              + text
              + (others > 0 ? " " + others + " other QPs are unfinished too." : ""));
    }
  }

  private Stalls() {}

  /**
   * The cause, if it lies in the hardware or in a host that has stopped.
   *
   * @param starvation why the receiver posts no receive, and what to change
   */
  public static Optional<Cause> below(FlowMeter flow, String starvation) {
    QpView qp = flow.source().view();
    long sincePs = Math.max(qp.lastProgressPs(), flow.firstDuePs);
    if (flow.source().workers().stream().anyMatch(Worker::isStoppedForEver)) {
      return cause(flow.lastEventPs(), "its thread. " + stopped(flow.source()));
    }
    if (qp.rnrNaksSinceProgress() > 0) {
      boolean stopped = flow.target().workers().stream().anyMatch(Worker::isStoppedForEver);
      return cause(
          sincePs,
          "a receive: it gets one RNR NAK after another, and qp.rnr_retry 7 retries without end. "
              + (stopped ? stopped(flow.target()) : starvation));
    }
    Wait wait = qp.waitingFor();
    return switch (wait) {
      case IDLE -> Optional.empty();
      case NOT_READY ->
          cause(qp.waitingSincePs(), "the QP to be ready to send; it is in " + qp.state() + ".");
      case TRANSMIT, PACING, FETCH ->
          cause(
              sincePs,
              "its turn on the link, which is down or held by flow control. See faults and fabric.flow_control.");
      default ->
          cause(
              sincePs,
              qp.ackTimeouts() > 0
                  ? "an ACK, and cannot send again after its timeout: flow control holds its link."
                  : "an ACK that will not come: a packet was lost or is held up, and no timer resends it. Set qp.timeout above 0.");
    };
  }

  /** Says that a fault has stopped this end's host. */
  public static String stopped(FlowEnd end) {
    return end.hostName() + " has stopped polling for good; give that entry of faults a duration.";
  }

  private static Optional<Cause> cause(long sincePs, String text) {
    return Optional.of(new Cause(sincePs, text));
  }
}
