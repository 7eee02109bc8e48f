package org.hcasim.lab.verdict.probe.fabric;

import static org.hcasim.core.Format.wholePercent;

import com.google.common.math.LongMath;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hcasim.core.Time;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.PfcFlowControl;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Evidence.Where;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * PFC on a long cable. A sender resumes one round trip after the buffer has fallen to {@code xon}.
 * If the buffer drains sooner than that, the link behind it stands idle.
 */
public final class PauseProbe implements Probe {
  /** A link that sends for more of the time than this has lost nothing to pauses. */
  private static final double FULL_SHARE = 0.97;

  private static final long LARGEST_BYTES = 8L << 30;
  private static final long LARGEST_ADAPTER_BYTES = 1 << 30;

  private final Fabric fabric;
  private final Totals totals;

  public PauseProbe(Fabric fabric, Totals totals) {
    this.fabric = fabric;
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    if (flow.keys().text("fabric.flow_control").equals("pfc")) {
      report(flow, flow.source(), flow.target(), evidence);
      report(flow, flow.target(), flow.source(), evidence);
    }
  }

  private void report(JudgedFlow flow, End from, End to, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    List<Link> path = new LinkKeys(fabric, keys).path(from, to);
    long xonBytes = keys.amount("fabric.pfc.xon", Unit.SIZE);
    reportAdapter(flow, path.get(path.size() - 1), to, evidence);
    for (int i = 0; i + 1 < path.size(); i++) {
      Link link = path.get(i);
      Link next = path.get(i + 1);
      long drainedBytes =
          (long) (link.roundTripPs() / Time.psPerByte(next.cable().bitsPerSecond()));
      if (link.pauses() == 0 || drainedBytes <= xonBytes) {
        continue;
      }
      double paused = flow.share(totals.blockedPs(load(link)));
      double sending = flow.share(totals.busyPs(load(next)));
      double active = Math.min(1, paused + flow.share(totals.busyPs(load(link))));
      if (paused > LinkProbe.BLOCKED_SHARE
          && sending + flow.share(totals.blockedPs(load(next))) < FULL_SHARE) {
        String cause =
            "PFC pauses the link %s for %s of the time, and its thresholds are too low for that cable: the buffer runs empty before the sender resumes, so %s is sending only %s of the time"
                .formatted(link.name(), wholePercent(paused), next.name(), wholePercent(sending));
        Where where = new Where(link.name(), "fabric");
        evidence.accept(
            Evidence.busy(
                Resource.BUFFER, where, active, cause, remedies(keys, link, drainedBytes)));
      }
    }
  }

  /**
   * An adapter pauses its cable if its bus is slow, so its buffer counts only if that is not full.
   */
  private void reportAdapter(JudgedFlow flow, Link link, End to, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    long tripBytes = (long) (link.roundTripPs() / Time.psPerByte(link.cable().bitsPerSecond()));
    double paused = flow.share(totals.blockedPs(load(link)));
    if (link.to().isSwitch()
        || paused <= LinkProbe.BLOCKED_SHARE
        || tripBytes <= keys.amount("fabric.pfc.xon", Unit.SIZE)) {
      return;
    }
    String cause =
        "PFC pauses the link %s for %s of the time, and its thresholds are too low for that cable: the buffer of %s runs empty before the sender resumes"
            .formatted(link.name(), wholePercent(paused), to.atAdapter().name());
    Optional<Remedy> larger =
        Remedy.hardware(
            keys.raiseTo(
                to.key("adapter.receive_buffer"),
                Unit.SIZE,
                Math.min(LARGEST_ADAPTER_BYTES, xoffBytes(tripBytes))));
    List<Remedy> remedies =
        remedies(keys, link, tripBytes).stream()
            .map(remedy -> larger.map(remedy::with).orElse(remedy))
            .toList();
    double active = Math.min(1, paused + flow.share(totals.busyPs(load(link))));
    evidence.accept(
        new Evidence(
            Resource.BUFFER,
            Role.BACKED_UP,
            new Where(link.name(), "fabric"),
            active,
            cause,
            remedies));
  }

  /** By default xon is 80% of xoff. */
  private static long xoffBytes(long xonBytes) {
    return Math.min(LARGEST_BYTES, LongMath.ceilingPowerOfTwo(xonBytes * 5 / 4));
  }

  private static List<Remedy> remedies(ScenarioKeys keys, Link link, long drainedBytes) {
    long xoffBytes = xoffBytes(drainedBytes);
    boolean xonFollows =
        keys.amount("fabric.pfc.xon", Unit.SIZE)
            == keys.amount("fabric.pfc.xoff", Unit.SIZE) * 4 / 5;
    KeyChange xoff = keys.raiseTo("fabric.pfc.xoff", Unit.SIZE, xoffBytes);
    KeyChange xon = keys.raiseTo("fabric.pfc.xon", Unit.SIZE, xoffBytes * 4 / 5 / 1024 * 1024);
    KeyChange buffer =
        keys.raiseTo(
            "fabric.buffer",
            Unit.SIZE,
            LongMath.ceilingPowerOfTwo(xoffBytes + PfcFlowControl.neededHeadroomBytes(link)));
    return Remedy.list(
        xoff.moves() ? Remedy.setting(xoff, xon.onlyIf(!xonFollows), buffer) : Remedy.setting(xon));
  }

  private LinkLoad load(Link link) {
    return fabric.load(link);
  }
}
