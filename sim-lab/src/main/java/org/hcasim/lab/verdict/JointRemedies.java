package org.hcasim.lab.verdict;

import java.util.List;
import java.util.Optional;
import org.hcasim.lab.verdict.Evidence.Role;

/**
 * Two resources that are equally full, such as the buses at both ends, must be relieved together.
 * Relieving either alone gains nothing.
 */
final class JointRemedies {
  /** A resource this near to the limit's share leaves next to nothing to gain. */
  private static final double AS_FULL = 0.9;

  /** Hardware this busy has done other QPs' work while the flow waited, or has made it wait. */
  private static final double NEARLY_FULL = 0.8;

  /** A receiver this busy has little room for a faster sender. */
  private static final double SOON_FULL = 0.75;

  private static final double OFTEN = 0.1;

  private JointRemedies() {}

  /** The remedies of the limit, each with what the resources that are as full or at risk need. */
  static List<Remedy> of(Evidence limit, List<Evidence> evidence) {
    // The senders that share a relieved link or receiver speed up too, and would queue at a bus.
    boolean freesRivals =
        limit.resource() == Resource.CONGESTION
            || evidence.stream()
                .anyMatch(each -> each.role() == Role.UNFELT && comesNext(limit, each));
    List<Evidence> next =
        evidence.stream()
            .filter(each -> comesNext(limit, each) || (freesRivals && isBusAtRisk(each)))
            .toList();
    return limit.remedies().stream()
        .map(remedy -> extend(remedy, next))
        .map(joint -> extend(joint, triggeredBy(joint, evidence)))
        .distinct()
        .toList();
  }

  private static List<Evidence> triggeredBy(Remedy remedy, List<Evidence> evidence) {
    return evidence.stream()
        .filter(each -> each.trigger().filter(by -> by.isPulledBy(remedy)).isPresent())
        .toList();
  }

  private static boolean isOfFault(Evidence evidence) {
    return withKeys(evidence).stream()
        .limit(1)
        .anyMatch(each -> main(each).path().startsWith("faults"));
  }

  /** A bus is at risk only from other workloads, since a workload's own flows add to its rate. */
  private static boolean isBusAtRisk(Evidence evidence) {
    return evidence.role() == Role.AT_RISK && evidence.resource() == Resource.BUS;
  }

  private static boolean comesNext(Evidence limit, Evidence other) {
    if (other.trigger().isPresent()) {
      return false;
    }
    if (other.role() == Role.FRAGILE) {
      return true;
    }
    if (other.role() == Role.AT_RISK) {
      // Faster hardware puts no more in flight, and so touches no more pages.
      boolean widens = limit.role() != Role.BUSY || limit.resource() == Resource.CPU;
      return limit.role() != Role.RETRYING
          && other.resource() != limit.resource()
          && (widens || other.resource() != Resource.MEMORY);
    }
    if (other.role() == Role.UNFELT) {
      // A faster sender would fill the buffers before it, and then be held back.
      return other.resource() != Resource.RECEIVER && other.share() >= SOON_FULL;
    }
    if (other.role() == Role.BLOCKED) {
      // A wider window only queues more requests behind the same rule.
      return limit.role() == Role.STARVED && other.share() >= OFTEN;
    }
    if (other.role() == Role.RETRYING) {
      // Without the one kind of retry, the sender meets the other more often.
      return limit.role() == Role.RETRYING && other.share() >= OFTEN;
    }
    if (limit.role() == Role.RETRYING || limit.role() == Role.BACKED_UP) {
      // A link is also filled by what is sent again, and held by what backs up.
      return other.role() == Role.BUSY
          && other.share() >= NEARLY_FULL
          && (!other.where().path().equals("fabric") || isOfFault(other));
    }
    // Neither more load nor a wider window can pass a resource that is full already.
    boolean sharesCompare = limit.role() == Role.BUSY || limit.role() == Role.OFFERING;
    return other.role() == Role.BUSY
        && limit.role() != Role.DEADLOCK
        && other.share() >= AS_FULL * (sharesCompare ? limit.share() : 1);
  }

  private static Remedy extend(Remedy remedy, List<Evidence> next) {
    Remedy joint = remedy;
    for (Evidence other : next) {
      if (!remedy.changes().isEmpty() && !relieves(joint, other)) {
        joint = nearest(remedy, other).map(joint::with).orElse(joint);
      }
    }
    return joint;
  }

  private static boolean relieves(Remedy remedy, Evidence other) {
    return withKeys(other).stream().anyMatch(each -> remedy.changes(main(each).path()));
  }

  /** The same key at the other end, if there is one. */
  private static Optional<Remedy> nearest(Remedy remedy, Evidence other) {
    return withKeys(other).stream()
        .filter(each -> main(each).key().equals(main(remedy).key()))
        .findFirst()
        .or(() -> withKeys(other).stream().findFirst());
  }

  private static List<Remedy> withKeys(Evidence evidence) {
    return evidence.remedies().stream().filter(each -> !each.changes().isEmpty()).toList();
  }

  private static KeyChange main(Remedy remedy) {
    return remedy.changes().get(0);
  }
}
