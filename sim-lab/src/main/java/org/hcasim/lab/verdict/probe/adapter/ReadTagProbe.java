package org.hcasim.lab.verdict.probe.adapter;

import static org.hcasim.core.Format.wholePercent;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/** The PCIe tags, which bound how many DMA reads an adapter has outstanding. */
public final class ReadTagProbe implements Probe.OfAdapter {
  private static final int LARGEST_REQUEST_BYTES = 4096;
  private static final int MOST_TAGS = 16_384;

  private final ToLongFunction<Adapter> heldPs;

  public ReadTagProbe(Totals totals) {
    heldPs = totals.register(view -> view.busUse().tagsBusyPs());
  }

  @Override
  public void report(JudgedFlow flow, End end, Consumer<Evidence> evidence) {
    double held = flow.share(heldPs.applyAsLong(end.adapter()));
    ScenarioKeys keys = flow.keys();
    String request = end.key("pcie.max_read_request");
    // The adapter reads one packet's payload at a time.
    long readBytes =
        Math.min(flow.limits().largestPayloadBytes(), keys.amount("fabric.mtu", Unit.SIZE));
    List<Remedy> remedies =
        Remedy.list(
            Remedy.hardware(keys.raise(end.key("pcie.tags"), Unit.NONE, 4, MOST_TAGS)),
            Remedy.setting(
                keys.raiseTo(request, Unit.SIZE, LARGEST_REQUEST_BYTES)
                    .onlyIf(readBytes > keys.amount(request, Unit.SIZE))),
            Remedy.hardware(keys.halve(end.key("pcie.latency"), Unit.TIME)));
    String cause =
        "DMA reads in %s hold %s of the bus's tags"
            .formatted(end.atAdapter().name(), wholePercent(held));
    evidence.accept(Evidence.busy(Resource.BUS, end.atAdapter(), held, cause, remedies));
  }
}
