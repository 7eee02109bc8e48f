package org.hcasim.lab.verdict.probe.adapter;

import static org.hcasim.core.Format.wholePercent;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.Trigger;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/** The lock that makes atomics on one address run one at a time. */
public final class AtomicLockProbe implements Probe.OfAdapter {
  /** A lock that is held this long cannot take twice the load. */
  private static final double CONTENDED_SHARE = 0.5;

  private final ToLongFunction<Adapter> heldPs;

  public AtomicLockProbe(Totals totals) {
    heldPs = totals.register(AdapterView::atomicLockBusyPs);
  }

  @Override
  public void report(JudgedFlow flow, End end, Consumer<Evidence> evidence) {
    if (!flow.limits().sendsAtomics()) {
      return;
    }
    double held = flow.share(heldPs.applyAsLong(end.adapter()));
    String cause =
        "Atomics on one address run one at a time, and hold its lock in %s for %s of the time"
            .formatted(end.atAdapter().name(), wholePercent(held));
    List<Remedy> remedies =
        Remedy.list(
            flow.adjust(Adjustment.SPREAD_ATOMICS),
            Remedy.hardware(flow.keys().halve(end.key("pcie.latency"), Unit.TIME)));
    evidence.accept(Evidence.busy(Resource.ADAPTER, end.atAdapter(), held, cause, remedies));
    if (end.equals(flow.target())
        && flow.workload().latencyShare(List.of("responder")) > CONTENDED_SHARE) {
      evidence.accept(
          Evidence.busy(
                  Resource.ADAPTER,
                  end.atAdapter(),
                  0,
                  "The atomics of one QP run in series, so more of them in flight only queue",
                  Remedy.list(flow.adjust(Adjustment.MORE_QPS)))
              .atRiskFrom(Trigger.of(flow.workload().path() + ".depth")));
    }
    if (held >= CONTENDED_SHARE) {
      // The footprint alone, since the limit's own remedy brings the added load.
      Optional<Remedy> spread =
          flow.adjust(Adjustment.SPREAD_ATOMICS)
              .filter(remedy -> !remedy.changes().isEmpty())
              .flatMap(remedy -> Remedy.of(remedy.kind(), remedy.changes().get(0), List.of()));
      evidence.accept(
          new Evidence(
              Resource.ADAPTER,
              Evidence.Role.AT_RISK,
              end.atAdapter(),
              0,
              cause,
              Remedy.list(spread)));
    }
  }
}
