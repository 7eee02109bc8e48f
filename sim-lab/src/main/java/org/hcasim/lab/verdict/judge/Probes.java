package org.hcasim.lab.verdict.judge;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.fabric.Fabric;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Ranking;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.RunFlows;
import org.hcasim.lab.verdict.probe.Totals;
import org.hcasim.lab.verdict.probe.adapter.AtomicLockProbe;
import org.hcasim.lab.verdict.probe.adapter.BusProbe;
import org.hcasim.lab.verdict.probe.adapter.CacheMisses;
import org.hcasim.lab.verdict.probe.adapter.ProcessingUnitProbe;
import org.hcasim.lab.verdict.probe.adapter.ReadAheadProbe;
import org.hcasim.lab.verdict.probe.adapter.ReadTagProbe;
import org.hcasim.lab.verdict.probe.adapter.WqeFetchProbe;
import org.hcasim.lab.verdict.probe.fabric.DeadlockProbe;
import org.hcasim.lab.verdict.probe.fabric.LinkProbe;
import org.hcasim.lab.verdict.probe.fabric.PauseProbe;
import org.hcasim.lab.verdict.probe.fabric.ReorderProbe;
import org.hcasim.lab.verdict.probe.fabric.RetransmitProbe;
import org.hcasim.lab.verdict.probe.host.HostDelayProbe;
import org.hcasim.lab.verdict.probe.host.HostLimitProbe;
import org.hcasim.lab.verdict.probe.host.StoppedHostProbe;
import org.hcasim.lab.verdict.probe.host.ThreadProbe;
import org.hcasim.lab.verdict.probe.queue.FragilityProbe;
import org.hcasim.lab.verdict.probe.queue.OfferedLoadProbe;
import org.hcasim.lab.verdict.probe.queue.ReadLimitProbe;
import org.hcasim.lab.verdict.probe.queue.RnrProbe;
import org.hcasim.lab.verdict.probe.queue.StageProbe;
import org.hcasim.lab.verdict.probe.queue.StaticRateProbe;
import org.hcasim.lab.verdict.probe.queue.WindowProbe;

/**
 * All the probes of one workload. They read counters that the model keeps anyway, so they cost
 * nothing while packets move.
 */
final class Probes {
  private final Fabric fabric;
  private final RunFlows flows;
  private final Totals totals;
  private final List<Probe> probes;
  private final WindowProbe window;

  Probes(Fabric fabric, RunFlows flows) {
    this.fabric = fabric;
    this.flows = flows;
    totals = new Totals(fabric);
    CacheMisses misses = new CacheMisses(totals);
    // Of two resources that are equally busy, the verdict names the earlier one.
    probes =
        List.of(
            new LinkProbe(fabric, totals, flows),
            new PauseProbe(fabric, totals),
            new DeadlockProbe(fabric),
            new ThreadProbe(totals),
            Probe.atBothEnds(new ProcessingUnitProbe(totals, misses), new AtomicLockProbe(totals)),
            Probe.atBothEnds(new BusProbe(totals, misses), new ReadTagProbe(totals)),
            Probe.atBothEnds(new HostLimitProbe(totals), new HostDelayProbe()),
            new WqeFetchProbe(totals),
            new RnrProbe(totals),
            new FragilityProbe(fabric),
            new RetransmitProbe(fabric, totals),
            new ReorderProbe(fabric),
            new StoppedHostProbe(fabric),
            new ReadLimitProbe(totals),
            new StaticRateProbe(totals),
            Probe.atBothEnds(new ReadAheadProbe(fabric, totals)),
            new OfferedLoadProbe(),
            new StageProbe());
    window = new WindowProbe(totals);
  }

  /** What the probes read, so that the warm-up can be left out of it. */
  Totals totals() {
    return totals;
  }

  Verdict judge(JudgedFlow flow) {
    List<Evidence> measured = new ArrayList<>();
    probes.forEach(probe -> probe.report(flow, measured::add));
    ImmutableList.Builder<Evidence> evidence = ImmutableList.builder();
    evidence.addAll(new UnansweredFlow(fabric, totals).recast(flow, measured));
    evidence.addAll(Neighbours.risks(flow, measured));
    window.report(flow, evidence.build(), evidence::add);
    Verdict verdict =
        Ranking.rank(
            evidence.build(), flow.workload().steadyGain(), flow.workload().queueingShare());
    return new Doubts(verdict, flow, fabric, totals, flows)
        .find()
        .map(verdict::doubted)
        .orElse(verdict);
  }
}
