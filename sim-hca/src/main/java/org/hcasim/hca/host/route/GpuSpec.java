package org.hcasim.hca.host.route;

import org.hcasim.core.param.Included;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** A host's GPUs, as memory that adapters read and write. */
public record GpuSpec(
    @Param(
            key = "count",
            min = "1",
            max = "64",
            doc =
                "GPUs in each host, spread evenly over its adapters. By default one for each adapter.")
        @Nullable Integer count,
    @Param(
            key = "path",
            byDefault = "pix",
            doc =
                "The PCIe path from a GPU to its nearest adapter, as `nvidia-smi topo -m` names it.")
        GpuPath path,
    @Included GpuPathSpec ownPath,
    @Param(
            key = "nvlink_rate",
            unit = Unit.RATE,
            byDefault = "3600Gbps",
            min = "1Mbps",
            max = "1000000Gbps",
            doc =
                "The rate at which one GPU can send to the other GPUs of its host, in a collective. The default is the nominal rate of an H100.")
        long nvlinkBitsPerSecond) {}
