package org.hcasim.lab.verdict.judge;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Ranking;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.WorkloadFacts;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Totals;
import org.hcasim.lab.verdict.wording.VerdictText;
import org.hcasim.lab.workload.meter.FlowEnd;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.RunMeters;
import org.hcasim.lab.workload.meter.Worker;
import org.jspecify.annotations.Nullable;

/**
 * Gives the verdict on one workload: picks its slowest flow, probes it, and has the result worded.
 */
public final class WorkloadJudge {
  private final Meter meter;
  private final Probes probes;
  private final ScenarioKeys keys;
  private @Nullable Verdict verdict;
  private boolean portsStandForAll;

  /** Make it before the run, so that it can leave the warm-up out. */
  public WorkloadJudge(Meter meter, Cluster cluster) {
    this.meter = meter;
    this.probes = new Probes(cluster.fabric(), new MeteredFlows(RunMeters.of(cluster.engine())));
    this.keys = new ScenarioKeys(cluster.scenario());
    if (meter.measuredFromPs() > 0) {
      cluster.engine().at(meter.measuredFromPs(), this::endWarmUp);
    }
  }

  /**
   * What has limited the workload until {@code untilPs}. That may be up to one lookahead ago:
   * shares are of the time until then, but the hardware's totals are read now.
   */
  public Bottleneck judge(WorkloadLimits limits, long untilPs) {
    FlowMeter flow = limits.flowsWaitForEachOther() ? longestAtWork() : meter.slowestFlow();
    return VerdictText.bottleneck(judge(limits, untilPs, flow));
  }

  /** The same for a flow that the caller picks, and not yet in words. */
  public Verdict judge(WorkloadLimits limits, long untilPs, FlowMeter flow) {
    verdict = probe(flow, List.of(), flow.source().workers(), meter.facts(untilPs), limits);
    return verdict;
  }

  /**
   * The same for a workload whose hosts post to each other. The evidence of all these flows is
   * ranked together, and the one with the busiest resource stands for the workload's window.
   *
   * @param serving the threads that count as receivers, whichever way a flow goes
   */
  public Bottleneck judge(
      WorkloadLimits limits, long untilPs, List<FlowMeter> flows, Set<Worker> serving) {
    WorkloadFacts facts = meter.facts(untilPs);
    Set<Evidence.Role> ofWorkload =
        EnumSet.of(
            Evidence.Role.STARVED,
            Evidence.Role.DELAY,
            Evidence.Role.FALLBACK,
            Evidence.Role.OFFERING);
    List<Verdict> verdicts = new ArrayList<>();
    for (FlowMeter flow : flows) {
      List<Worker> notSending = flow.source().workers().stream().filter(serving::contains).toList();
      List<Worker> notServing =
          flow.target().workers().stream().filter(each -> !serving.contains(each)).toList();
      verdicts.add(probe(flow, notSending, notServing, facts, limits));
    }
    Verdict busiest = Collections.max(verdicts, Comparator.comparingDouble(Verdict::busiestShare));
    verdicts.remove(busiest);
    List<Evidence> evidence = new ArrayList<>(busiest.evidence());
    verdicts.stream()
        .flatMap(each -> each.evidence().stream())
        .filter(each -> !ofWorkload.contains(each.role()))
        .forEach(evidence::add);
    Verdict ranked = Ranking.rank(List.copyOf(evidence), facts.steadyGain(), facts.queueingShare());
    verdict =
        Stream.concat(Stream.of(busiest), verdicts.stream())
            .filter(each -> each.limit().equals(ranked.limit()))
            .flatMap(each -> each.doubt().stream())
            .findFirst()
            .map(ranked::doubted)
            .orElse(ranked);
    return VerdictText.bottleneck(verdict);
  }

  /** For a run in which the ports in use stand for all of a host's, so that none is idle. */
  public void takeAllPortsAsUsed() {
    portsStandForAll = true;
  }

  ScenarioKeys keys() {
    return keys;
  }

  /** The evidence behind the last {@link #judge}. */
  public Optional<Verdict> verdict() {
    return Optional.ofNullable(verdict);
  }

  /** Where all flows keep one pace, the one that sets it is the one that is least idle. */
  private FlowMeter longestAtWork() {
    return meter.flows().stream()
        .filter(flow -> flow.opened() > 0)
        .min(Comparator.comparingLong(flow -> probes.totals().idlePs(flow.source().view())))
        .orElseGet(meter::slowestFlow);
  }

  /** Leaves what the hardware has done so far out of the verdict. */
  public void endWarmUp() {
    Totals totals = probes.totals();
    totals.markLinks();
    meter
        .ends()
        .forEach(
            end -> {
              totals.mark(end.site().adapter());
              totals.mark(end.view());
              end.workers().forEach(worker -> totals.mark(worker.thread()));
            });
  }

  private Verdict probe(
      FlowMeter flow,
      List<Worker> notSending,
      List<Worker> notServing,
      WorkloadFacts facts,
      WorkloadLimits limits) {
    return probes.judge(
        new JudgedFlow(
            end(flow.source(), notSending),
            end(flow.target(), notServing),
            flow.serviceLevel(),
            meter.flows().size(),
            facts,
            limits,
            keys));
  }

  private JudgedFlow.End end(FlowEnd end, List<Worker> leftOut) {
    List<CpuThread> threads =
        end.workers().stream().filter(each -> !leftOut.contains(each)).map(Worker::thread).toList();
    List<QpView> qps =
        meter
            .ends()
            .filter(each -> each.site().adapter() == end.site().adapter())
            .map(FlowEnd::view)
            .distinct()
            .toList();
    List<Integer> units = qps.stream().map(QpView::processingUnit).distinct().toList();
    List<Site> sites =
        meter
            .ends()
            .map(FlowEnd::site)
            .filter(each -> each.host() == end.site().host())
            .distinct()
            .toList();
    return new JudgedFlow.End(
        end.site(),
        end.view(),
        threads,
        units,
        portsStandForAll ? Site.allOf(end.site().host()) : sites,
        qps.size());
  }
}
