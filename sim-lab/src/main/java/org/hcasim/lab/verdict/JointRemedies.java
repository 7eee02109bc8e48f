package org.hcasim.lab.verdict;

import java.util.List;
import java.util.Optional;
import org.hcasim.lab.verdict.Evidence.Role;

/**
 * Two resources that are equally full, such as the buses at both ends, must be relieved together.
 * Relieving either alone gains nothing.
 */
final class JointRemedies {
  /** A resource this near to the limit's share would be the limit at once. */
  private static final double AS_FULL = 0.98;

  /** A receiver this busy has little room for a faster sender. */
  private static final double SOON_FULL = 0.75;

  private static final double FILLED_BY_RIVALS = 0.6;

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
            .filter(each -> comesNext(limit, each) || (freesRivals && isBusyBus(each)))
            .toList();
    return limit.remedies().stream().map(remedy -> extend(remedy, next)).distinct().toList();
  }

  private static boolean isBusyBus(Evidence evidence) {
    return evidence.role() == Role.BUSY
        && evidence.resource() == Resource.BUS
        && evidence.share() >= FILLED_BY_RIVALS;
  }

  private static boolean comesNext(Evidence limit, Evidence other) {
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
    // More offered load cannot pass a resource that is full already.
    return (limit.role() == Role.BUSY || limit.role() == Role.OFFERING)
        && other.role() == Role.BUSY
        && other.share() >= AS_FULL * limit.share();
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
