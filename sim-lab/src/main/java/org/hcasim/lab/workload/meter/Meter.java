package org.hcasim.lab.workload.meter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.hcasim.core.Engine;
import org.hcasim.core.Finding;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Rounding;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.workload.FlowsResult;
import org.hcasim.lab.result.workload.Granted;
import org.hcasim.lab.result.workload.Stage;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.WorkloadFacts;
import org.jspecify.annotations.Nullable;

/**
 * Measures one workload. Its memory does not grow with the messages.
 *
 * <p>During the run each {@link FlowMeter} records into itself and into its partition's {@link
 * MeterPart}, and any host may call {@link #fail}. Figures are added up when they are read, so read
 * them only in a control action or while the engine is not running.
 */
public final class Meter {

  private static final int MESSAGES_FOR_STEADY_RATE = 100;
  private static final int MAIN_FLOW_DIVISOR = 10;

  /** If the middle of a run is faster than this, the cause is bursts, not a slow start and end. */
  private static final double MAX_STEADY_GAIN = 1.25;

  final WorkloadFailures failures;
  final FlowHistories flowHistories;

  private final String path;
  private final Engine engine;
  private final @Nullable Tracer tracer;
  private long startPs;
  private long measuredFromPs;
  private final List<FlowMeter> flows = new ArrayList<>();
  private final Map<Scheduler, MeterPart> parts = new LinkedHashMap<>();
  private final Map<Host, InFlight> inFlightByHost = new LinkedHashMap<>();
  private final Histogram latencyNs = Latencies.newHistogram();
  private long offeredUntilPs;
  private long abandonedPs = Time.NEVER;
  private @Nullable OperationMeter operations;

  public Meter(String name, Cluster cluster, @Nullable Tracer tracer, long startPs, long warmupPs) {
    this.path = "workloads." + name;
    this.engine = cluster.engine();
    RunMeters.of(engine).add(this);
    this.tracer = tracer;
    this.startPs = startPs;
    this.measuredFromPs = startPs + warmupPs;
    this.failures = new WorkloadFailures(path);
    this.flowHistories = new FlowHistories(cluster.fabric().isWatched(), startPs);
  }

  /** Moves the start of a workload that has no warm-up, and has posted nothing yet. */
  public void startAt(long timePs) {
    startPs = timePs;
    measuredFromPs = timePs;
    flowHistories.startAt(timePs);
    parts.values().forEach(part -> part.payloadBytes.startAt(timePs));
  }

  public FlowMeter addFlow(FlowEnd source) {
    InFlight ofHost = inFlightByHost.computeIfAbsent(source.site().host(), host -> new InFlight());
    FlowMeter flow = new FlowMeter(this, flows.size(), source, ofHost);
    flows.add(flow);
    return flow;
  }

  /**
   * Messages may arrive for any flow until this time, so each flow's rate is measured until then.
   */
  public void offerUntil(long timePs) {
    offeredUntilPs = timePs;
  }

  /**
   * From now on the workload's messages are whole operations, and only its flows count work
   * requests. Call it before the run.
   */
  public OperationMeter countOperations() {
    operations = new OperationMeter(startPs, measuredFromPs);
    return operations;
  }

  /** What {@link #countOperations} returned. */
  public OperationMeter operations() {
    return requireNonNull(operations);
  }

  /** The workload's place in the scenario. */
  public String path() {
    return path;
  }

  public List<FlowMeter> flows() {
    return Collections.unmodifiableList(flows);
  }

  /** Both ends of every flow. */
  public Stream<FlowEnd> ends() {
    return flows.stream().flatMap(flow -> Stream.of(flow.source(), flow.target()));
  }

  /** Messages that have ended in any way, those of the warm-up included. */
  public long closed() {
    return parts.values().stream().mapToLong(each -> each.closed).sum();
  }

  /** When the poll that took the latest completion returned; 0 if there was none. */
  public long lastPolledPs() {
    return closed() == 0 ? 0 : whole().lastClosedPs;
  }

  /** Messages that succeeded after the warm-up. It adds up the flows, so do not call it often. */
  public long messages() {
    return operations != null
        ? operations.tally().messages()
        : flows.stream().mapToLong(flow -> flow.tally.messages()).sum();
  }

  /** The time that the measured messages took; 0 if none ended after the warm-up. */
  public long durationPs() {
    return durationPs(tally(), whole().lastClosedPs);
  }

  public Histogram latencyNs() {
    return whole().latencies.histogramNs();
  }

  /** Makes the run fail. Only the earliest few causes are kept. */
  public void fail(long timePs, String text) {
    failures.add(timePs, text);
  }

  /** Takes a function that may know why a message ended in a given status at a given time. */
  public void explainErrorsBy(BiFunction<Status, Long, Optional<String>> cause) {
    failures.explainErrorsBy(cause);
  }

  /** The action is given the time of each failure, by the host that meets it. */
  public void onFailure(LongConsumer action) {
    failures.onFailure(action);
  }

  /** Flows that are unfinished are measured until this time, and not until the run's end. */
  public void abandon(long timePs) {
    abandonedPs = timePs;
  }

  public List<Finding> failures() {
    return failures.findings();
  }

  /** The end of the warm-up. */
  public long measuredFromPs() {
    return measuredFromPs;
  }

  /** The flow with the lowest rate, or the first if none has posted. */
  public FlowMeter slowestFlow() {
    return slowestOf(flows);
  }

  /** The same without flows that carry little beside the others, as a program's control QPs do. */
  public FlowMeter slowestMainFlow() {
    long mostMessages = flows.stream().mapToLong(FlowMeter::opened).max().orElse(0);
    long mostBytes = flows.stream().mapToLong(flow -> flow.tally.bytes()).max().orElse(0);
    return slowestOf(
        flows.stream()
            .filter(
                flow ->
                    flow.opened() * MAIN_FLOW_DIVISOR >= mostMessages
                        || flow.tally.bytes() * MAIN_FLOW_DIVISOR > mostBytes)
            .toList());
  }

  private FlowMeter slowestOf(List<FlowMeter> some) {
    List<FlowMeter> slowest =
        new FlowSummary(some, offeredUntilPs, whole().lastClosedPs).slowest(1);
    return (slowest.isEmpty() ? flows : slowest).get(0);
  }

  /** What the verdict needs to know, of the time until {@code endPs}. */
  public WorkloadFacts facts(long endPs) {
    MeterPart whole = whole();
    long untilPs = Math.max(whole.lastClosedPs, endPs);
    Stage longest =
        Collections.max(
                Maps.filterKeys(whole.latencies.stagesPs(), stage -> stage != Stage.OFFERED_WAIT)
                    .entrySet(),
                Map.Entry.comparingByValue())
            .getKey();
    Map<String, Long> stagesPs = new LinkedHashMap<>();
    whole.latencies.stagesPs().forEach((stage, timePs) -> stagesPs.put(Names.of(stage), timePs));
    return new WorkloadFacts(
        path,
        messages(),
        untilPs - (untilPs > measuredFromPs ? measuredFromPs : startPs),
        (double) (whole.keptUpUntilPs - startPs) / Math.max(1, untilPs - startPs),
        whole.latencies.queueingShare(),
        steadyGain(whole),
        whole.latencies.fetchesLag(),
        stagesPs,
        whole.latencies.histogramNs().getValueAtPercentile(50) * Time.NS,
        messages() == 0 ? null : Names.of(longest));
  }

  /** The workload's part of the result, with the fields that the meter does not measure. */
  public WorkloadResult result(
      @Nullable Granted granted, @Nullable Bottleneck bottleneck, WorkloadExtras extras) {
    MeterPart whole = whole();
    Tally tally = tally();
    boolean unfinished =
        flows.stream().anyMatch(flow -> flow.state() == FlowsResult.State.UNFINISHED);
    long nowPs = Math.max(whole.lastClosedPs, Math.min(abandonedPs, engine.nowPs()));
    // A workload that had time and completed nothing has a rate, which is 0.
    long lastEventPs =
        flows.stream().mapToLong(FlowMeter::lastEventPs).max().orElse(whole.lastClosedPs);
    long untilPs = tally.messages() > 0 ? whole.lastClosedPs : unfinished ? nowPs : lastEventPs;
    long durationPs = durationPs(tally, untilPs);
    long historyEndPs = unfinished ? nowPs : whole.lastClosedPs;
    Map<String, Long> statuses = new LinkedHashMap<>();
    statuses.put(Status.SUCCESS.name(), tally.messages());
    failures.errors().forEach((status, count) -> statuses.put(status.name(), count));
    return new WorkloadResult(
        tally.messages(),
        tally.bytes(),
        Time.toNs(durationPs),
        Rounding.ratio(8e3 * tally.bytes(), (double) durationPs),
        Rounding.ratio(1e6 * tally.messages(), (double) durationPs),
        statuses,
        operations != null ? operations.begun() : flows.stream().mapToLong(FlowMeter::opened).sum(),
        operations != null
            ? operations.begun() - operations.ended()
            : flows.stream().mapToLong(FlowMeter::inFlight).sum(),
        granted,
        whole.latencies.latencyNs(),
        whole.latencies.stagesNs(),
        new FlowSummary(comparedFlows(), offeredUntilPs, untilPs)
            .result(flow -> flowHistories.of(flow.number, historyEndPs)),
        history(whole).until(historyEndPs),
        bottleneck,
        null,
        extras);
  }

  /** A control QP is listed only if it failed. */
  private List<FlowMeter> comparedFlows() {
    return flows.stream()
        .filter(flow -> !flow.isControl() || flow.state() == FlowsResult.State.FAILED)
        .toList();
  }

  /**
   * How much faster the middle of the run was than the whole. It is 1 with a warm-up, which already
   * leaves the start out, and for too few messages to tell.
   */
  private double steadyGain(MeterPart whole) {
    Tally tally = tally();
    if (measuredFromPs != startPs || tally.messages() < MESSAGES_FOR_STEADY_RATE) {
      return 1;
    }
    double gain =
        history(whole).middleBytesPerPs(whole.lastClosedPs)
            * durationPs(tally, whole.lastClosedPs)
            / Math.max(1, tally.bytes());
    return Math.min(MAX_STEADY_GAIN, Math.max(1, gain));
  }

  MeterPart partOf(FlowEnd end) {
    return parts.computeIfAbsent(end.site().host().scheduler(), partition -> newPart());
  }

  private MeterPart newPart() {
    return new MeterPart(startPs, measuredFromPs, latencyNs, tracer);
  }

  /** Adds the parts up, and brings the histogram up to date. */
  private MeterPart whole() {
    MeterPart whole = newPart();
    parts.values().forEach(whole::include);
    flowHistories.addTo(whole.payloadBytes);
    if (operations != null) {
      MeterPart ofOperations = operations.whole();
      ofOperations.payloadBytes.include(whole.payloadBytes);
      return ofOperations;
    }
    return whole;
  }

  /** The payload of the measured messages. */
  public long bytes() {
    return tally().bytes();
  }

  private Tally tally() {
    if (operations != null) {
      Tally ofOperations = operations.tally();
      flows.forEach(flow -> flow.addPayloadTo(ofOperations, /* repliesApart= */ true));
      return ofOperations;
    }
    Tally total = new Tally(measuredFromPs);
    flows.forEach(flow -> flow.addTo(total));
    return total;
  }

  /** Hosts do not see each other's messages, so the most in flight is the sum of their peaks. */
  private long durationPs(Tally tally, long untilPs) {
    long mostInFlight = inFlightByHost.values().stream().mapToLong(InFlight::most).sum();
    // An operation may outlast its place in the window, so no depth bounds those.
    return tally.durationPs(startPs, untilPs, operations != null ? Long.MAX_VALUE : mostInFlight);
  }

  private PayloadHistory history(MeterPart whole) {
    return new PayloadHistory(startPs, whole.payloadBytes);
  }
}
