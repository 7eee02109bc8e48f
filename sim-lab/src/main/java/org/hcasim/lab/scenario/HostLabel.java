package org.hcasim.lab.scenario;

import java.util.List;
import org.hcasim.core.param.Param;

/** An entry of {@code hosts.GROUP.labels}: what its owner calls one host. */
public record HostLabel(
    @Param(key = "host", doc = "The host's own name, such as gpu07.") String host,
    @Param(
            key = "ports",
            byDefault = "[]",
            doc = "The names of its ports, such as mlx5_0, in the order of their numbers.")
        List<String> ports) {}
