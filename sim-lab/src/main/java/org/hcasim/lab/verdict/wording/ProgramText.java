package org.hcasim.lab.verdict.wording;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.CaseFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hcasim.core.Finding;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.Status;

/**
 * A program has no keys in the scenario, so its findings name the attributes of its verbs calls.
 */
public final class ProgramText {
  private static final Pattern QP_KEY = Pattern.compile("\\bqp\\.([a-z_]+)");

  /**
   * The keys of a built-in workload that drivers, adapters and the fabric name in their findings.
   */
  private static final Map<String, String> WORDS =
      Map.of(
          "qp.path_mtu", "the QP's path MTU",
          "qp.sl", "the QP's service level",
          "qp.type", "the QP type",
          "cq.entries", "the CQ's size",
          "receiver.depth", "the receive queue's size");

  private static final Pattern WORDED_KEY =
      Pattern.compile(
          WORDS.keySet().stream()
              .map(Pattern::quote)
              .collect(Collectors.joining("|", "(?<![\\w.])(", ")\\b")));

  private ProgramText() {}

  /**
   * Puts words in the place of a built-in workload's keys.
   *
   * @param besideKeys whether the finding may be about a built-in workload too
   */
  public static Finding inWords(Finding finding, boolean besideKeys) {
    return new Finding(finding.kind(), finding.timePs(), inWords(finding.text(), besideKeys));
  }

  /**
   * Makes a program's verbs call. If a driver refuses it, the refusal has words in place of keys.
   */
  public static <T> T refusingInWords(Supplier<T> call) {
    try {
      return call.get();
    } catch (RefusedException refused) {
      RefusedException worded =
          new RefusedException(refused.errno(), inWords(nullToEmpty(refused.getMessage()), false));
      worded.setStackTrace(refused.getStackTrace());
      throw worded;
    }
  }

  private static String inWords(String text, boolean besideKeys) {
    return WORDED_KEY
        .matcher(text)
        .replaceAll(
            key ->
                WORDS.get(key.group()) + (besideKeys ? " ($0, if the workload is built in)" : ""));
  }

  /** Turns {@code qp.rnr_retry} into {@code the QP's rnrRetry}. */
  public static Finding withAttributes(Finding finding) {
    String text =
        QP_KEY
            .matcher(finding.text())
            .replaceAll(
                key ->
                    "the QP's "
                        + CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, key.group(1)));
    return new Finding(finding.kind(), finding.timePs(), text);
  }

  public static Optional<String> usualCause(Status status) {
    return switch (status) {
      case RETRY_EXC_ERR ->
          Optional.of(
              "its retries were used up. Look for drops (the path MTU, fabric.loss, fabric.flow_control, faults), or give the QP a longer timeout or more retries");
      case RNR_RETRY_EXC_ERR ->
          Optional.of(
              "the receiver had no receive posted. Post more receives, or raise rnrRetry or minRnrTimer");
      default -> Optional.empty();
    };
  }
}
