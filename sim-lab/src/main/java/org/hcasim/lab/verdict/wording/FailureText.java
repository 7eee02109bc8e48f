package org.hcasim.lab.verdict.wording;

import java.util.Optional;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.Status;

/** Says why a workload failed. {@code flow} is a name such as "QP 256 of client (to server)". */
public final class FailureText {
  static final String RETRIES_USED_UP =
      "its retries were used up. Look for drops (qp.path_mtu, fabric.loss, fabric.flow_control, faults), or raise qp.timeout or qp.retry_cnt";

  private FailureText() {}

  /** {@code text} is one of the sentences below. */
  public static Finding finding(String workloadPath, long timePs, String text) {
    return new Finding(Finding.Kind.FAILURE, timePs, workloadPath + ": " + text);
  }

  /** A QP that went into error in a run that completed did not make the run fail. */
  public static Finding inCompletedRun(Finding finding) {
    return finding.kind() != Finding.Kind.FAILURE
        ? finding
        : new Finding(
            Finding.Kind.WARNING,
            finding.timePs(),
            finding.text() + " Every workload completed all the same.");
  }

  /** {@code mismatch} is the {@link MismatchText} that explains the status, if there is one. */
  public static String errorCompletion(
      long message, String flow, Status status, long timePs, Optional<String> mismatch) {
    String cause = mismatch.map(text -> ": " + text + ".").orElse(usualCause(status));
    return "message %s on %s ended in %s at %s%s"
        .formatted(message, flow, status, Format.time(timePs), cause);
  }

  public static String postRefused(String flow, long timePs, Errno errno) {
    return "on %s at %s the driver refused a post with %s. Check inline, sges and qp."
        .formatted(flow, Format.time(timePs), errno);
  }

  /** The send queue has this many entries, which hold this many messages. */
  public static String sendQueueFull(
      String flow, long timePs, int entries, int messages, int signalEvery) {
    String above =
        signalEvery > messages
            ? ": signal_every is %s, above the queue's size".formatted(signalEvery)
            : "";
    return "on %s at %s a post was refused with ENOMEM: the send queue is full. Its %s entries are freed only by a signalled completion, and none is coming%s. Set signal_every from 1 to %s."
        .formatted(flow, Format.time(timePs), entries, above, messages);
  }

  public static String neverSignalled(String flow, int requests) {
    return "the %s requests of %s are never retired, since none is signalled: each holds its entry until the send queue is full. Set signal_every above 0."
        .formatted(requests, flow);
  }

  public static String requestFailed(String flow, Status status) {
    return "a request of " + flow + " ended in " + status + ".";
  }

  public static String serverPostRefused(String flow, Errno errno) {
    return "the server of " + flow + " had a post refused with " + errno + ".";
  }

  public static String receiveFailed(Status status, long timePs) {
    return "a receive ended in " + status + " at " + Format.time(timePs) + ".";
  }

  public static String receiveRefused() {
    return "the driver refused a receive that its queue had room for.";
  }

  public static String pollFailed(long timePs) {
    return "at %s a poll found a CQE that the driver cannot place. Raise cq.entries."
        .formatted(Format.time(timePs));
  }

  private static String usualCause(Status status) {
    return switch (status) {
      case RETRY_EXC_ERR -> ": " + RETRIES_USED_UP + ".";
      case RNR_RETRY_EXC_ERR ->
          ": the receiver had no receive posted. Raise receiver.depth, qp.rnr_retry or qp.min_rnr_timer, or lower receiver.repost_delay.";
      default -> ".";
    };
  }
}
