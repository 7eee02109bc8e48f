package org.hcasim.lab.verdict.probe.adapter;

import static org.hcasim.core.Format.wholePercent;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * The busiest processing unit that serves the workload. Its time counts as {@code cache} if misses
 * take much of it, and otherwise as {@code adapter}.
 */
public final class ProcessingUnitProbe implements Probe.OfAdapter {
  /** Misses that take this share of the unit's work are mentioned. */
  private static final double NOTABLE_SHARE = 0.1;

  private static final long FASTEST_CLOCK_HZ = 100_000_000_000L;

  private final Totals.Series<Adapter> busyPs;
  private final Totals.Series<Adapter> missPs;
  private final CacheMisses caches;

  public ProcessingUnitProbe(Totals totals, CacheMisses caches) {
    this.busyPs = totals.registerSeries(view -> perUnit(view, view::unitBusyPs));
    this.missPs = totals.registerSeries(view -> perUnit(view, view::unitMissPs));
    this.caches = caches;
  }

  @Override
  public void report(JudgedFlow flow, End end, Consumer<Evidence> evidence) {
    Adapter adapter = end.adapter();
    int unit =
        Collections.max(end.units(), Comparator.comparingLong(each -> busyPs.of(adapter, each)));
    double busy = flow.share(busyPs.of(adapter, unit));
    double missing = flow.share(missPs.of(adapter, unit));
    boolean ofMisses = missing > CacheMisses.DOMINANT_SHARE * busy;
    boolean hasUnusedUnits = end.units().size() < adapter.view().processingUnits();
    String unitBusy =
        "A processing unit of %s is busy %s of the time"
            .formatted(end.atAdapter().name(), wholePercent(busy));
    String withMisses =
        "%s, and %s of that goes on %s"
            .formatted(
                unitBusy,
                wholePercent(missing == 0 ? 0 : missing / busy),
                caches.worst(adapter).misses);
    List<Remedy> remedies =
        Remedy.list(
            flow.adjust(Adjustment.MORE_QPS).filter(unused -> hasUnusedUnits),
            flow.useIdleAdapters(end),
            Remedy.hardware(
                flow.keys().raise(end.key("adapter.clock"), Unit.FREQUENCY, 2, FASTEST_CLOCK_HZ)),
            flow.adjust(Adjustment.LARGER_MESSAGES));
    evidence.accept(
        Evidence.busy(
            Resource.ADAPTER,
            end.atAdapter(),
            ofMisses ? busy - missing : busy,
            (missing > NOTABLE_SHARE * busy ? withMisses : unitBusy)
                + (hasUnusedUnits ? "; each QP has one unit, and others stand idle" : ""),
            remedies));
    evidence.accept(
        Evidence.busy(
            Resource.CACHE,
            end.atAdapter(),
            ofMisses ? busy : missing,
            withMisses,
            caches.remedies(flow, end)));
    evidence.accept(caches.outgrownByQps(flow, end));
  }

  private static long[] perUnit(AdapterView view, IntToLongFunction total) {
    return IntStream.range(0, view.processingUnits()).mapToLong(total).toArray();
  }
}
