package org.hcasim.lab.workload.meter;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A workload's flows side by side. A flow is the messages of one QP. */
final class FlowSummary {
  private static final int LISTED = 32;

  private final List<FlowMeter> flows;
  private final long measuredFromPs;

  FlowSummary(List<FlowMeter> all, long measuredFromPs) {
    this.flows = all.stream().filter(flow -> flow.opened() > 0).toList();
    this.measuredFromPs = measuredFromPs;
  }

  /** The flows that were served worst, worst first. */
  List<FlowMeter> slowest(int count) {
    return flows.stream().collect(Comparators.least(count, Comparator.comparingDouble(this::rate)));
  }

  void writeTo(ObjectNode json) {
    json.put("count", flows.size());
    if (flows.isEmpty()) {
      return;
    }
    double[] rates = flows.stream().mapToDouble(this::rate).toArray();
    double sum = Arrays.stream(rates).sum();
    double squares = Arrays.stream(rates).map(rate -> rate * rate).sum();
    json.put("fairness", squares == 0 ? 1 : Figures.round(sum * sum / (rates.length * squares)));
    spread(
        json.putObject("completion_ns"),
        flows.stream().mapToDouble(FlowSummary::completionNs).toArray());
    spread(json.putObject("gbps"), rates);
    ArrayNode listed = json.putArray("slowest");
    for (FlowMeter flow : slowest(LISTED)) {
      listed
          .addObject()
          .put("from", flow.source().hostName())
          .put("to", flow.target().hostName())
          .put("qpn", flow.source().qpn())
          .put("messages", flow.messages)
          .put("gbps", Figures.round(rate(flow)))
          .put("completion_ns", completionNs(flow))
          .put("mean_latency_ns", Figures.ns(flow.latencySumPs / Math.max(1, flow.messages)))
          .put("max_latency_ns", Figures.ns((double) flow.maxLatencyPs));
    }
  }

  private double rate(FlowMeter flow) {
    long spanPs = flow.lastEventPs - Math.max(flow.firstDuePs, measuredFromPs);
    return spanPs <= 0 ? 0 : 8e3 * (flow.bytes - flow.earlyBytes) / spanPs;
  }

  private static double completionNs(FlowMeter flow) {
    return Figures.ns((double) (flow.lastEventPs - flow.firstDuePs));
  }

  private static void spread(ObjectNode json, double[] values) {
    Arrays.sort(values);
    json.put("min", Figures.round(values[0]));
    json.put("mean", Figures.round(Arrays.stream(values).sum() / values.length));
    json.put("p50", Figures.round(values[(values.length - 1) / 2]));
    json.put("p99", Figures.round(values[(int) Math.ceil(0.99 * values.length) - 1]));
    json.put("max", Figures.round(values[values.length - 1]));
  }
}
