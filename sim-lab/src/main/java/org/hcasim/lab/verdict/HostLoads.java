package org.hcasim.lab.verdict;

import static org.hcasim.lab.verdict.Load.percent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hcasim.hca.device.AdapterSpec;
import org.hcasim.hca.host.CpuActivity;
import org.hcasim.hca.host.CpuThread;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.verdict.Usage.Total;

/** The loads inside the two hosts of a flow: threads, processing units, caches and buses. */
final class HostLoads {
  /** From this share of a resource on, ending the misses gains more than halving the other work. */
  private static final double MISS_SHARE = 1.0 / 3;

  private static final double NOTABLE_SHARE = 0.1;

  /** What a miss reads, unless it is of a context. */
  private static final int MISS_BYTES = 64;

  /** Empty polls and wake-ups fill idle time: a thread with more to do has fewer of them. */
  private static final Set<CpuActivity> WORK =
      Collections.unmodifiableSet(
          EnumSet.complementOf(EnumSet.of(CpuActivity.EMPTY_POLL, CpuActivity.WAKEUP)));

  private final Usage usage;
  private final long spanPs;
  private final String path;
  private final List<Load> loads = new ArrayList<>();

  private HostLoads(Usage usage, long spanPs, String path) {
    this.usage = usage;
    this.spanPs = spanPs;
    this.path = path;
  }

  static List<Load> of(Route route, Usage usage, long spanPs, String path) {
    HostLoads host = new HostLoads(usage, spanPs, path);
    route.senders().forEach(thread -> host.addSender(route.source(), thread));
    route.receivers().forEach(thread -> host.addReceiver(route.target(), thread));
    host.addAdapter(route.source(), route.sourceUnits());
    host.addAdapter(route.target(), route.targetUnits());
    host.addBus(route.source());
    host.addBus(route.target());
    return host.loads;
  }

  private void addSender(Site site, CpuThread thread) {
    String cpu = Site.groupPath(site.host()) + ".cpu";
    String cause =
        switch (mainActivity(thread)) {
          case LOCK ->
              "mostly on locks that other threads held; raise "
                  + path
                  + ".qps to a QP a thread, and give each thread its own context and CQ";
          case COPY ->
              "mostly copying payload and WQEs; lower "
                  + path
                  + ".qp.max_inline_data, or raise threads";
          case POLL -> "mostly polling; raise " + path + ".signal_every, or threads and qps";
          case DOORBELL ->
              "mostly ringing doorbells; raise "
                  + path
                  + ".post_list, or threads and qps, or lower "
                  + cpu
                  + ".post_cost";
          case APPLICATION -> "mostly in the application; spread its work over more threads";
          default ->
              "mostly writing requests; raise "
                  + path
                  + ".threads and qps, or lower "
                  + cpu
                  + ".post_cost";
        };
    addThread(Resource.CPU, "sending", site, thread, cause);
  }

  private void addReceiver(Site site, CpuThread thread) {
    String cause =
        mainActivity(thread) == CpuActivity.APPLICATION
            ? "mostly serving requests; lower "
                + path
                + ".rpc.service_time, or raise receiver.threads and qps"
            : "polling and posting; raise " + path + ".receiver.threads and qps";
    addThread(Resource.RECEIVER, "receiving", site, thread, cause);
  }

  private void addThread(
      Resource resource, String role, Site site, CpuThread thread, String cause) {
    double busy = Load.share(WORK.stream().mapToLong(each -> usage.of(thread, each)).sum(), spanPs);
    String host = site.host().name();
    add(
        resource,
        busy,
        host,
        "A "
            + role
            + " thread of "
            + host
            + " is busy "
            + percent(busy)
            + " of the time, "
            + cause
            + ".");
  }

  private CpuActivity mainActivity(CpuThread thread) {
    return Collections.max(WORK, Comparator.comparingLong(each -> usage.of(thread, each)));
  }

  private void addAdapter(Site site, List<Integer> units) {
    Adapter adapter = site.adapter();
    String keys = Site.groupPath(site.host()) + ".adapter";
    int unit = Collections.max(units, Comparator.comparingLong(u -> usage.unitBusyPs(adapter, u)));
    double busy = Load.share(usage.unitBusyPs(adapter, unit), spanPs);
    double missing = Load.share(usage.unitMissPs(adapter, unit), spanPs);
    String state =
        "A processing unit of " + site.adapterName() + " is busy " + percent(busy) + " of the time";
    if (missing > MISS_SHARE * busy) {
      add(
          Resource.CACHE,
          busy,
          site.adapterName(),
          state
              + ", and "
              + percent(missing / busy)
              + " of that goes on "
              + misses(site, keys)
              + ".");
      add(Resource.ADAPTER, busy - missing, site.adapterName(), "");
    } else {
      String cure =
          units.size() < adapter.view().processingUnits()
              ? "; each QP has one unit, so raise " + path + ".qps, or " + keys + ".clock."
              : "; send fewer and larger messages ("
                  + path
                  + ".size), or raise "
                  + keys
                  + ".clock.";
      String aside =
          missing > NOTABLE_SHARE * busy
              ? " " + percent(missing / busy) + " of its work is on " + misses(site, keys) + "."
              : "";
      add(Resource.ADAPTER, busy, site.adapterName(), state + cure + aside);
      add(Resource.CACHE, missing, site.adapterName(), "");
    }
    double locked = Load.share(usage.of(adapter, Total.ATOMIC_LOCK_PS), spanPs);
    add(
        Resource.ADAPTER,
        locked,
        site.adapterName(),
        "Atomics on one address run one at a time, and hold its lock in "
            + site.adapterName()
            + " for "
            + percent(locked)
            + " of the time; spread them with "
            + path
            + ".footprint, and over more qps.");
  }

  private String misses(Site site, String keys) {
    Total worst =
        Collections.max(
            EnumSet.range(Total.CONTEXT_MISSES, Total.TRANSLATION_MISSES),
            Comparator.comparingLong(cache -> usage.of(site.adapter(), cache)));
    return switch (worst) {
      case CONTEXT_MISSES ->
          "misses of QP contexts; lower " + path + ".qps, or raise " + keys + ".context_cache";
      case WQE_MISSES ->
          "misses of outstanding WQEs; lower " + path + ".depth, or raise " + keys + ".wqe_cache";
      case KEY_MISSES ->
          "misses of memory keys; lower "
              + path
              + ".memory_regions, or raise "
              + keys
              + ".key_cache";
      default ->
          "misses of page translations; lower "
              + path
              + ".footprint, or raise "
              + Site.groupPath(site.host())
              + ".page_size";
    };
  }

  private void addBus(Site site) {
    Adapter adapter = site.adapter();
    String pcie = Site.groupPath(site.host()) + ".pcie";
    double toHost = Load.share(usage.of(adapter, Total.TO_HOST_PS), spanPs);
    double toAdapter = Load.share(usage.of(adapter, Total.TO_ADAPTER_PS), spanPs);
    double busy = Math.max(toHost, toAdapter);
    String state =
        adapter.pcie().pcixClockHz() != null
            ? "The PCI-X bus of "
                + site.adapterName()
                + " is busy "
                + percent(busy)
                + " of the time; raise "
                + pcie
                + ".pcix_clock."
            : "PCIe in "
                + site.adapterName()
                + " is busy "
                + percent(busy)
                + " of the time towards the "
                + (toHost > toAdapter ? "host" : "adapter")
                + "; raise "
                + pcie
                + ".lanes, gen or max_payload.";
    double missing = toAdapter * missShareOfReads(adapter);
    boolean ofMisses = missing > MISS_SHARE * busy && toAdapter > toHost;
    if (ofMisses) {
      String cause = misses(site, Site.groupPath(site.host()) + ".adapter");
      add(
          Resource.CACHE,
          busy,
          site.adapterName(),
          "The bus of "
              + site.adapterName()
              + " is busy "
              + percent(busy)
              + " of the time, and "
              + percent(missing / busy)
              + " of that goes on "
              + cause
              + ".");
    }
    add(
        Resource.BUS,
        ofMisses ? Math.max(toHost, busy - missing) : busy,
        site.adapterName(),
        state);
    double tags = Load.share(usage.of(adapter, Total.TAGS_PS), spanPs);
    add(
        Resource.BUS,
        tags,
        site.adapterName(),
        "DMA reads in "
            + site.adapterName()
            + " hold "
            + percent(tags)
            + " of the bus's tags; raise "
            + pcie
            + ".max_read_request or tags, or lower its latency.");
  }

  private double missShareOfReads(Adapter adapter) {
    AdapterSpec spec = adapter.model().spec();
    long ofTables =
        usage.of(adapter, Total.CONTEXT_MISSES) * spec.contextBytes()
            + (usage.of(adapter, Total.KEY_MISSES) + usage.of(adapter, Total.TRANSLATION_MISSES))
                * MISS_BYTES;
    long bytes =
        usage.of(adapter, Total.WQE_MISSES) * MISS_BYTES + (spec.contextsInHost() ? ofTables : 0);
    return Load.share(bytes, usage.of(adapter, Total.READ_BYTES));
  }

  private void add(Resource resource, double share, String where, String explanation) {
    loads.add(new Load(resource, share, where, explanation));
  }
}
