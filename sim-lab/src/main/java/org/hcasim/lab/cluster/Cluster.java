package org.hcasim.lab.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Engine;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.TraceSink;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.node.Host;
import org.jspecify.annotations.Nullable;

/**
 * The hosts and fabric of one run.
 *
 * @param groups in the order written
 * @param folder where the files that the scenario names are found
 * @param scenario the keys with their defaults filled in, from which a verdict's remedies start
 */
public record Cluster(
    Engine engine,
    RandomStreams random,
    Map<String, List<Host>> groups,
    Fabric fabric,
    boolean verifyData,
    @Nullable TraceSink trace,
    Path folder,
    Supplier<ObjectNode> scenario) {

  /** Every host, group by group. */
  public List<Host> hosts() {
    return groups.values().stream().flatMap(List::stream).toList();
  }

  /**
   * Plans a control action from an event of this host, and keeps the run going until then. It runs
   * one lookahead after {@code timePs}. Actions that a host plans for one time run in the order
   * planned.
   */
  public void control(Host from, long timePs, Runnable action) {
    // Ranks from 0 up are those of the workloads' ends.
    int rank = -1 - from.adapters().get(0).ports().get(0).address();
    engine.afterLookahead(timePs, rank, action);
    from.scheduler().schedule(unused -> {}, 0, timePs + engine.lookaheadPs());
  }

  /** A file that the scenario names. Errors call it a {@code noun}, such as "trace". */
  public Path file(String name, String noun) {
    try {
      Path path = folder.resolve(name);
      if (Files.isRegularFile(path)) {
        return path;
      }
    } catch (InvalidPathException e) {
      throw new BadInputException(Names.quote(name) + " cannot be the name of a file", e);
    }
    throw new BadInputException(
        "there is no file "
            + Names.quote(name)
            + "; a "
            + noun
            + " is found relative to the scenario");
  }

  public List<Host> hosts(HostSelector selector) {
    List<Host> group = Objects.requireNonNull(groups.get(selector.groupIn(groups.keySet())));
    return selector.indices(Maps.transformValues(groups, List::size)).stream()
        .map(group::get)
        .toList();
  }
}
