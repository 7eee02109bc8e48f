package org.hcasim.lab.verdict.probe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.diagnose.LinkMark;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.hca.host.cpu.CpuActivity;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.node.Adapter;

/**
 * The running totals of links, adapters, QPs and threads since they were marked at the end of the
 * warm-up, or since time 0 if they were not. Marking an adapter, QP or thread again changes
 * nothing.
 */
public final class Totals {
  /** A numbered set of totals that every {@code S} has. */
  public static final class Series<S> {
    private final Function<S, long[]> read;
    private final Map<S, long[]> marks = new HashMap<>();

    private Series(Function<S, long[]> read) {
      this.read = read;
    }

    public long of(S subject, int index) {
      long[] mark = marks.get(subject);
      return read.apply(subject)[index] - (mark == null ? 0 : mark[index]);
    }

    private void mark(S subject) {
      marks.computeIfAbsent(subject, read);
    }
  }

  private final Fabric fabric;
  private final List<Series<Adapter>> ofAdapters = new ArrayList<>();
  private final Series<QpView> waits =
      new Series<>(qp -> Stream.of(Wait.values()).mapToLong(qp::waitedPs).toArray());
  private final Series<CpuThread> activities =
      new Series<>(thread -> Stream.of(CpuActivity.values()).mapToLong(thread::spentPs).toArray());
  private LinkMark linkMark = LinkMark.START;

  public Totals(Fabric fabric) {
    this.fabric = fabric;
  }

  public void markLinks() {
    linkMark = fabric.markLinks();
  }

  public void mark(Adapter adapter) {
    ofAdapters.forEach(series -> series.mark(adapter));
  }

  public void mark(QpView qp) {
    waits.mark(qp);
  }

  public void mark(CpuThread thread) {
    activities.mark(thread);
  }

  /** Registers a total that every adapter has, and returns the way to read it. */
  public ToLongFunction<Adapter> register(ToLongFunction<AdapterView> total) {
    Series<Adapter> series = registerSeries(view -> new long[] {total.applyAsLong(view)});
    return adapter -> series.of(adapter, 0);
  }

  public Series<Adapter> registerSeries(Function<AdapterView, long[]> totals) {
    return registerOfHost(totals.compose(Adapter::view));
  }

  /** The same for totals of the way from an adapter through its host. */
  public Series<Adapter> registerOfHost(Function<Adapter, long[]> totals) {
    Series<Adapter> series = new Series<>(totals);
    ofAdapters.add(series);
    return series;
  }

  public long busyPs(LinkLoad link) {
    return linkMark.busyPsSince(link);
  }

  public long busyPs(Link link) {
    return linkMark.busyPsSince(link, fabric.engine().nowPs());
  }

  public long blockedPs(LinkLoad link) {
    return linkMark.blockedPsSince(link);
  }

  @SuppressWarnings("EnumOrdinal")
  public long waitedPs(QpView qp, Wait wait) {
    return waits.of(qp, wait.ordinal());
  }

  /** The time for which a send queue had nothing posted or outstanding. */
  public long idlePs(QpView qp) {
    return waitedPs(qp, Wait.IDLE);
  }

  /** The longer wait of the flow's two send queues, as a share: an RPC server sends too. */
  public double waitedShare(JudgedFlow flow, Wait wait) {
    return flow.share(
        Math.max(waitedPs(flow.source().qp(), wait), waitedPs(flow.target().qp(), wait)));
  }

  @SuppressWarnings("EnumOrdinal")
  public long spentPs(CpuThread thread, CpuActivity activity) {
    return activities.of(thread, activity.ordinal());
  }
}
