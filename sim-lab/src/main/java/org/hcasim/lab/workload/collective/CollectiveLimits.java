package org.hcasim.lab.workload.collective;

import java.util.Optional;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.collective.nccl.Communicator;
import org.hcasim.lab.workload.collective.nccl.Wiring;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.CollectiveSpec.WireProtocol;

/**
 * What holds a collective back where no adapter or link does.
 *
 * @param path the workload's
 * @param group the path of its hosts' group
 */
record CollectiveLimits(String path, String group, Chunking chunking) {
  private static final double SATURATED = 0.8;

  /** {@code busyShare} is the part of the run for which the busiest block was at work. */
  WorkloadLimits.Limit of(Wiring.Block busiest, double busyShare) {
    Communicator job = chunking.job();
    String busy = Format.wholePercent(busyShare);
    if (busyShare >= SATURATED && busiest.nvlinkBound()) {
      long rate = Math.round(8 * job.nvlinkBytesPerSecond());
      return new WorkloadLimits.Limit(
          "a GPU sends over NVLink for " + busy + " of the time",
          Remedy.list(
              Remedy.hardware(
                  KeyChange.to(group + ".gpus.nvlink_rate", Unit.RATE, rate, 2 * rate))));
    }
    boolean usesAll = chunking.algorithm() == null || chunking.channels() == job.channels();
    Optional<Remedy> moreChannels =
        Remedy.software(
            KeyChange.to(
                    path + ".collective.channels",
                    Unit.NONE,
                    job.channels(),
                    Math.min(CollectiveSpec.MAX_CHANNELS, 2L * job.channels()))
                .onlyIf(usesAll));
    if (busyShare >= SATURATED) {
      return new WorkloadLimits.Limit(
          "a channel's GPU threads copy for " + busy + " of the time", Remedy.list(moreChannels));
    }
    long bufferBytes = job.spec().bufferBytes();
    boolean fillsBuffer =
        chunking.algorithm() != null
            && chunking.protocol() == WireProtocol.SIMPLE
            && chunking.phases().stream()
                .anyMatch(phase -> chunking.window() * chunking.messageBytes(phase) >= bufferBytes);
    String order =
        chunking.algorithm() == null
            ? "a GPU's sends and receives share %s, each of which works on one message at a time"
                .formatted(Format.count(job.channels(), "channel"))
            : "each step of the collective waits for the one before it";
    return new WorkloadLimits.Limit(
        order + ", and a connection holds " + chunking.window() + " messages",
        Remedy.list(
            Remedy.software(
                KeyChange.to(
                        path + ".collective.buffer_size",
                        Unit.SIZE,
                        bufferBytes,
                        Math.min(1L << 30, 4 * bufferBytes))
                    .onlyIf(fillsBuffer)),
            moreChannels));
  }
}
