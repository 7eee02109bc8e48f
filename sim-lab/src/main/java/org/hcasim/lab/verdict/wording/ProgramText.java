package org.hcasim.lab.verdict.wording;

import static com.google.common.base.Strings.nullToEmpty;

import java.util.Optional;
import java.util.function.Supplier;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.Status;

/** Why a program's verbs call was refused, or its request failed, in {@link Vocabulary#JAVA}. */
public final class ProgramText {
  private ProgramText() {}

  /**
   * Makes a program's verbs call. If a driver refuses it, the refusal has words in place of keys.
   */
  public static <T> T refusingInWords(Supplier<T> call) {
    try {
      return call.get();
    } catch (RefusedException refused) {
      RefusedException worded =
          new RefusedException(
              refused.errno(), Vocabulary.JAVA.reword(nullToEmpty(refused.getMessage())));
      worded.setStackTrace(refused.getStackTrace());
      throw worded;
    }
  }

  public static Optional<String> usualCause(Status status) {
    Optional<String> cause =
        switch (status) {
          case RETRY_EXC_ERR -> Optional.of(FailureText.RETRIES_USED_UP);
          case RNR_RETRY_EXC_ERR ->
              Optional.of(
                  "the receiver had no receive posted. Post more receives, or raise qp.rnr_retry or qp.min_rnr_timer");
          default -> Optional.empty();
        };
    return cause.map(Vocabulary.JAVA::reword);
  }
}
