package org.hcasim.lab.verdict;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.hcasim.lab.verdict.Evidence.Role;

/**
 * Picks the limit from the evidence. A resource that is nearly always busy is the limit; if there
 * is none, the limit is whatever keeps work from reaching the hardware. Of equal shares, the first
 * in the list wins.
 */
public final class Ranking {
  /** Above this, more work in flight gains next to nothing. */
  private static final double SATURATED = 0.95;

  /** A resource this busy is the limit too, if messages spend enough of their latency in queues. */
  private static final double CROWDED = 0.75;

  /** Retries that take this share of the time are mentioned, whatever the limit is. */
  private static final double WASTEFUL = 0.1;

  /** An open loop kept up if it was still without a backlog after this share of its time. */
  private static final double KEEPING_UP = 0.98;

  private static final double MOSTLY = 0.5;

  private final List<Evidence> evidence;
  private final Evidence busiest;
  private final Evidence retries;

  private Ranking(List<Evidence> evidence) {
    this.evidence = evidence;
    this.busiest = strongest(Role.BUSY).orElseThrow();
    this.retries = strongest(Role.RETRYING).orElseThrow();
  }

  /**
   * Ranks evidence that has two busy resources or more. It must also have the roles {@code
   * RETRYING}, {@code BLOCKED} and {@code FALLBACK}.
   *
   * @param steadyGain the rate without the run's start and end, divided by the mean rate
   * @param queueingShare the share of the mean latency that is above the lowest latency
   */
  public static Verdict rank(List<Evidence> evidence, double steadyGain, double queueingShare) {
    return new Ranking(evidence).verdict(steadyGain, queueingShare);
  }

  private Verdict verdict(double steadyGain, double queueingShare) {
    Evidence limit = strongest(Role.DEADLOCK).orElseGet(() -> limit(steadyGain, queueingShare));
    // In a deadlock the timeouts are a symptom, and no other timeout would help.
    if (limit.role() != Role.DEADLOCK
        && retries.share() >= WASTEFUL
        && retries.resource() != limit.resource()) {
      return new Verdict(
          limit, Optional.of(retries), retries.resource(), busiest.share(), evidence);
    }
    Evidence next =
        strongest(each -> each.role() == Role.BUSY && each.resource() != limit.resource())
            .orElseThrow();
    return new Verdict(limit, Optional.empty(), next.resource(), busiest.share(), evidence);
  }

  private Evidence limit(double steadyGain, double queueingShare) {
    Optional<Evidence> offered = strongest(Role.OFFERING);
    double offering = offered.map(Evidence::share).orElse(0.0);
    Evidence blocked = strongest(Role.BLOCKED).orElseThrow();
    double idle = 1 - busiest.share();
    if (offering >= KEEPING_UP) {
      return offered.orElseThrow();
    }
    // From this share on, halving the retries gains more than doubling a saturated resource.
    if (retries.share() >= MOSTLY) {
      return retries;
    }
    if (busiest.share() * steadyGain >= SATURATED) {
      return busiest;
    }
    if (retries.share() >= Math.max(WASTEFUL, MOSTLY * idle)) {
      return retries;
    }
    if (offering >= MOSTLY) {
      return offered.orElseThrow();
    }
    Optional<Evidence> full = strongest(Role.BACKED_UP).filter(each -> each.share() >= CROWDED);
    if (full.isPresent()) {
      return full.get();
    }
    if (blocked.share() >= MOSTLY) {
      return blocked;
    }
    if (busiest.share() >= CROWDED && queueingShare >= 2 * idle) {
      return busiest;
    }
    return strongest(Role.STARVED)
        .filter(starved -> starved.share() >= MOSTLY * idle)
        .or(() -> strongest(Role.FALLBACK))
        .orElseThrow();
  }

  private Optional<Evidence> strongest(Role role) {
    return strongest(each -> each.role() == role);
  }

  private Optional<Evidence> strongest(Predicate<Evidence> among) {
    return evidence.stream().filter(among).max(Comparator.comparingDouble(Evidence::share));
  }
}
