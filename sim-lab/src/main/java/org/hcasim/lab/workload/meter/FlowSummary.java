package org.hcasim.lab.workload.meter;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.hcasim.core.Time;
import org.hcasim.core.stat.Rounding;
import org.hcasim.lab.result.workload.FlowsResult;
import org.hcasim.lab.result.workload.FlowsResult.SlowFlow;
import org.hcasim.lab.result.workload.FlowsResult.Spread;
import org.hcasim.lab.result.workload.FlowsResult.State;
import org.hcasim.lab.result.workload.WorkloadResult.Throughput;
import org.jspecify.annotations.Nullable;

/** A workload's flows side by side. A flow is the messages of one QP. */
final class FlowSummary {
  private static final int LISTED = 32;
  private static final int WITH_TIMELINE = 8;

  /** Stands for a figure that does not exist. It sorts after every number. */
  private static final double NONE = Double.NaN;

  private final List<FlowMeter> flows;
  private final long offeredUntilPs;
  private final long endPs;

  /**
   * A flow's time includes its waiting: until {@code offeredUntilPs} while it could be given more,
   * and until the workload's {@code endPs} if it was left with messages in flight.
   */
  FlowSummary(List<FlowMeter> all, long offeredUntilPs, long endPs) {
    this.offeredUntilPs = Math.min(offeredUntilPs, endPs);
    this.flows = all.stream().filter(flow -> flow.opened() > 0).toList();
    this.endPs = endPs;
  }

  /** The flows with the lowest rates, the slowest first. */
  List<FlowMeter> slowest(int count) {
    return flows.stream().collect(Comparators.least(count, Comparator.comparingDouble(this::gbps)));
  }

  FlowsResult result(Function<FlowMeter, @Nullable Throughput> timelines) {
    if (flows.isEmpty()) {
      return FlowsResult.NONE;
    }
    double[] rates = flows.stream().mapToDouble(this::gbps).filter(Double::isFinite).toArray();
    double sum = Arrays.stream(rates).sum();
    double squares = Arrays.stream(rates).map(rate -> rate * rate).sum();
    return new FlowsResult(
        flows.size(),
        countIfAny(State.UNFINISHED),
        countIfAny(State.FAILED),
        Rounding.ratio(sum * sum, rates.length * squares),
        spread(flows.stream().mapToDouble(FlowSummary::completionNs).toArray()),
        spread(rates.length == 0 ? new double[] {NONE} : rates),
        describeSlowest(timelines));
  }

  private @Nullable Long countIfAny(State state) {
    long count = flows.stream().filter(flow -> flow.state() == state).count();
    return count == 0 ? null : count;
  }

  private List<SlowFlow> describeSlowest(Function<FlowMeter, @Nullable Throughput> timelines) {
    List<SlowFlow> described = new ArrayList<>();
    for (FlowMeter flow : slowest(LISTED)) {
      described.add(
          describe(flow, described.size() < WITH_TIMELINE ? timelines.apply(flow) : null));
    }
    return described;
  }

  private SlowFlow describe(FlowMeter flow, @Nullable Throughput timeline) {
    long messages = flow.tally.messages();
    return new SlowFlow(
        flow.source().hostName(),
        flow.target().hostName(),
        flow.source().qpn(),
        messages,
        Rounding.toNineDigits(gbps(flow)),
        completionNs(flow),
        messages == 0 ? NONE : Time.toNs(Math.round(flow.latencySumPs / messages)),
        messages == 0 ? NONE : Time.toNs(flow.maxLatencyPs),
        flow.state() == State.FINISHED ? null : flow.state(),
        timeline);
  }

  /** A flow that ended within the warm-up has no rate. */
  private double gbps(FlowMeter flow) {
    long waitedUntilPs =
        switch (flow.state()) {
          case FAILED -> 0;
          case FINISHED -> offeredUntilPs;
          case UNFINISHED -> flow.inFlight() > 0 ? endPs : offeredUntilPs;
        };
    long untilPs = Math.max(waitedUntilPs, flow.lastEventPs);
    long durationPs = flow.durationPs(untilPs);
    return durationPs == 0 ? NONE : 8e3 * flow.tally.bytes() / durationPs;
  }

  private static double completionNs(FlowMeter flow) {
    return flow.state() == State.FINISHED ? Time.toNs(flow.lastEventPs - flow.firstDuePs) : NONE;
  }

  /** A figure that depends on a missing value is missing too. */
  private static Spread spread(double[] values) {
    Arrays.sort(values);
    return new Spread(
        Rounding.toNineDigits(values[0]),
        Rounding.toNineDigits(Arrays.stream(values).sum() / values.length),
        Rounding.toNineDigits(values[(values.length - 1) / 2]),
        Rounding.toNineDigits(values[(int) Math.ceil(0.99 * values.length) - 1]),
        Rounding.toNineDigits(values[values.length - 1]));
  }
}
