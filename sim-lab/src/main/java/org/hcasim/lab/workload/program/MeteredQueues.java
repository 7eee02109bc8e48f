package org.hcasim.lab.workload.program;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.Retransmission;
import org.hcasim.hca.verbs.Task;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.result.workload.Granted;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.judge.WorkloadJudge;
import org.hcasim.lab.verdict.limits.KeylessLimits;
import org.hcasim.lab.verdict.review.Stall;
import org.hcasim.lab.verdict.wording.ProgramText;
import org.hcasim.lab.verdict.wording.RealProgramText;
import org.hcasim.lab.verdict.wording.StallText;
import org.hcasim.lab.verdict.wording.StallText.Because;
import org.hcasim.lab.verdict.wording.VerdictText;
import org.hcasim.lab.verdict.wording.Vocabulary;
import org.hcasim.lab.workload.meter.FlowEnd;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.Tracer;
import org.hcasim.lab.workload.meter.Worker;
import org.jspecify.annotations.Nullable;

/**
 * Measures the QPs and threads of a workload that makes its own. Each send request is a message.
 */
public final class MeteredQueues {
  /** The LID of a port, and the number of a QP on it. */
  public record Address(int lid, int qpn) {}

  /** A QP's flow, and the workload that made the QP. */
  public record Owned(FlowMeter flow, MeteredQueues owner) {}

  /** The longest that a program can make a completion event wait. */
  public static final long MAX_MODERATION_PS = 100 * Time.MS;

  private final Meter meter;
  private final WorkloadJudge judge;
  private final Set<MeteredQp> qps = new LinkedHashSet<>();
  private final Map<Address, Owned> flowsOfRun;
  private final Map<Host, List<Worker>> workers = new HashMap<>();
  private final SetMultimap<AdapterView, Integer> cqNumbers = HashMultimap.create();
  private final Map<String, Finding> mismatches = new LinkedHashMap<>();
  private @Nullable MeteredQp busiestDestroyed;
  private Judging judging;
  private @Nullable Retransmission retransmission;
  private @Nullable Verdict verdict;

  /** All such workloads of a run share {@code flowsOfRun}, since they may connect their QPs. */
  public MeteredQueues(
      String name, Cluster cluster, @Nullable Tracer tracer, Map<Address, Owned> flowsOfRun) {
    this.flowsOfRun = flowsOfRun;
    this.meter = new Meter(name, cluster, tracer, 0, 0);
    meter.explainErrorsBy((status, timePs) -> ProgramText.usualCause(status));
    this.judge = new WorkloadJudge(meter, cluster);
    this.judging =
        untilPs -> judge.judge(new KeylessLimits(Vocabulary.JAVA), untilPs, meter.slowestFlow());
  }

  /** Before the run: replaces the usual verdict, which covers the whole run. */
  public <J extends Judging> J judgeBy(BiFunction<Meter, WorkloadJudge, J> newJudging) {
    J made = newJudging.apply(meter, judge);
    judging = made;
    return made;
  }

  /** For real programs, whose calls cannot choose it: every QP then retransmits in this way. */
  public void retransmitBy(Retransmission way) {
    retransmission = way;
  }

  /** The attributes with which a QP is really modified. */
  QpAttributes imposedOn(QpAttributes asked) {
    if (retransmission == null) {
      return asked;
    }
    QpAttributes imposed = asked.clone();
    imposed.retransmission = retransmission;
    return imposed;
  }

  /** Opens one of the host's adapters. What is posted through the context is metered. */
  public Context open(Host host, Adapter adapter, AddressSpace process) {
    return new MeteredContext(this, host, adapter, adapter.open(process));
  }

  public Worker start(Host host, Task task, long startPs) {
    Worker worker = new Worker(host.processor(), task, startPs);
    workersOf(host).add(worker);
    return worker;
  }

  public Meter meter() {
    return meter;
  }

  /** Why a request is stuck, if one is in flight. */
  public Optional<Finding> explainStuckRequest() {
    return qps.stream()
        .filter(qp -> qp.meter().inFlight() > 0)
        .min(Comparator.comparing(qp -> qp.meter().source().view().rnrNaksSinceProgress() == 0))
        .map(this::explain);
  }

  /** Gives the verdict on the time until {@code untilPs}, unless it has been given. */
  public void judgeOnce(long untilPs) {
    if (verdict == null && !qps.isEmpty() && !judging.isIdle()) {
      verdict = judging.verdict(untilPs);
    }
  }

  public Optional<Verdict> verdict() {
    return Optional.ofNullable(verdict);
  }

  public WorkloadResult conclude(boolean isFinished, long untilPs, WorkloadExtras extras) {
    QueuePair busiest =
        qps.stream().max(Comparator.comparingLong(qp -> qp.meter().opened())).orElse(null);
    meter.flows().forEach(flow -> flow.conclude(isFinished, false));
    judgeOnce(untilPs);
    Bottleneck bottleneck = verdict == null ? null : VerdictText.bottleneck(verdict);
    return meter.result(busiest == null ? null : Granted.of(busiest), bottleneck, extras);
  }

  /** Whether it has ever had a CQ with this number on this adapter. */
  public boolean hasMadeCq(AdapterView adapter, int cqn) {
    return cqNumbers.containsEntry(adapter, cqn);
  }

  void madeCq(AdapterView adapter, int cqn) {
    cqNumbers.put(adapter, cqn);
  }

  MeteredQp meter(Site site, QueuePair qp, MeteredCq sendCq, boolean signalsAll) {
    FlowMeter flow = meter.addFlow(new FlowEnd(site, qp.number(), workersOf(site.host())));
    flowsOfRun.put(new Address(site.lid(), qp.number()), new Owned(flow, this));
    MeteredQp metered = new MeteredQp(this, qp, sendCq, flow, signalsAll);
    qps.add(metered);
    return metered;
  }

  /** Only its flow is kept, unless it may be the QP whose granted sizes the result gives. */
  void destroyed(MeteredQp qp) {
    if (busiestDestroyed == null || qp.meter().opened() > busiestDestroyed.meter().opened()) {
      qps.remove(busiestDestroyed);
      busiestDestroyed = qp;
    } else {
      qps.remove(qp);
    }
  }

  /** Tells the meter the remote QP, if it is metered too. The verdict uses it to find the path. */
  void connect(FlowMeter flow, int lid, int qpn, int serviceLevel) {
    Owned peer = flowsOfRun.get(new Address(lid, qpn));
    if (peer != null) {
      flow.connect(peer.flow, serviceLevel);
    }
  }

  /** Notes if the remote end of a reliable connection is made to retransmit in another way. */
  void compareRetransmission(int lid, int qpn, long nowPs) {
    Owned peer = flowsOfRun.get(new Address(lid, qpn));
    Retransmission theirs = peer == null ? null : peer.owner.retransmission;
    if (peer != null && retransmission != null && theirs != null && theirs != retransmission) {
      boolean isOurs = retransmission == Retransmission.SELECTIVE;
      MeteredQueues selective = isOurs ? this : peer.owner;
      String other = (isOurs ? peer.owner : this).meter.path();
      selective.mismatches.computeIfAbsent(
          other, path -> new RealProgramText(selective.meter.path()).peerGoesBack(path, nowPs));
    }
  }

  /** One for each workload that goes back N and is connected to this one, if this is selective. */
  public List<Finding> retransmissionMismatches() {
    return List.copyOf(mismatches.values());
  }

  Judging judging() {
    return judging;
  }

  private Finding explain(MeteredQp stuck) {
    FlowMeter flow = stuck.meter();
    StallText ofProgram =
        stuck.awaitsCompletion() ? StallText.PROGRAM_POLL : StallText.PROGRAM_SIGNAL;
    return Vocabulary.JAVA.reword(
        Stall.ofQpOrHost(flow, Because.NO_PROGRAM_RECEIVES)
            .orElse(new Stall(flow, ofProgram))
            .finding(meter.path(), 0));
  }

  private List<Worker> workersOf(Host host) {
    return workers.computeIfAbsent(host, same -> new ArrayList<>());
  }
}
