package org.hcasim.lab.verdict.probe.adapter;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.Trigger;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Totals;

/** The misses of an adapter's caches. They take time of a processing unit, and of the bus. */
public final class CacheMisses {
  /**
   * From this share of a resource's time on, ending the misses gains more than halving the rest.
   */
  static final double DOMINANT_SHARE = 1.0 / 3;

  /** What a miss reads from the host, unless it is of a QP context. */
  private static final int MISS_BYTES = 64;

  /** A cache that is a little larger still misses nearly as often. */
  private static final int GROWTH = 8;

  private static final long MOST_ENTRIES = 1 << 24;
  private static final long HUGE_PAGE_BYTES = 2 << 20;
  private static final long GIGANTIC_PAGE_BYTES = 1 << 30;

  /** The adapter's caches. */
  enum Cache {
    CONTEXT("misses of QP contexts", "context_cache", Adjustment.FEWER_QPS),
    WQE("misses of outstanding WQEs", "wqe_cache", Adjustment.FEWER_IN_FLIGHT),
    KEY("misses of memory keys", "key_cache", Adjustment.FEWER_REGIONS),
    TRANSLATION("misses of page translations", "translation_cache", Adjustment.SMALLER_FOOTPRINT);

    final String misses;
    private final String key;
    private final Adjustment useLess;

    Cache(String misses, String key, Adjustment useLess) {
      this.misses = misses;
      this.key = key;
      this.useLess = useLess;
    }
  }

  private final Map<Cache, ToLongFunction<Adapter>> misses;

  public CacheMisses(Totals totals) {
    misses =
        Map.of(
            Cache.CONTEXT, totals.register(view -> view.counters().contextCache.misses),
            Cache.WQE, totals.register(view -> view.counters().wqeCache.misses),
            Cache.KEY, totals.register(view -> view.counters().keyCache.misses),
            Cache.TRANSLATION, totals.register(view -> view.counters().translationCache.misses));
  }

  /** The cache that missed most often. */
  Cache worst(Adapter adapter) {
    return Collections.max(
        List.of(Cache.values()), Comparator.comparingLong(cache -> count(adapter, cache)));
  }

  /** The bytes that misses read over the bus. */
  long readBytes(Adapter adapter) {
    AdapterSpec spec = adapter.model().spec();
    long ofTables =
        count(adapter, Cache.CONTEXT) * spec.contextBytes()
            + (count(adapter, Cache.KEY) + count(adapter, Cache.TRANSLATION)) * MISS_BYTES;
    return count(adapter, Cache.WQE) * MISS_BYTES + (spec.contextsInHost() ? ofTables : 0);
  }

  /** For the cache that missed most often. */
  List<Remedy> remedies(JudgedFlow flow, End end) {
    Cache cache = worst(end.adapter());
    ScenarioKeys keys = flow.keys();
    String pageSize = end.key("page_size");
    long largerPageBytes =
        keys.amount(pageSize, Unit.SIZE) < HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : GIGANTIC_PAGE_BYTES;
    return Remedy.list(
        Remedy.setting(
            keys.raiseTo(pageSize, Unit.SIZE, largerPageBytes).onlyIf(cache == Cache.TRANSLATION)),
        Remedy.hardware(
            keys.raise(end.key("adapter." + cache.key), Unit.NONE, GROWTH, MOST_ENTRIES)),
        flow.adjust(cache.useLess));
  }

  /** The contexts of more QPs than the cache holds push each other out. */
  Evidence outgrownByQps(JudgedFlow flow, End end) {
    ScenarioKeys keys = flow.keys();
    String cache = end.key("adapter." + Cache.CONTEXT.key);
    String qps = flow.workload().path() + ".qps";
    long fitting = keys.amount(cache, Unit.NONE) * keys.amount(qps, Unit.NONE) / end.qpsOnAdapter();
    return Evidence.busy(
            Resource.CACHE,
            end.atAdapter(),
            0,
            "More QPs would not fit the context cache",
            Remedy.list(Remedy.hardware(keys.raise(cache, Unit.NONE, GROWTH, MOST_ENTRIES))))
        .atRiskFrom(new Trigger(qps, fitting));
  }

  private long count(Adapter adapter, Cache cache) {
    return requireNonNull(misses.get(cache)).applyAsLong(adapter);
  }
}
