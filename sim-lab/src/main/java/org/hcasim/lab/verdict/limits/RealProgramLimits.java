package org.hcasim.lab.verdict.limits;

import java.util.Optional;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.ScenarioKeys;

/**
 * The limits of a real program, by the names that libibverbs has for them. Its one key is {@code
 * qp.retransmit}.
 */
public final class RealProgramLimits extends KeylessLimits {
  private final String path;
  private final ScenarioKeys keys;

  public RealProgramLimits(String path, ScenarioKeys keys) {
    this.path = path;
    this.keys = keys;
  }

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
    return key.equals("qp.retransmit")
        ? Remedy.setting(keys.set(path + "." + key, value))
        : super.set(key, value, words);
  }
}
