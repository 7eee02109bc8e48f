package org.hcasim.lab.workload.setup;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.host.Placement;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.verdict.wording.FailureText;
import org.hcasim.lab.workload.endpoint.CqPoller;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PolledCq;
import org.hcasim.lab.workload.endpoint.SleepingPoller;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.CqSpec;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** The contexts, memory and CQs of a workload's senders, or of its receivers, made on first use. */
public final class VerbsResources {
  /** Names one of an adapter's contexts, CQs or SRQs. */
  public record Key(Adapter adapter, int number) {}

  /** An open adapter, with the host's buffer registered. */
  public record Opened(Context context, Driver driver, MessageBuffers buffers) {}

  private record Place(Host host, Placement placement) {}

  private record HostBuffer(long address, @Nullable UniformRandomProvider random) {}

  private static final int MAX_CQ_ENTRIES = 1 << 30;

  private final WorkloadSpec spec;
  private final Cluster cluster;
  private final Meter meter;
  private final MemoryKind memory;
  private final boolean sleeps;
  private final String streamName;
  private final int regions;
  private final long regionBytes;
  private final boolean spread;
  private final Map<Place, HostBuffer> hostBuffers = new HashMap<>();
  private final Map<Key, Opened> contexts = new HashMap<>();
  private final Map<Key, Long> neededEntries = new HashMap<>();
  private final Map<Key, PolledCq> cqs = new LinkedHashMap<>();

  VerbsResources(SetupInputs inputs, String end, MemoryKind memory, boolean sleeps) {
    this(
        inputs.plan(),
        inputs.cluster(),
        inputs.meter(),
        inputs.verification().usesCommonBuffers(),
        end,
        memory,
        sleeps);
  }

  /**
   * The resources of the {@code sender} or {@code receiver} end.
   *
   * @param used whether any message uses the host's common buffer
   * @param sleeps whether the threads at this end wait for completion events
   */
  public VerbsResources(
      Plan plan,
      Cluster cluster,
      Meter meter,
      boolean used,
      String end,
      MemoryKind memory,
      boolean sleeps) {
    this.spec = plan.spec();
    this.cluster = cluster;
    this.meter = meter;
    this.memory = memory;
    this.sleeps = sleeps;
    this.streamName = "addresses of " + plan.name() + " at " + end + " ";
    // If no message uses this memory, its size must not move other addresses or keys.

    long footprintBytes = used ? requireNonNullElse(spec.footprintBytes(), 0L) : 0;
    this.regions = used ? spec.memoryRegions() : 1;
    this.spread = footprintBytes > 0 || regions > 1;
    this.regionBytes =
        Math.max(footprintBytes / regions, plan.largestTransferBytes() + plan.grhBytes());
  }

  public Opened open(Site site, int number) {
    return contexts.computeIfAbsent(
        new Key(site.adapter(), number),
        key -> {
          Context context = site.adapter().open();
          Place place = new Place(site.host(), memory.placement(site.host(), site.adapter()));
          HostBuffer buffer = hostBuffers.computeIfAbsent(place, this::allocate);
          return new Opened(
              context,
              site.adapter().driverOf(context),
              register(context, buffer)
                  .extendedBy(bytes -> place.host.allocate(place.placement, bytes)));
        });
  }

  /** Says that this many more completions can wait in a CQ. If it exists, see {@link #growCqs}. */
  public void reserve(Key cq, long entries) {
    neededEntries.merge(cq, entries, Long::sum);
  }

  public PolledCq cq(Key key, Context context, Processor processor) {
    return cqs.computeIfAbsent(
        key,
        same -> {
          long needed = neededEntries.getOrDefault(key, 0L);
          Integer asked = spec.cq().entries();
          CompletionQueue queue =
              asked != null && needed > 0
                  ? context.createCq(asked)
                  : largestCq(context, entries(needed));
          CqSpec.Moderation moderation = spec.cq().moderation();
          if (sleeps && moderation.isOn()) {
            queue.moderate(moderation.count(), moderation.periodPs());
          }
          return new PolledCq(
              queue,
              () -> meter.fail(processor.nowPs(), FailureText.pollFailed(processor.nowPs())));
        });
  }

  /** Makes room for what was reserved after a CQ was made, unless {@code cq.entries} is given. */
  public void growCqs() {
    if (spec.cq().entries() == null) {
      cqs.forEach((key, cq) -> grow(cq.queue, entries(neededEntries.getOrDefault(key, 0L))));
    }
  }

  public CqPoller newPoller(List<PolledCq> polled) {
    int batch = spec.cq().pollBatch();
    return sleeps ? new SleepingPoller(polled, batch) : new CqPoller(polled, batch);
  }

  /**
   * No verb gives the largest CQ, so a size that no key asked for is halved until it is granted.
   */
  private static CompletionQueue largestCq(Context context, int entries) {
    try {
      return context.createCq(entries);
    } catch (RefusedException refused) {
      if (entries == 1) {
        throw refused;
      }
      return largestCq(context, fewer(entries));
    }
  }

  private static void grow(CompletionQueue queue, int entries) {
    if (entries > queue.grantedEntries()) {
      try {
        queue.resize(entries);
      } catch (RefusedException tooLarge) {
        grow(queue, fewer(entries));
      }
    }
  }

  private static int entries(long needed) {
    return (int) Math.min(MAX_CQ_ENTRIES, Math.max(1, needed));
  }

  private static int fewer(int entries) {
    return Math.max(1, Integer.highestOneBit(entries) - 1);
  }

  private HostBuffer allocate(Place place) {
    String name =
        place.host.name() + (place.placement.isGpu() ? " GPU " + place.placement.gpuIndex() : "");
    return new HostBuffer(
        place.host.allocate(place.placement, regions * MessageBuffers.wholeLines(regionBytes)),
        spread ? cluster.random().stream(streamName + name) : null);
  }

  private MessageBuffers register(Context context, HostBuffer buffer) {
    long strideBytes = MessageBuffers.wholeLines(regionBytes);
    MemoryRegion[] all = new MemoryRegion[regions];
    Arrays.setAll(
        all, i -> context.register(buffer.address + i * strideBytes, regionBytes, Access.ALL));
    return buffer.random == null
        ? MessageBuffers.inTurn(all[0], all[0].address(), 1, regionBytes)
        : MessageBuffers.atRandom(all, buffer.random);
  }
}
