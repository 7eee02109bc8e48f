package org.hcasim.lab.verdict.wording;

import java.util.Optional;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.hca.verbs.QpState;

/**
 * What a send queue that cannot move is waiting for.
 *
 * @param text completes "the send queue waits for", and says what to change
 */
public record StallText(String text) {
  public static final StallText LINK =
      new StallText(
          "its turn on the link, which is down or held by flow control. See faults and fabric.flow_control.");
  public static final StallText ACK_BEHIND_PAUSE =
      new StallText(
          "an ACK, and cannot send again after its timeout: flow control holds its link.");
  public static final StallText ACK_WITHOUT_TIMER =
      new StallText(
          "an ACK that will not come: a packet was lost or is held up, and no timer resends it. Set qp.timeout above 0.");
  public static final StallText PREVIOUS_RANK =
      new StallText(
          "data from the rank before it, whose receiver has stopped or sleeps; see faults, solicited and cq.moderation.");
  public static final StallText OTHER_QPS =
      new StallText("its turn: the thread is held up by another of its QPs, or by thread_depth.");
  public static final StallText PROGRAM_POLL = new StallText("the program to poll its CQ.");
  public static final StallText PROGRAM_SIGNAL =
      new StallText("a completion, but none of them is signalled.");

  /** Why the thread, receive, response or completion that is waited for does not come. */
  public record Because(String text) {
    public static final Because NO_RECEIVES =
        new Because("The receiver posts none; raise receiver.depth.");
    public static final Because NO_MORE_RECEIVES =
        new Because(
            "The receiver posts no more; raise receiver.depth, or cq.entries if its CQ has overrun.");
    public static final Because NO_PROGRAM_RECEIVES =
        new Because("The program posts no more receives there.");
    public static final Because NOT_SOLICITED =
        new Because(
            "The receiver sleeps until a solicited message; lower signal_every, or raise receiver.depth.");
    public static final Because CQ_EXHAUSTED =
        new Because("Its CQ gives no more; raise cq.entries.");

    public static Because hostStopped(String host) {
      return new Because(
          host + " has stopped polling for good; give that entry of faults a duration.");
    }

    public static Because moderation(int count) {
      return new Because(
          "A thread sleeps until %s completions have come, and fewer are on their way; set cq.moderation.period, or lower its count."
              .formatted(count));
    }

    /** {@code mismatch} is the {@link MismatchText} that explains the drop, if there is one. */
    public static Because dropped(Optional<String> mismatch) {
      String advice =
          mismatch.map(text -> ": " + text).orElse("; use qp.type rc, or raise receiver.depth");
      return new Because("A message was dropped, and nothing sends it again" + advice + ".");
    }

    public static Because responseLost(String timeoutKey) {
      return new Because("The response is lost or held up; see " + timeoutKey + " and faults.");
    }
  }

  public static StallText thread(Because because) {
    return new StallText("its thread. " + because.text());
  }

  public static StallText receive(Because because) {
    return new StallText(
        "a receive: it gets one RNR NAK after another, and qp.rnr_retry 7 retries without end. "
            + because.text());
  }

  public static StallText response(Because because) {
    return new StallText("a response. " + because.text());
  }

  public static StallText poll(Because because) {
    return new StallText("its thread to take a completion. " + because.text());
  }

  public static StallText readyToSend(QpState state) {
    return new StallText("the QP to be ready to send; it is in " + state + ".");
  }

  public static StallText sleepingRank(int signalEvery) {
    return new StallText(
        "a rank that sleeps through the data it should pass on: with solicited, only one message in signal_every (%s) wakes it. Set signal_every to 1, or solicited to false."
            .formatted(signalEvery));
  }

  public static StallText signal(int signalEvery, int depth) {
    return new StallText(
        "a completion, but none of them is signalled. Set signal_every (%s) to depth (%s) or less."
            .formatted(signalEvery, depth));
  }

  /** {@code others} is how many more flows of the workload are unfinished. */
  public Finding finding(String workloadPath, String flow, int inFlight, long sincePs, int others) {
    String rest =
        others > 0
            ? " " + others + (others == 1 ? " other QP is" : " other QPs are") + " unfinished too."
            : "";
    return new Finding(
        Finding.Kind.STALL,
        sincePs,
        "%s: since %s the send queue of %s, with %s in flight, waits for %s%s"
            .formatted(workloadPath, Format.time(sincePs), flow, inFlight, text, rest));
  }

  public static Finding idleTasks(String workloadPath, int tasks, long nowPs) {
    return new Finding(
        Finding.Kind.STALL,
        nowPs,
        "%s: %s of its tasks wait with no send in flight, and have not returned DONE."
            .formatted(workloadPath, tasks));
  }

  /** For a workload that had not stalled when the run reached its time limit. */
  public static Finding outOfTime(String workloadPath, double progress, long nowPs) {
    return new Finding(
        Finding.Kind.WARNING,
        nowPs,
        "%s was %s%% done, and could still move, when the run ended at %s. Raise time_limit."
            .formatted(workloadPath, (int) (100 * progress), Format.time(nowPs)));
  }
}
