package org.hcasim.hca.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CqResizeTest {
  /**
   * Resizes at random moments, also while CQEs cross the bus and before an earlier ring is empty.
   */
  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "tavor", "arbel", "bnxt_re"})
  void everyCompletionComesOnceAndInOrder(String family) {
    TwoHosts pair = Pairs.of(family).connect(QpType.RC);
    Random random = new Random(1);
    int posted = 0;
    int polled = 0;
    int resizedWithEntries = 0;
    while (polled < 1500) {
      for (int i = random.nextInt(4); i > 0 && posted - polled < 12; i--) {
        pair.a.post(pair.request(posted++, Opcode.RDMA_WRITE, 0, 8));
      }
      pair.scheduler.runUntil(pair.scheduler.nowPs() + random.nextInt(1_500_000));
      if (random.nextInt(5) == 0) {
        int entries = 30 + random.nextInt(100);
        pair.a.cq.resize(entries);
        assertThat(pair.a.cq.grantedEntries()).isGreaterThanOrEqualTo(entries);
        resizedWithEntries += posted > polled ? 1 : 0;
      }
      for (WorkCompletion completion : pair.a.poll(random.nextInt(4))) {
        assertThat(completion.status).isEqualTo(Status.SUCCESS);
        assertThat(completion.wrId).isEqualTo(polled++);
      }
      assertThat(pair.scheduler.nowPs()).isLessThan(10_000_000_000L);
    }
    assertThat(resizedWithEntries).isGreaterThan(100);
    assertThat(pair.a.events()).isEmpty();
  }

  /** The unpolled CQEs lie at each place of the old ring in turn, on its first three passes. */
  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "tavor", "arbel", "bnxt_re"})
  void completionsAreFoundInARingThatHadWrapped(String family) {
    TwoHosts pair = Pairs.of(family).connect(QpType.RC);
    pair.a.cq.resize(3);
    for (int polledBefore = 0; polledBefore < 24; polledBefore++) {
      for (int i = 0; i < polledBefore; i++) {
        pair.postAndRun(pair.list(1, Opcode.RDMA_WRITE, 8));
        assertThat(pair.a.poll()).hasSize(1);
      }
      pair.postAndRun(pair.list(3, Opcode.RDMA_WRITE, 8));
      pair.a.cq.resize(3);
      assertThat(pair.a.poll()).extracting(each -> each.wrId).containsExactly(0L, 1L, 2L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "tavor", "arbel", "bnxt_re"})
  void aCqCannotShrinkBelowItsUnpolledCompletions(String family) {
    TwoHosts pair = Pairs.of(family).connect(QpType.RC);
    pair.postAndRun(pair.list(5, Opcode.RDMA_WRITE, 8));
    Pairs.assertRefused(Errno.EINVAL, "the 5 that have not been polled", () -> pair.a.cq.resize(2));
    pair.a.cq.resize(7);
    assertThat(pair.a.poll(1)).hasSize(1);
    pair.a.qp.modify(QpState.RESET, new QpAttributes());
    assertThat(pair.a.poll()).isEmpty();
  }
}
