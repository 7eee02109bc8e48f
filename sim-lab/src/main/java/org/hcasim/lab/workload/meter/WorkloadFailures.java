package org.hcasim.lab.workload.meter;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.hcasim.core.Finding;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.result.workload.FlowsResult.State;
import org.hcasim.lab.verdict.wording.FailureText;
import org.jspecify.annotations.Nullable;

/**
 * A workload's error completions, and its first few failures by time and then by flow. Failures are
 * rare, so all partitions share this object. What it keeps does not depend on the order of calls.
 */
final class WorkloadFailures {
  private static final int MAX_KEPT = 3;

  /** In place of a flow's number, for a failure that is not an error completion. */
  private static final int NO_FLOW = Integer.MAX_VALUE;

  private static final Comparator<Failure> ORDER =
      Comparator.comparingLong(Failure::timePs)
          .thenComparingInt(Failure::flow)
          .thenComparing(Failure::text);

  private record Failure(long timePs, int flow, String text) {}

  private final String path;
  private final Map<Status, Long> errors = new EnumMap<>(Status.class);
  private final NavigableSet<Failure> first = new TreeSet<>(ORDER);
  private @Nullable Failure firstFlush;
  private BiFunction<Status, Long, Optional<String>> knownCause =
      (status, timePs) -> Optional.empty();
  private LongConsumer listener = timePs -> {};

  WorkloadFailures(String path) {
    this.path = path;
  }

  void explainErrorsBy(BiFunction<Status, Long, Optional<String>> cause) {
    knownCause = cause;
  }

  void onFailure(LongConsumer action) {
    listener = action;
  }

  synchronized void add(long timePs, String text) {
    listener.accept(timePs);
    keep(new Failure(timePs, NO_FLOW, text));
  }

  /** The flow's oldest message has ended in this status. Its state is still that from before. */
  synchronized void addErrorCompletion(FlowMeter flow, Status status, long timePs) {
    listener.accept(timePs);
    errors.merge(status, 1L, Long::sum);
    if (status != Status.WR_FLUSH_ERR) {
      keep(describe(flow, status, timePs));
    } else if (flow.state() != State.FAILED) {
      Failure flush = describe(flow, status, timePs);
      if (firstFlush == null || ORDER.compare(flush, firstFlush) < 0) {
        firstFlush = flush;
      }
    }
  }

  Map<Status, Long> errors() {
    return Collections.unmodifiableMap(errors);
  }

  /** A flush follows from some other failure, so it is told only if none is known by its time. */
  List<Finding> findings() {
    NavigableSet<Failure> told = new TreeSet<>(first);
    if (firstFlush != null && (told.isEmpty() || firstFlush.timePs < told.first().timePs)) {
      told.add(firstFlush);
    }
    return told.stream()
        .limit(MAX_KEPT)
        .map(failure -> FailureText.finding(path, failure.timePs, failure.text))
        .toList();
  }

  private Failure describe(FlowMeter flow, Status status, long timePs) {
    Optional<String> cause = knownCause.apply(status, timePs);
    String text = FailureText.errorCompletion(flow.closed(), flow.name(), status, timePs, cause);
    return new Failure(timePs, flow.number, text);
  }

  private void keep(Failure failure) {
    first.add(failure);
    if (first.size() > MAX_KEPT) {
      first.pollLast();
    }
  }
}
