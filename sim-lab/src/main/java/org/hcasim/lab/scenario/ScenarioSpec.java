package org.hcasim.lab.scenario;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** The top-level keys of a scenario. */
public record ScenarioSpec(
    @Param(key = "format", byDefault = "1", min = "1", doc = "The version of the file's format.")
        int format,
    @Param(key = "name", doc = "The name of the result and its folder. By default the file's name.")
        @Nullable String name,
    @Param(key = "description", doc = "The question that the scenario asks.")
        @Nullable String description,
    @Param(
            key = "seed",
            byDefault = "1",
            doc = "The seed of all random numbers. The same seed gives the same result.")
        long seed,
    @Param(
            key = "time_limit",
            unit = Unit.TIME,
            byDefault = "60s",
            min = "1ns",
            max = MAX_TIME,
            doc = "Simulated time after which the run ends as `time_limit`.")
        long timeLimitPs,
    @Param(
            key = "verify_data",
            byDefault = "false",
            doc =
                "Fills every payload with a pattern, and checks it at its destination. This slows the simulation.")
        boolean verifyData,
    @Param(
            key = "hosts",
            doc = "Groups of hosts, by name. They join the fabric in the order written.")
        Map<String, HostGroupSpec> hosts,
    @Param(key = "fabric", byDefault = "{}", doc = "The cables and switches.") FabricSpec fabric,
    @Param(
            key = "workloads",
            doc =
                "The traffic, by name. All of it runs at once. Its queues are made in the order written.")
        Map<String, WorkloadSpec> workloads,
    @Param(key = "faults", byDefault = "[]", doc = "Timed events on links and hosts.")
        List<Fault> faults,
    @Param(key = "sweep", doc = "For `hcasim sweep`: a list of values, or a range, for each path.")
        @Nullable Map<String, Input> sweep,
    @Param(key = "expect", doc = "The values that fields of the result must have, by path.")
        @Nullable Map<String, Input> expect) {
  static final String MAX_TIME = "24h";

  public Map<String, Integer> groupSizes() {
    return Maps.transformValues(hosts, HostGroupSpec::count);
  }
}
