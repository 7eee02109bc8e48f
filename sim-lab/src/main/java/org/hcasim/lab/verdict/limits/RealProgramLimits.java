package org.hcasim.lab.verdict.limits;

import java.util.Optional;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.wording.Vocabulary;

/**
 * The limits of a real program, by the names that libibverbs has for them. Its one key is {@code
 * qp.retransmit}.
 */
public final class RealProgramLimits extends KeylessLimits {
  private final String path;
  private final ScenarioKeys keys;

  public RealProgramLimits(String path, ScenarioKeys keys) {
    super(Vocabulary.LIBIBVERBS);
    this.path = path;
    this.keys = keys;
  }

  @Override
  public Optional<Remedy> set(String key, String value, String words) {
    return key.equals("qp.retransmit")
        ? Remedy.setting(keys.set(path + "." + key, value))
        : super.set(key, value, words);
  }
}
