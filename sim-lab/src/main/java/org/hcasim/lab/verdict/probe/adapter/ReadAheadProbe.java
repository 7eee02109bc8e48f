package org.hcasim.lab.verdict.probe.adapter;

import static org.hcasim.core.Format.wholePercent;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * The transmit buffer, which bounds the payload that an adapter reads ahead of the wire, for
 * requests and for read responses. It holds traffic up if it is full while its link is free to
 * send.
 */
public final class ReadAheadProbe implements Probe.OfAdapter {
  /** A link that stood free for less of the time than this was itself what filled the buffer. */
  private static final double FREE_SHARE = 0.05;

  private static final int GROWTH = 8;
  private static final long LARGEST_BYTES = 64 << 20;

  private final Fabric fabric;
  private final Totals totals;
  private final Totals.Series<Adapter> fullPs;

  public ReadAheadProbe(Fabric fabric, Totals totals) {
    this.fabric = fabric;
    this.totals = totals;
    this.fullPs = totals.registerSeries(AdapterView::transmitBufferFullPs);
  }

  @Override
  public void report(JudgedFlow flow, End end, Consumer<Evidence> evidence) {
    double full = flow.share(fullPs.of(end.adapter(), end.site().portIndex()));
    LinkLoad own = fabric.portLoad(end.site().address());
    double active = flow.share(totals.busyPs(own) + totals.blockedPs(own));
    if (full - active < FREE_SHARE) {
      return;
    }
    ScenarioKeys keys = flow.keys();
    String buffer = end.key("adapter.transmit_buffer");
    String cause =
        "Packets wait %s of the time for room in the transmit buffer of %s, while its link is in use only %s of the time: %s of read-ahead do not cover the wait for payload from memory"
            .formatted(
                wholePercent(full),
                end.atAdapter().name(),
                wholePercent(active),
                keys.text(buffer));
    List<Remedy> remedies =
        Remedy.list(
            Remedy.hardware(keys.raise(buffer, Unit.SIZE, GROWTH, LARGEST_BYTES)),
            Remedy.hardware(keys.halve(end.key("pcie.latency"), Unit.TIME)));
    evidence.accept(
        new Evidence(Resource.BUFFER, Role.BACKED_UP, end.atAdapter(), full, cause, remedies));
  }
}
