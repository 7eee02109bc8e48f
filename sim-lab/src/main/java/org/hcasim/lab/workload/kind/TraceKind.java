package org.hcasim.lab.workload.kind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.hcasim.lab.workload.trace.file.TraceFile;
import org.hcasim.lab.workload.trace.file.TraceReader;
import org.hcasim.lab.workload.trace.file.TraceRow;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a CSV file, each at its time.
 *
 * @param expectedSha256 the key {@code trace_sha256}
 */
public record TraceKind(TraceFile file, Traffic traffic, @Nullable String expectedSha256)
    implements WorkloadKind {
  /** Reads the whole file, so that a bad row is refused before the run and queues can be sized. */
  static TraceKind of(WorkloadSpec spec, Cluster cluster, long maxFlows) {
    TraceFile file =
        new TraceFile(
            Objects.requireNonNull(spec.trace()),
            cluster,
            Participants.select(cluster, spec.from(), "from"),
            Participants.select(cluster, spec.to(), "to"));
    Traffic traffic = BadKeyException.under("trace", () -> scan(file));
    BadKeyException.check(
        !traffic.messages().isEmpty(), "trace", file.name() + " has no rows below its header");
    Participants.checkFlows((long) traffic.messages().size() * spec.qps(), maxFlows);
    return new TraceKind(file, traffic, spec.traceSha256());
  }

  @Override
  public Set<String> keys() {
    return Set.of("trace", "trace_sha256");
  }

  @Override
  public void fillDefaults(ObjectNode keys) {
    String actual = file.sha256();
    BadKeyException.check(
        expectedSha256 == null || Ascii.equalsIgnoreCase(expectedSha256, actual),
        "trace_sha256",
        "the trace has changed: its SHA-256 is " + actual + ". Take this key away to run it");
    keys.put("trace_sha256", actual);
  }

  private static Traffic scan(TraceFile file) {
    Map<Pair, Long> messages = new LinkedHashMap<>();
    Set<Op> ops = EnumSet.noneOf(Op.class);
    long minBytes = Sizes.MAX_BYTES;
    long maxBytes = 0;
    try (TraceReader reader = new TraceReader(file)) {
      for (TraceRow row = reader.next(); row != null; row = reader.next()) {
        messages.merge(new Pair(row.from(), row.to()), 1L, Long::sum);
        ops.add(row.op());
        minBytes = Math.min(minBytes, row.bytes());
        maxBytes = Math.max(maxBytes, row.bytes());
      }
    }
    return new Traffic(messages, ops, minBytes, maxBytes);
  }
}
