package org.hcasim.lab.verdict.probe.queue;

import static org.hcasim.core.Format.wholePercent;

import com.google.common.math.IntMath;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Evidence.Where;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * The time for which a send queue has nothing to send, because the program keeps too little in
 * flight. It reports last, since the other evidence says how much more the hardware could carry.
 */
public final class WindowProbe {
  public static final int MOST_GROWTH = 16;
  private static final double FULL = 0.9;

  /** Messages that queue for less of their latency than this leave no window for a higher rate. */
  private static final double SPARE_WINDOW = 1.0 / 3;

  private final Totals totals;

  public WindowProbe(Totals totals) {
    this.totals = totals;
  }

  public void report(JudgedFlow flow, List<Evidence> others, Consumer<Evidence> evidence) {
    double busiest =
        others.stream()
            .filter(each -> each.role() == Role.BUSY)
            .mapToDouble(Evidence::share)
            .max()
            .orElse(0);
    int growth =
        IntMath.ceilingPowerOfTwo((int) Math.max(2, Math.min(MOST_GROWTH, Math.ceil(1 / busiest))));
    Limit limit = flow.limits().window(growth);
    Where where = flow.source().atHost();
    String stage = flow.workload().longestStage();
    boolean receiverIsBusier =
        others.stream().anyMatch(each -> each.role() == Role.UNFELT && each.share() > busiest);
    String idle =
        "nothing %s%sis busy more than %s of the time"
            .formatted(
                flow.limits().unprobedHardware().map(own -> "outside " + own + " ").orElse(""),
                receiverIsBusier ? "that the sender waits for " : "",
                wholePercent(busiest));
    String cause =
        stage == null
            ? "No message was measured"
            : "Too little is in flight to cover a round trip, whose longest stage is %s, and %s"
                .formatted(stage, idle);
    evidence.accept(
        new Evidence(
            Resource.WINDOW,
            Role.STARVED,
            where,
            stage == null ? 1 : starved(flow),
            limit.reason().isEmpty() ? cause : cause + ": " + limit.reason(),
            limit.remedies()));
    if (busiest >= FULL
        && flow.workload().queueingShare() < SPARE_WINDOW
        && flow.limits().moreLoad().isEmpty()) {
      List<Remedy> wider =
          flow.limits().window(2).remedies().stream()
              .limit(1)
              .filter(remedy -> remedy.changes(flow.workload().path() + ".depth"))
              .toList();
      evidence.accept(
          new Evidence(
              Resource.WINDOW,
              Role.AT_RISK,
              where,
              0,
              "The window barely covers a round trip",
              wider));
    }
    String unknown =
        "No resource accounts for the rate: the send queue seldom runs out of work, and " + idle;
    evidence.accept(new Evidence(Resource.UNKNOWN, Role.FALLBACK, where, 1, unknown, List.of()));
  }

  /** A fetch that keeps up with the posts is a part of the round trip that more requests hide. */
  private double starved(JudgedFlow flow) {
    QpView qp = flow.source().qp();
    long atWorkPs =
        Stream.of(Wait.values())
            .filter(wait -> wait != Wait.IDLE && wait != Wait.OUTSTANDING)
            // A program's QP is not ready once it is closed, which is after the measured time.
            .filter(wait -> wait != Wait.NOT_READY)
            .filter(wait -> wait != Wait.FETCH || flow.workload().fetchesLag())
            .mapToLong(wait -> totals.waitedPs(qp, wait))
            .sum();
    return 1 - flow.share(atWorkPs);
  }
}
