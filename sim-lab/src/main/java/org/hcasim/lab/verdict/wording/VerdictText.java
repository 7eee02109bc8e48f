package org.hcasim.lab.verdict.wording;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Doubt;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Verdict;

/** Turns a verdict into the result's {@code bottleneck}: what was measured, and what to change. */
public final class VerdictText {
  /** {@code advise} tries the rest too. */
  private static final int NAMED_REMEDIES = 2;

  private VerdictText() {}

  public static Bottleneck bottleneck(Verdict verdict) {
    Evidence limit = verdict.limit();
    String explanation =
        explain(limit, verdict.remedies())
            + verdict.doubt().map(VerdictText::doubt).orElse("")
            + verdict
                .retries()
                .map(each -> " " + explain(each, verdict.remediesOf(each)))
                .orElse("");
    return new Bottleneck(
        limit.resource(), limit.where().name(), explanation, verdict.next(), verdict.utilization());
  }

  /** For a workload that failed or stalled: its limit until then is not what matters. */
  public static Bottleneck cutShort(Bottleneck limit) {
    String text = "The workload was cut short, so see the findings first. " + limit.explanation();
    return new Bottleneck(limit.resource(), limit.where(), text, limit.next(), limit.utilization());
  }

  /** Such as {@code raise workloads.w.depth to 8, with receiver.depth 32}. */
  public static String advice(Remedy remedy) {
    if (remedy.changes().isEmpty()) {
      return remedy.words();
    }
    KeyChange main = remedy.changes().get(0);
    List<String> others = new ArrayList<>();
    for (int i = 1; i < remedy.changes().size(); i++) {
      KeyChange change = remedy.changes().get(i);
      boolean sameOwner = change.owner().equals(remedy.changes().get(i - 1).owner());
      others.add((sameOwner ? change.key() : change.path()) + " " + change.value());
    }
    String companions = Format.listed(others);
    return "%s %s to %s%s"
        .formatted(
            Names.of(main.direction()),
            main.path(),
            main.value(),
            companions.isEmpty() ? "" : ", with " + companions);
  }

  private static String doubt(Doubt doubt) {
    String longer =
        doubt
            .longerRun()
            .map(remedy -> " For a firmer verdict, " + advice(remedy) + ".")
            .orElse("");
    return " " + doubt.reason() + "; hcasim advise tries the changes." + longer;
  }

  private static String explain(Evidence evidence, List<Remedy> remedies) {
    String advice =
        remedies.stream()
            .limit(NAMED_REMEDIES)
            .map(VerdictText::advice)
            .collect(Collectors.joining("; or "));
    return evidence.cause() + (advice.isEmpty() ? "" : "; " + advice) + ".";
  }
}
