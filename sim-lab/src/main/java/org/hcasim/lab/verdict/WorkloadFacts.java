package org.hcasim.lab.verdict;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What was measured of a workload as a whole.
 *
 * @param path the workload's place in the scenario, such as {@code workloads.bulk}
 * @param messages those that were measured
 * @param spanPs the measured time, which leaves out the warm-up
 * @param keptUpShare the share of its time that had passed when the last message that met no
 *     backlog fell due
 * @param queueingShare the share of the mean latency that is above the lowest latency
 * @param steadyGain the rate without the run's start and end, divided by the mean rate
 * @param fetchesLag whether a request waits for several WQE fetches before its own begins
 * @param stagesPs the mean time of a message in each stage, by the stage's name
 * @param medianLatencyPs 0 if no message was measured
 * @param longestStage the stage in which a posted message spends most time; null if none was
 *     measured
 */
public record WorkloadFacts(
    String path,
    long messages,
    long spanPs,
    double keptUpShare,
    double queueingShare,
    double steadyGain,
    boolean fetchesLag,
    Map<String, Long> stagesPs,
    long medianLatencyPs,
    @Nullable String longestStage) {

  public long meanLatencyPs() {
    return stagesPs.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The mean time for which a message is in flight, without its wait to be posted. */
  public long tripPs() {
    return meanLatencyPs() - stagesPs.getOrDefault("offered_wait", 0L);
  }

  /** The share of the mean latency that is spent in these stages. */
  public double latencyShare(List<String> stages) {

    long partPs =
        stages.stream().mapToLong(name -> Objects.requireNonNull(stagesPs.get(name))).sum();
    return (double) partPs / Math.max(1, meanLatencyPs());
  }
}
