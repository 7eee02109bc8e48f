package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.BYTES;

import org.hcasim.core.stat.Stat;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QueuePair;
import org.jspecify.annotations.Nullable;

/** The sizes that a driver gave a QP, which may be larger than those asked for. */
public record Granted(
    @Stat(doc = "Work requests that its send queue holds.") int maxSendWr,
    @Stat(doc = "Work requests that its receive queue holds.") int maxRecvWr,
    @Stat(doc = "Gather entries in a send.") int maxSendSge,
    @Stat(doc = "Scatter entries in a receive.") int maxRecvSge,
    @Stat(unit = BYTES, doc = "The most data in an inline send.") int maxInlineData,
    @Stat(unit = BYTES, better = LOWER, doc = "The memory of its rings.") long ringBytes,
    @Stat(doc = "The size of its CQ. Absent for a Java workload.") @Nullable Integer cqEntries,
    @Stat(doc = "The messages that it can have in flight. Absent for a Java workload.")
        @Nullable Integer depth) {
  public static Granted of(QueuePair qp) {
    return of(qp, null, null);
  }

  public static Granted of(QueuePair qp, @Nullable Integer cqEntries, @Nullable Integer depth) {
    QpCaps caps = qp.granted();
    return new Granted(
        caps.maxSendWr(),
        caps.maxRecvWr(),
        caps.maxSendSge(),
        caps.maxRecvSge(),
        caps.maxInlineData(),
        qp.ringBytes(),
        cqEntries,
        depth);
  }
}
