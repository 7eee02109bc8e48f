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

/**
 * The busier direction of an adapter's PCIe or PCI-X bus. Its time counts as {@code cache} if the
 * reads of cache misses take much of it.
 */
public final class BusProbe implements Probe.OfAdapter {
  private static final int MOST_LANES = 16;
  private static final int NEWEST_GEN = 6;
  private static final long FASTEST_PCIX_HZ = 533_000_000;

  /** Few root complexes take larger TLPs. */
  private static final int LARGEST_PAYLOAD_BYTES = 512;

  private final ToLongFunction<Adapter> toHostPs;
  private final ToLongFunction<Adapter> toAdapterPs;
  private final ToLongFunction<Adapter> readBytes;
  private final CacheMisses caches;

  public BusProbe(Totals totals, CacheMisses caches) {
    this.toHostPs = totals.register(view -> view.busUse().toHostBusyPs());
    this.toAdapterPs = totals.register(view -> view.busUse().toAdapterBusyPs());
    this.readBytes = totals.register(view -> view.busUse().dmaReadBytes());
    this.caches = caches;
  }

  @Override
  public void report(JudgedFlow flow, End end, Consumer<Evidence> evidence) {
    Adapter adapter = end.adapter();
    String name = end.atAdapter().name();
    double toHost = flow.share(toHostPs.applyAsLong(adapter));
    double toAdapter = flow.share(toAdapterPs.applyAsLong(adapter));
    double busy = Math.max(toHost, toAdapter);
    double missing =
        toAdapter * JudgedFlow.share(caches.readBytes(adapter), readBytes.applyAsLong(adapter));
    boolean ofMisses = missing > CacheMisses.DOMINANT_SHARE * busy && toAdapter > toHost;
    if (ofMisses) {
      String cause =
          "The bus of %s is busy %s of the time, and %s of that goes on %s"
              .formatted(
                  name,
                  wholePercent(busy),
                  wholePercent(missing / busy),
                  caches.worst(adapter).misses);
      evidence.accept(
          Evidence.busy(Resource.CACHE, end.atAdapter(), busy, cause, caches.remedies(flow, end)));
    }
    boolean pcix = adapter.pcie().pcixClockHz() != null;
    String cause =
        pcix
            ? "The PCI-X bus of %s is busy %s of the time".formatted(name, wholePercent(busy))
            : "PCIe in %s is busy %s of the time towards the %s"
                .formatted(name, wholePercent(busy), toHost > toAdapter ? "host" : "adapter");
    evidence.accept(
        Evidence.busy(
            Resource.BUS,
            end.atAdapter(),
            ofMisses ? Math.max(toHost, busy - missing) : busy,
            cause + (end.idleAdapters() > 0 ? ", while another adapter stands idle" : ""),
            remedies(flow, end, pcix)));
  }

  private static List<Remedy> remedies(JudgedFlow flow, End end, boolean pcix) {
    ScenarioKeys keys = flow.keys();
    String gen = end.key("pcie.gen");
    long nextGen = Math.min(NEWEST_GEN, keys.amount(gen, Unit.NONE) + 1);
    boolean fillsTlps =
        flow.limits().largestPayloadBytes() > keys.amount(end.key("pcie.max_payload"), Unit.SIZE);
    return Remedy.list(
        flow.useIdleAdapters(end),
        Remedy.hardware(keys.raise(end.key("pcie.pcix_clock"), Unit.FREQUENCY, 2, FASTEST_PCIX_HZ)),
        Remedy.hardware(keys.raise(end.key("pcie.lanes"), Unit.NONE, 2, MOST_LANES).onlyIf(!pcix)),
        Remedy.hardware(keys.raiseTo(gen, Unit.NONE, nextGen).onlyIf(!pcix)),
        Remedy.setting(
            keys.raise(end.key("pcie.max_payload"), Unit.SIZE, 2, LARGEST_PAYLOAD_BYTES)
                .onlyIf(!pcix && fillsTlps)));
  }
}
