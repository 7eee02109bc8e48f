package org.hcasim.lab.nccl;

import java.util.List;
import java.util.stream.Collectors;
import org.hcasim.core.param.Names;
import org.hcasim.lab.cluster.HostLabels;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.wording.VerdictText;

/**
 * What set the time of one size: its verdict, with the advice that {@code --set} can follow.
 *
 * @param key the first that would relieve it, which tells two limits of one resource apart
 */
record Limit(String resource, String key, String where, String explanation) {
  private static final int NAMED_REMEDIES = 2;
  private static final Limit IN_ONE_NODE =
      new Limit("node", "", "", "No data leaves the node, so its GPUs and NVLink set the time.");

  static Limit of(Timing timing, HostLabels labels) {
    Verdict verdict = timing.verdict();
    if (verdict == null) {
      return IN_ONE_NODE;
    }
    Evidence limit = verdict.limit();
    String explanation =
        explain(limit, verdict.remedies())
            + verdict.doubt().map(doubt -> " " + doubt.reason() + ".").orElse("")
            + verdict
                .retries()
                .map(each -> " " + explain(each, verdict.remediesOf(each)))
                .orElse("");
    String key =
        limit.remedies().stream()
            .flatMap(remedy -> remedy.changes().stream())
            .map(KeyChange::path)
            .findFirst()
            .orElse("");
    return new Limit(
        Names.of(limit.resource()), key, limit.where().name(), labels.addedTo(explanation));
  }

  boolean isLike(Limit other) {
    return resource.equals(other.resource) && key.equals(other.key);
  }

  private static String explain(Evidence evidence, List<Remedy> remedies) {
    String advice =
        remedies.stream()
            .filter(remedy -> remedy.changes().stream().allMatch(c -> JobScenario.canSet(c.path())))
            .limit(NAMED_REMEDIES)
            .map(VerdictText::advice)
            .collect(Collectors.joining("; or "));
    return evidence.cause() + (advice.isEmpty() ? "" : "; " + advice) + ".";
  }
}
