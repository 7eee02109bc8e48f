package org.hcasim.fabric.routing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.spec.FabricSpec.RoutingKind;
import org.hcasim.fabric.topology.Cable;
import org.hcasim.fabric.topology.FabricGraph;
import org.hcasim.fabric.topology.Vertex;
import org.hcasim.fabric.topology.Vertex.TreeSwitch;

/** The routers of all switches, and the failed cables that they avoid. */
public final class Routes {
  private final BitSet withdrawnCables = new BitSet();
  private final boolean choosesPerPacket;
  private final int portCount;
  private final ShortestPaths shortestPaths;
  private final BalancedTables balancedTables;

  /** By vertex id, with no entry for a port. */
  private final Router[] routers;

  /**
   * Builds a router for each switch.
   *
   * @param links both directions of each cable, in the order of the cables
   * @param salts gives each switch a salt, in the order of the graph's vertices
   */
  public Routes(
      FabricGraph graph, List<Link> links, RoutingKind kind, UniformRandomProvider salts) {
    choosesPerPacket = kind.choosesPerPacket();
    ListMultimap<Integer, Link> linksFrom = ArrayListMultimap.create();
    links.forEach(link -> linksFrom.put(link.from().vertex().id(), link));
    SwitchMesh mesh = new SwitchMesh(graph, links);
    shortestPaths = new ShortestPaths(mesh, withdrawnCables);
    balancedTables = new BalancedTables(mesh, withdrawnCables);
    routers = new Router[graph.vertices().size()];
    portCount = graph.ports().size();
    for (int id = portCount; id < routers.length; id++) {
      Vertex vertex = graph.vertices().get(id);
      // Switches that were left out use up their salts, so that adding a host moves no flow.
      for (int i = 0; vertex instanceof TreeSwitch tree && i < tree.leftOutBefore(); i++) {
        salts.nextInt();
      }
      PathPolicy policy = PathPolicy.of(kind, salts.nextInt());
      routers[id] =
          vertex instanceof TreeSwitch tree
              ? new TreeRouter(
                  tree, linksFrom.get(id), graph.places(), policy, withdrawnCables, routers)
              : kind == RoutingKind.DESTINATION
                  ? balancedTables.newRouter(id - portCount)
                  : shortestPaths.newRouter(id - portCount, policy);
    }
  }

  public Router routerOf(Vertex aSwitch) {
    return routers[aSwitch.id()];
  }

  /** Whether switches choose anew for each packet, so that a flow can have many paths. */
  public boolean choosesPerPacket() {
    return choosesPerPacket;
  }

  /** The links of a switch that lie on a shortest path to a port, whatever the policy chooses. */
  public List<Link> candidates(Vertex aSwitch, int destination) {
    return routerOf(aSwitch) instanceof TreeRouter tree
        ? tree.candidates(destination)
        : shortestPaths.candidates(aSwitch.id() - portCount, destination);
  }

  /** Makes all switches avoid a cable, or use it again, from now on. */
  public void setWithdrawn(Cable cable, boolean withdrawn) {
    if (withdrawnCables.get(cable.id()) != withdrawn) {
      withdrawnCables.set(cable.id(), withdrawn);
      shortestPaths.clear();
      balancedTables.clear();
    }
  }
}
