package org.hcasim.lab.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.lab.result.Expectation;
import org.hcasim.lab.workload.program.real.ProgramPlan;

/**
 * A checked scenario with every default filled in. It is immutable, and may be run many times.
 *
 * @param spec as written; the other components hold the filled-in parts
 * @param ports in the order of their addresses
 */
public record Scenario(
    ScenarioSource source,
    ScenarioSpec spec,
    String name,
    ImmutableMap<String, HostGroup> hosts,
    List<String> ports,
    FabricConfig fabric,
    List<Expectation> expectations) {

  /** The names of the workloads that start real programs. */
  public List<String> workloadsOfPrograms() {
    return List.copyOf(
        Maps.filterValues(spec.workloads(), workload -> workload.programs() != null).keySet());
  }

  /** The files of those programs. */
  public List<Path> programFiles() {

    return spec.workloads().values().stream()
        .filter(workload -> workload.programs() != null)
        .flatMap(
            workload ->
                new ProgramPlan(workload, spec.groupSizes()).files(source.folder()).stream())
        .toList();
  }

  public boolean hasPrograms() {
    return !workloadsOfPrograms().isEmpty();
  }

  public <T> List<T> faults(Class<T> kind) {
    return spec.faults().stream()
        .map(Fault::event)
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  /**
   * The {@code scenario} field of a result, but for the defaults that started workloads fill in.
   */
  public ObjectNode toJson() {
    ObjectNode written = Params.keysToJson(spec);
    ObjectNode json = written.objectNode().put("format", spec.format()).put("name", name);
    json.setAll(written.remove(List.of("name", "sweep")));
    ObjectNode groups = json.putObject("hosts");
    hosts.forEach((groupName, group) -> groups.set(groupName, group.toJson()));
    json.set("fabric", fabric.toJson());
    return json;
  }
}
