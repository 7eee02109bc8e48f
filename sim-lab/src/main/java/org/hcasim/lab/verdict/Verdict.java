package org.hcasim.lab.verdict;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hcasim.lab.verdict.Evidence.Role;

/**
 * What {@link Ranking} makes of the evidence.
 *
 * @param retries retries that are not the limit, but waste enough time to mention
 * @param next what is expected to be the limit once {@code limit} is relieved
 * @param busiestShare the share of the time for which the busiest hardware or thread was busy
 * @param evidence all that was ranked
 * @param doubt why this run cannot tell whether the remedies would gain
 */
public record Verdict(
    Evidence limit,
    Optional<Evidence> retries,
    Resource next,
    double busiestShare,
    List<Evidence> evidence,
    Optional<Doubt> doubt) {

  Verdict(
      Evidence limit,
      Optional<Evidence> retries,
      Resource next,
      double busiestShare,
      List<Evidence> evidence) {
    this(limit, retries, next, busiestShare, evidence, Optional.empty());
  }

  /** For a run that cannot show its limit, whatever the ranking picked. */
  public Verdict withLimit(Evidence other) {
    Resource busiest = limit.role() == Role.BUSY ? limit.resource() : next;
    return new Verdict(other, retries, busiest, busiestShare, evidence);
  }

  public Verdict doubted(Doubt why) {
    return new Verdict(limit, retries, next, busiestShare, evidence, Optional.of(why));
  }

  /** What should relieve the limit, the surest first; nothing if that is in doubt. */
  public List<Remedy> remedies() {
    return doubt.isPresent() ? List.of() : remediesOf(limit);
  }

  /** The remedies of any of the evidence, with what the resources that are as full need. */
  public List<Remedy> remediesOf(Evidence one) {
    return JointRemedies.of(one, evidence);
  }

  /** For each resource that was measured, the highest share of the time that it took. */
  public Map<Resource, Double> utilization() {
    Map<Resource, Double> shares = new EnumMap<>(Resource.class);
    for (Evidence each : evidence) {
      if (EnumSet.of(Role.BUSY, Role.UNFELT, Role.RETRYING, Role.BLOCKED).contains(each.role())
          || (each.role() == Role.BACKED_UP && each.equals(limit))) {
        shares.merge(each.resource(), each.share(), Math::max);
      }
    }
    return shares;
  }
}
