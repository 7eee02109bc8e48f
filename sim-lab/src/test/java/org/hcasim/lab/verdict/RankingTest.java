package org.hcasim.lab.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Evidence.Where;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/verdicts.md, on either side of each threshold. */
class RankingTest {
  @ParameterizedTest
  @CsvSource({
    // busy, retrying, blocked, offering, steady gain, queueing, limit
    "1.00, 0.90, 0.00, 0.98, 1.00, 0.00, OFFERED_LOAD",
    "1.00, 0.50, 0.00, 0.97, 1.00, 0.00, RETRANSMIT",
    "0.95, 0.49, 0.00, 0.97, 1.00, 0.00, BUS",
    "0.94, 0.00, 0.00, 0.00, 1.00, 0.00, WINDOW",
    "0.80, 0.00, 0.00, 0.00, 1.20, 0.00, BUS",
    "0.92, 0.09, 0.00, 0.00, 1.00, 0.50, BUS",
    "0.92, 0.10, 0.00, 0.00, 1.00, 0.50, RETRANSMIT",
    "0.50, 0.25, 0.90, 0.50, 1.00, 0.00, RETRANSMIT",
    "0.50, 0.24, 0.90, 0.50, 1.00, 0.00, OFFERED_LOAD",
    "0.75, 0.00, 0.50, 0.49, 1.00, 0.50, READ_LIMIT",
    "0.75, 0.00, 0.49, 0.00, 1.00, 0.50, BUS",
    "0.75, 0.00, 0.00, 0.00, 1.00, 0.49, WINDOW",
    "0.74, 0.00, 0.00, 0.00, 1.00, 0.99, WINDOW",
    "0.61, 0.00, 0.00, 0.00, 1.00, 0.00, WINDOW",
    "0.59, 0.00, 0.00, 0.00, 1.00, 0.00, UNKNOWN",
  })
  void theFirstRuleThatHoldsGivesTheLimit(
      double busy,
      double retrying,
      double blocked,
      double offering,
      double steadyGain,
      double queueing,
      Resource limit) {
    Verdict verdict =
        Ranking.rank(evidence(busy, retrying, blocked, offering), steadyGain, queueing);

    assertThat(verdict.limit().resource()).isEqualTo(limit);
  }

  @Test
  void nextIsTheBusiestOtherResourceUnlessRetriesTakeATenth() {
    Verdict few = Ranking.rank(evidence(1, 0.09, 0, 0), 1, 0);
    Verdict many = Ranking.rank(evidence(1, 0.1, 0, 0), 1, 0);

    assertThat(few.next()).isEqualTo(Resource.CPU);
    assertThat(few.retries()).isEmpty();
    assertThat(many.next()).isEqualTo(Resource.RETRANSMIT);
    assertThat(many.retries()).isPresent();
  }

  @Test
  void aDeadlockOutranksEverythingAndItsRetriesAreNotMentioned() {
    List<Evidence> evidence = evidence(1, 0.9, 0.9, 1);
    evidence.add(of(Resource.CONGESTION, Role.DEADLOCK, 1));

    Verdict verdict = Ranking.rank(evidence, 1, 0);

    assertThat(verdict.limit().resource()).isEqualTo(Resource.CONGESTION);
    assertThat(verdict.retries()).isEmpty();
  }

  @Test
  void ofEqualSharesTheFirstWins() {
    List<Evidence> evidence = evidence(1, 0, 0, 0);
    evidence.add(of(Resource.LINK, Role.BUSY, 1));

    assertThat(Ranking.rank(evidence, 1, 0).limit().resource()).isEqualTo(Resource.BUS);
  }

  @Test
  void utilizationHasTheHighestShareOfEachMeasuredResource() {
    assertThat(Ranking.rank(evidence(0.6, 0.2, 0.3, 0.4), 1, 0).utilization())
        .isEqualTo(
            Map.of(
                Resource.CPU,
                0.1,
                Resource.BUS,
                0.6,
                Resource.RETRANSMIT,
                0.2,
                Resource.READ_LIMIT,
                0.3));
  }

  private static List<Evidence> evidence(
      double busy, double retrying, double blocked, double offering) {
    return new ArrayList<>(
        List.of(
            of(Resource.CPU, Role.BUSY, 0.1),
            of(Resource.BUS, Role.BUSY, busy),
            of(Resource.BUS, Role.BUSY, busy / 2),
            of(Resource.RETRANSMIT, Role.RETRYING, retrying),
            of(Resource.READ_LIMIT, Role.BLOCKED, blocked),
            of(Resource.OFFERED_LOAD, Role.OFFERING, offering),
            of(Resource.WINDOW, Role.STARVED, 0.2),
            of(Resource.UNKNOWN, Role.FALLBACK, 1)));
  }

  private static Evidence of(Resource resource, Role role, double share) {
    return new Evidence(resource, role, new Where("a", "hosts.a"), share, "busy", List.of());
  }
}
