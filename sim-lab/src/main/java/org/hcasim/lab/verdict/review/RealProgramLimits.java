package org.hcasim.lab.verdict.review;

import java.util.Optional;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Remedy;

/** The limits of a real program, which can set only what libibverbs has, by its names there. */
final class RealProgramLimits extends KeylessLimits {
  @Override
  public Limit reads() {
    return new Limit(
        super.reads().reason(),
        Remedy.list(inWords("raise the QP's max_rd_atomic"), adjust(Adjustment.MORE_QPS)));
  }

  @Override
  public Limit receives() {
    return new Limit(
        super.receives().reason(),
        Remedy.list(inWords("post more receives"), inWords("shorten the QP's min_rnr_timer")));
  }

  @Override
  public Optional<Remedy> set(String key, String value, String words) {
    return key.equals("qp.retransmit") ? Optional.empty() : super.set(key, value, words);
  }
}
