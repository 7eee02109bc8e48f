package org.hcasim.lab.workload.goal;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.lab.workload.goal.file.RankSchedule;
import org.jspecify.annotations.Nullable;

/**
 * Pairs one rank's receives with its messages by source and tag, as MPI does: a message takes the
 * oldest receive that fits it, and a receive the oldest message. Each takes constant time.
 *
 * @param <M> a message; no two may be equal
 */
final class TagMatcher<M> {
  private static final int ANY = RankSchedule.ANY;

  private record Selector(int source, int tag) {}

  private record Posted(long order, int op) {}

  private final Map<Selector, ArrayDeque<Posted>> posted = new HashMap<>();

  /** Each message is listed under every selector that fits it. */
  private final Map<Selector, LinkedHashMap<M, Selector>> unexpected = new HashMap<>();

  private final boolean hasWildcards;
  private long postedCount;

  TagMatcher(boolean hasWildcards) {
    this.hasWildcards = hasWildcards;
  }

  /** Returns the message that a receive takes, or keeps the receive and returns null. */
  @Nullable M post(int op, int source, int tag) {
    Selector wanted = new Selector(source, tag);
    Map<M, Selector> fitting = unexpected.get(wanted);
    if (fitting == null) {
      posted
          .computeIfAbsent(wanted, same -> new ArrayDeque<>(1))
          .add(new Posted(postedCount++, op));
      return null;
    }
    Map.Entry<M, Selector> oldest = fitting.entrySet().iterator().next();
    M message = oldest.getKey();
    for (Selector selector : selectors(oldest.getValue())) {
      Map<M, Selector> listed = unexpected.get(selector);
      if (listed != null && listed.remove(message) != null && listed.isEmpty()) {
        unexpected.remove(selector);
      }
    }
    return message;
  }

  /** Returns the receive that a message takes, or keeps the message and returns -1. */
  int arrive(M message, int source, int tag) {
    Selector exact = new Selector(source, tag);
    Selector best = exact;
    ArrayDeque<Posted> oldest = null;
    for (Selector selector : selectors(exact)) {
      ArrayDeque<Posted> queue = posted.get(selector);
      if (queue != null && (oldest == null || queue.element().order < oldest.element().order)) {
        best = selector;
        oldest = queue;
      }
    }
    if (oldest == null) {
      for (Selector selector : selectors(exact)) {
        unexpected.computeIfAbsent(selector, same -> new LinkedHashMap<>(2)).put(message, exact);
      }
      return -1;
    }
    if (oldest.size() == 1) {
      posted.remove(best);
    }
    return oldest.remove().op;
  }

  /** The messages that no receive has taken, in no order. */
  Stream<M> unexpected() {
    return unexpected.values().stream().flatMap(each -> each.keySet().stream()).distinct();
  }

  private List<Selector> selectors(Selector exact) {
    return hasWildcards
        ? List.of(
            exact,
            new Selector(ANY, exact.tag),
            new Selector(exact.source, ANY),
            new Selector(ANY, ANY))
        : List.of(exact);
  }
}
