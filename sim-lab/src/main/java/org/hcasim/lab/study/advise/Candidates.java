package org.hcasim.lab.study.advise;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.Verdict;

/** Picks the remedies that are worth a run from one run's evidence, the likeliest first. */
final class Candidates {
  /** A resource that is busy or waited for less of the time than this holds nothing up. */
  private static final double NOTABLE_USE = 0.5;

  /** A shorter stage, or fewer retries, leave too little to gain. */
  private static final double NOTABLE_DELAY = 0.03;

  private Candidates() {}

  static List<Remedy> of(Result result, Aim aim) {
    Verdict verdict = result.verdicts().get(aim.workload());
    if (verdict == null) {
      return List.of();
    }
    // With a full resource, a shorter round trip moves no more messages.
    boolean delaysMatter = aim.isLowered() || verdict.limit().role() != Role.BUSY;
    List<Evidence> others =
        verdict.evidence().stream()
            .filter(each -> !each.equals(verdict.limit()) && isNotable(each, delaysMatter))
            .sorted(Comparator.comparingDouble(Evidence::share).reversed())
            .toList();
    List<Remedy> remedies = new ArrayList<>(verdict.remediesOf(verdict.limit()));
    remedies.addAll(easierAlone(verdict.limit().remedies(), remedies));
    remedies.addAll(NcclChoices.of(result, aim));
    // The first remedy of each resource comes before the second of any.
    int most = others.stream().mapToInt(each -> each.remedies().size()).max().orElse(0);
    for (int rank = 0; rank < most; rank++) {
      for (Evidence each : others) {
        each.remedies().stream().skip(rank).limit(1).forEach(remedies::add);
      }
    }
    result.verdicts().values().stream()
        .filter(other -> !other.equals(verdict))
        .flatMap(other -> other.remediesOf(other.limit()).stream().limit(1))
        .forEach(remedies::add);
    return remedies.stream()
        .filter(remedy -> remedy.kind() != Kind.MEASUREMENT && !remedy.changes().isEmpty())
        .distinct()
        .toList();
  }

  /** A program's own change is worth a run without the hardware that was joined to it. */
  private static List<Remedy> easierAlone(List<Remedy> alone, List<Remedy> joint) {
    return alone.stream()
        .filter(
            one ->
                joint.stream()
                    .noneMatch(
                        each ->
                            each.kind() == one.kind() && each.changes().containsAll(one.changes())))
        .toList();
  }

  private static boolean isNotable(Evidence evidence, boolean delaysMatter) {
    return switch (evidence.role()) {
      case DELAY -> delaysMatter && evidence.share() >= NOTABLE_DELAY;
      case RETRYING -> evidence.share() >= NOTABLE_DELAY;
      default -> evidence.share() >= NOTABLE_USE;
    };
  }
}
