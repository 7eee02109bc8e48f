package org.hcasim.lab.verdict.limits;

import java.util.Optional;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.wording.Vocabulary;

/** The limits of a program, which has no keys. Its advice is in words. */
public class KeylessLimits implements WorkloadLimits {
  private final Vocabulary vocabulary;

  public KeylessLimits(Vocabulary vocabulary) {
    this.vocabulary = vocabulary;
  }

  @Override
  public Limit window(int growth) {
    return new Limit("", Remedy.list(inWords("keep more requests in flight")));
  }

  @Override
  public Limit reads() {
    return new Limit(
        KeyedLimits.ALL_READS_OUTSTANDING,
        Remedy.list(inWords("raise qp.max_rd_atomic"), adjust(Adjustment.MORE_QPS)));
  }

  @Override
  public Limit receives() {
    return new Limit(
        "runs out of receives",
        Remedy.list(inWords("post more receives"), inWords("shorten qp.min_rnr_timer")));
  }

  @Override
  public Optional<Remedy> moreLoad() {
    return Optional.empty();
  }

  @Override
  public Optional<Remedy> longerRun() {
    return Remedy.inWords(Kind.MEASUREMENT, "let the program run for longer");
  }

  @Override
  public Optional<Remedy> adjust(Adjustment adjustment) {
    return inWords(adjustment.words);
  }

  @Override
  public Optional<Remedy> multiplyQps(int factor) {
    return inWords(factor > 1 ? "open a QP on each port" : "");
  }

  @Override
  public Optional<Remedy> ackTimeout(long leastPs, long outagePs, boolean shorter) {
    return inWords((shorter ? "shorten" : "lengthen") + " the QP's ACK timeout");
  }

  @Override
  public Optional<Remedy> set(String key, String value, String words) {
    return inWords(words);
  }

  /** It is not known, so no remedy is ruled out for it. */
  @Override
  public long largestPayloadBytes() {
    return Long.MAX_VALUE;
  }

  @Override
  public boolean sendsAtomics() {
    return true;
  }

  @Override
  public boolean isAnswered() {
    return true;
  }

  @Override
  public boolean flowsWaitForEachOther() {
    return false;
  }

  private Optional<Remedy> inWords(String words) {
    return Remedy.inWords(Kind.SOFTWARE, vocabulary.reword(words))
        .filter(unused -> !words.isEmpty());
  }
}
