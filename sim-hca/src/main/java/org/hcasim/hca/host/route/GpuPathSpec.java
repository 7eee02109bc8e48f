package org.hcasim.hca.host.route;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** The ceilings and the latency of one kind of path. A null value is left to the layer below. */
public record GpuPathSpec(
    @Param(
            key = "read_rate",
            unit = Unit.RATE,
            min = "1Mbps",
            max = "1000000Gbps",
            doc =
                "The highest rate at which adapters read from one GPU on this path. By default an estimate for the path.")
        @Nullable Long readBitsPerSecond,
    @Param(
            key = "write_rate",
            unit = Unit.RATE,
            min = "1Mbps",
            max = "1000000Gbps",
            doc =
                "The highest rate at which adapters write to one GPU on this path. By default an estimate for the path.")
        @Nullable Long writeBitsPerSecond,
    @Param(
            key = "two_way_rate",
            unit = Unit.RATE,
            min = "1Mbps",
            max = "1000000Gbps",
            doc = "The highest rate of reads and writes together. By default no limit.")
        @Nullable Long twoWayBitsPerSecond,
    @Param(
            key = "latency",
            unit = Unit.TIME,
            min = "0ns",
            max = "1ms",
            doc =
                "How much longer a read of the GPU takes than a read of local memory. A write gets half of this delay. By default an estimate for the path.")
        @Nullable Long latencyPs) {
  static final GpuPathSpec UNSTATED = new GpuPathSpec(null, null, null, null);

  GpuPathSpec over(GpuPathSpec below) {
    return new GpuPathSpec(
        readBitsPerSecond == null ? below.readBitsPerSecond : readBitsPerSecond,
        writeBitsPerSecond == null ? below.writeBitsPerSecond : writeBitsPerSecond,
        twoWayBitsPerSecond == null ? below.twoWayBitsPerSecond : twoWayBitsPerSecond,
        latencyPs == null ? below.latencyPs : latencyPs);
  }
}
