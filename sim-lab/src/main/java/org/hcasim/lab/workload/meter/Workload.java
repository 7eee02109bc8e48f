package org.hcasim.lab.workload.meter;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.wording.Vocabulary;

/**
 * A workload in a run, built in or written in Java. Its methods look at many hosts, so call them
 * only in a control action or while the engine is not running.
 */
public interface Workload {
  Meter meter();

  /**
   * When it had nothing more to post and nothing in flight, whatever became of it; {@link
   * Time#NEVER} until then.
   */
  long endPs();

  default boolean isFinished() {
    return endPs() != Time.NEVER;
  }

  /** The share of its work that is done, from 0 to 1. */
  double progress();

  /** Why it cannot go on, for a run that has ended although this workload has not finished. */
  List<Finding> explainStall();

  /** The longest that one of its threads can sleep on a completion that has come. */
  long longestNapPs();

  /** Ends it, after the run: its fields of the result. Call this before {@link #findings}. */
  WorkloadResult conclude();

  /** What makes the run fail, once it has concluded. */
  default List<Finding> failures() {
    return meter().failures();
  }

  /** Whether this CQ is a real program's, whose overrun is for the program to judge. */
  default boolean judgesOverrunOf(AdapterView adapter, int cqn) {
    return false;
  }

  /** What its programs printed, by the names of the files for it, once it has concluded. */
  default Map<String, String> printed() {
    return Map.of();
  }

  /** What findings call the settings of its queues. */
  default Vocabulary vocabulary() {
    return Vocabulary.KEYS;
  }

  /** What its numbers do not say, failures and stalls aside. */
  List<Finding> findings();

  /** The evidence behind its bottleneck, once it has concluded; empty if it made no QP. */
  Optional<Verdict> verdict();

  /** Closes any file that it reads. */
  default void close() {}
}
