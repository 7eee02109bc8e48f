package org.hcasim.lab.scenario;

import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.hca.host.route.GpuSpec;
import org.hcasim.hca.host.route.IommuSpec;
import org.hcasim.hca.host.route.SocketLinkSpec;
import org.jspecify.annotations.Nullable;

/**
 * The keys of {@code hosts.GROUP}. Those of type {@link Input} are merged into the adapter's
 * profile.
 */
public record HostGroupSpec(
    @Param(
            key = "count",
            byDefault = "1",
            min = "1",
            max = "" + ScenarioLimits.MAX_HOSTS,
            doc = "Identical hosts in the group.")
        int count,
    @Param(
            key = "adapter",
            doc =
                "A profile's name, such as connectx-6; a profile file; or an object with `profile` and the keys to change.")
        Input adapter,
    @Param(key = "calibration", doc = "A file from `hcasim calibrate`, or its content.")
        @Nullable Input calibration,
    @Param(
            key = "driver",
            byDefault = "user",
            doc = "The driver that posts and polls. Not every adapter family has each.")
        DriverKind driver,
    @Param(
            key = "pcie",
            doc =
                "The bus of each adapter. By default the adapter's usual slot, in the default host.")
        @Nullable Input pcie,
    @Param(
            key = "cpu",
            doc = "The CPU time that the driver's calls take. By default that of the default host.")
        @Nullable Input cpu,
    @Param(
            key = "path_delay",
            unit = Unit.TIME,
            min = "0ns",
            max = "20us",
            doc =
                "An extra delay for each arriving packet, for causes outside the adapter that are not modelled. It replaces `adapter.path_delay`, and stays when the adapter is changed. By default 197ns.")
        @Nullable Long pathDelayPs,
    @Param(
            key = "page_size",
            unit = Unit.SIZE,
            byDefault = "4KiB",
            min = "4KiB",
            max = "16GiB",
            powerOfTwo = true,
            doc =
                "The page size of registered memory. The adapter needs one address translation for each page.")
        long pageBytes,
    @Param(
            key = "adapters_per_host",
            byDefault = "1",
            min = "1",
            max = "64",
            doc = "Adapters in each host, each on its own bus.")
        int adaptersPerHost,
    @Param(
            key = "ports_per_adapter",
            byDefault = "1",
            min = "1",
            max = "4",
            doc = "Cabled ports of each adapter, which share its bus.")
        int portsPerAdapter,
    @Param(
            key = "memory_rate",
            unit = Unit.RATE,
            min = "1Mbps",
            max = "1000000Gbps",
            doc =
                "The highest rate of payload that host memory carries, reads and writes of all adapters together. By default no limit.")
        @Nullable Long memoryBitsPerSecond,
    @Param(
            key = "socket_link",
            doc = "The link to the other CPU socket, for `far` memory and a GPU on the path `sys`.")
        @Nullable SocketLinkSpec socketLink,
    @Param(key = "iommu", doc = "false (the default), true, or an object that describes the IOMMU.")
        @Nullable IommuSpec iommu,
    @Param(
            key = "gpus",
            doc = "The GPUs whose memory a workload can use. By default there are none.")
        @Nullable GpuSpec gpus,
    @Param(
            key = "jitter",
            doc =
                "Random delays in the host: none (the default), quiet, busy, or an object with the keys below.")
        @Nullable JitterSpec jitter,
    @Param(
            key = "labels",
            doc =
                "Your own names for the group's hosts, in their order; `import` writes them. Verdicts and findings give them after a name such as `node[3]`.")
        @Nullable List<HostLabel> labels) {}
