package org.hcasim.lab.workload.meter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.core.stat.Rounding;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.result.workload.OperationResult;
import org.hcasim.lab.workload.spec.OperationSpec;
import org.jspecify.annotations.Nullable;

/**
 * Measures whole operations, each of which is several work requests. A host records those that
 * begin or end on it, through its partition's {@link Recorder}. Read the figures only in a control
 * action or while the engine is not running.
 */
public final class OperationMeter {

  private final long startPs;
  private final long measuredFromPs;
  private final Histogram latencyNs = Latencies.newHistogram();
  private final Map<String, Histogram> latencyNsByName = new LinkedHashMap<>();
  private final Map<Scheduler, Recorder> recorders = new LinkedHashMap<>();

  public OperationMeter(long startPs, long measuredFromPs) {
    this.startPs = startPs;
    this.measuredFromPs = measuredFromPs;
  }

  /** Gives a name figures of its own. Call it before the run, unless that has one partition. */
  public void declare(String name) {
    if (!latencyNsByName.containsKey(name)) {
      OperationSpec.checkName(name);
      latencyNsByName.put(name, Latencies.newHistogram());
    }
    if (latencyNsByName.size() > OperationSpec.MAX_NAMES) {
      throw new BadInputException(
          "a workload can have at most " + OperationSpec.MAX_NAMES + " named operations");
    }
  }

  /** Call it before the run, unless that has one partition. */
  public Recorder recorder(Host host) {
    return recorders.computeIfAbsent(host.scheduler(), partition -> new Recorder());
  }

  public long begun() {
    return recorders.values().stream().mapToLong(each -> each.begun).sum();
  }

  /** Those of the warm-up included. */
  public long ended() {
    return recorders.values().stream().mapToLong(each -> each.part.closed).sum();
  }

  /** When the latest one ended. */
  public long lastEndPs() {
    return whole().lastClosedPs;
  }

  /** The figures of each name, with rates over this time; null if no name was declared. */
  public @Nullable Map<String, OperationResult> results(long durationPs) {
    ImmutableMap.Builder<String, OperationResult> results = ImmutableMap.builder();
    latencyNsByName.forEach(
        (name, histogram) -> {
          Named all = new Named(histogram);
          recorders.values().stream()
              .flatMap(each -> Stream.ofNullable(each.byName.get(name)))
              .forEach(all::include);
          results.put(name, all.result(durationPs));
        });
    return latencyNsByName.isEmpty() ? null : results.buildOrThrow();
  }

  MeterPart whole() {
    MeterPart whole = newPart();
    recorders.values().forEach(each -> whole.include(each.part));
    return whole;
  }

  Tally tally() {
    Tally total = new Tally(measuredFromPs);
    recorders.values().forEach(each -> total.include(each.tally));
    return total;
  }

  private MeterPart newPart() {
    return new MeterPart(startPs, measuredFromPs, latencyNs, null);
  }

  /** What the hosts of one partition record. */
  public final class Recorder {
    private final MeterPart part = newPart();
    private final Tally tally = new Tally(measuredFromPs);
    private final Map<String, Named> byName = new HashMap<>();
    private long begun;

    private Recorder() {}

    public void begin() {
      begun++;
    }

    /** An operation with no name has succeeded, at the end of this path. */
    public void end(CriticalPath path, long bytes) {
      record(path, bytes, 0);
    }

    private void record(CriticalPath path, long bytes, long replyBytes) {
      long[] momentsPs = part.momentsPs;
      path.writeMoments(momentsPs);
      long endPs = path.endPs();
      part.close(endPs);
      part.noteBacklog(endPs);
      tally.succeeded(bytes, replyBytes, momentsPs[1], endPs, endPs);
      if (endPs >= measuredFromPs) {
        part.latencies.add(momentsPs);
      }
    }

    /**
     * The same for one with a declared name, whose steps took these times. Of its bytes, {@code
     * replyBytes} arrived at its caller.
     */
    public void end(String name, CriticalPath path, long bytes, long replyBytes, long[] stepsPs) {
      record(path, bytes, replyBytes);
      if (path.endPs() >= measuredFromPs) {
        byName
            .computeIfAbsent(name, same -> new Named(requireNonNull(latencyNsByName.get(name))))
            .add(part.momentsPs, stepsPs);
      }
    }
  }

  /** The operations of one name. Sums are whole numbers, so their order does not matter. */
  private static final class Named {
    private final Latencies latencies;
    private long count;

    /** For each step: whole seconds, and then the picoseconds beyond them. */
    private long[] sums = {};

    Named(Histogram histogramNs) {
      this.latencies = new Latencies(histogramNs);
    }

    void add(long[] momentsPs, long[] stepsPs) {
      count++;
      latencies.add(momentsPs);
      for (int step = 0; step < stepsPs.length; step++) {
        addToStep(step, 0, stepsPs[step]);
      }
    }

    void include(Named other) {
      count += other.count;
      latencies.include(other.latencies);
      for (int step = 0; 2 * step < other.sums.length; step++) {
        addToStep(step, other.sums[2 * step], other.sums[2 * step + 1]);
      }
    }

    OperationResult result(long durationPs) {
      List<Double> stepsNs = new ArrayList<>();
      for (int at = 0; at < sums.length; at += 2) {
        stepsNs.add(Time.toNs(Math.round(((double) sums[at] * Time.S + sums[at + 1]) / count)));
      }
      return new OperationResult(
          count,
          Rounding.ratio(1e6 * count, (double) durationPs),
          latencies.latencyNs(),
          List.copyOf(stepsNs));
    }

    private void addToStep(int step, long seconds, long timePs) {
      if (sums.length <= 2 * step) {
        sums = Arrays.copyOf(sums, 2 * step + 2);
      }
      long restPs = sums[2 * step + 1] + timePs;
      sums[2 * step] += seconds + restPs / Time.S;
      sums[2 * step + 1] = restPs % Time.S;
    }
  }
}
