package org.hcasim.lab.verdict.wording;

import com.google.common.base.Ascii;
import org.hcasim.core.Finding;
import org.hcasim.core.Finding.Kind;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;

/**
 * The findings of a workload of real programs. A {@code program} is a name such as {@code rping on
 * client}, and the text beside it continues a sentence that starts with that name.
 */
public record RealProgramText(String workloadPath) {
  private static final int MAX_QUOTED = 200;

  /** Why a program had not exited when the run ended. */
  public enum Unfinished {
    STALLED(
        ", and nothing is left that could end the wait. If it should never exit, make it a daemon."),
    OUT_OF_TIME(" at the end of the run."),
    AFTER_FAILURE(". It was killed after that failure.");

    private final String ending;

    Unfinished(String ending) {
      this.ending = ending;
    }
  }

  /** Quotes the last line of {@code errors}, which is its standard error. */
  public Finding failed(String program, String how, long timePs, String errors) {
    String lastWords =
        errors
            .lines()
            .filter(line -> !line.isBlank())
            .reduce((earlier, later) -> later)
            .map(line -> Names.printable(Ascii.truncate(line.strip(), MAX_QUOTED, "...")))
            .map(line -> " Its standard error ends with: " + line)
            .orElse("");
    return about(
        program, Kind.FAILURE, timePs, how + ", at " + Format.time(timePs) + "." + lastWords);
  }

  public Finding unfinished(String program, String activity, Unfinished why, long nowPs) {
    return about(program, Kind.STALL, nowPs, activity + why.ending);
  }

  public Finding notice(String program, String text, long timePs) {
    return Vocabulary.LIBIBVERBS.reword(about(program, Kind.WARNING, timePs, text));
  }

  /** {@code problem} starts with the metric's key. */
  public Finding noMetric(String problem, long nowPs) {
    return new Finding(Kind.WARNING, nowPs, workloadPath + "." + problem);
  }

  public Finding unusedVariable(String name) {
    String text = ".variables." + name + " has no effect: no command or env has ${" + name + "}.";
    return new Finding(Kind.NO_EFFECT, 0, workloadPath + text);
  }

  public Finding peerGoesBack(String peerPath, long nowPs) {
    return new Finding(
        Kind.WARNING,
        nowPs,
        "%s.qp.retransmit is selective, but its programs connect to those of %s, where it is go_back_n. Selective retransmission needs both ends: an end with go_back_n drops each packet that comes early, and sends all again from a lost one on. Give both workloads the same value."
            .formatted(workloadPath, peerPath));
  }

  public Finding unverified() {
    return new Finding(
        Kind.NO_EFFECT,
        0,
        "verify_data has no effect on "
            + workloadPath
            + ": programs send bytes of their own, which only they can check.");
  }

  /** What would fail a built-in workload is left to a program to judge. */
  public static Finding asWarning(Finding failure) {
    return Vocabulary.LIBIBVERBS.reword(
        new Finding(Kind.WARNING, failure.timePs(), failure.text()));
  }

  /** For the verdict, without a full stop. */
  public static String paused(double share) {
    return "The programs' send queues were all empty for %s of the time, in pauses too long for the mean rate to show a limit. If the programs have several phases, run one alone"
        .formatted(Format.wholePercent(share));
  }

  public static String takenUp(double share) {
    return "A thread that posts is asleep, looping on the clock or in a verbs call for %s of the time, so its own work or pace may set the rate, and more requests in flight may not raise it"
        .formatted(Format.wholePercent(share));
  }

  public static String paced(double share) {
    return "A thread that posts waits for the clock for %s of the time, so its own pace may set the rate. More requests in flight help only if that wait stands for work on each request"
        .formatted(Format.wholePercent(share));
  }

  public static String tooFew(long messages) {
    return "With %s completed, the traffic is too short to show what limits its rate"
        .formatted(Format.count(messages, "send request"));
  }

  private Finding about(String program, Kind kind, long timePs, String text) {
    return new Finding(kind, timePs, workloadPath + ": " + program + " " + text);
  }
}
