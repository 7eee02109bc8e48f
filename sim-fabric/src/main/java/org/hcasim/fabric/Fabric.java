package org.hcasim.fabric;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.Engine;
import org.hcasim.core.Finding;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Scheduler;
import org.hcasim.core.TraceSink;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.diagnose.CongestionTracer;
import org.hcasim.fabric.diagnose.DeadlockFinder;
import org.hcasim.fabric.diagnose.DropFindings;
import org.hcasim.fabric.diagnose.FlowPaths;
import org.hcasim.fabric.diagnose.LinkMark;
import org.hcasim.fabric.diagnose.Reporter;
import org.hcasim.fabric.diagnose.SpecReview;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.LinkTap;
import org.hcasim.fabric.link.Node;
import org.hcasim.fabric.node.HostPort;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.node.Switch;
import org.hcasim.fabric.partition.NodeGroups;
import org.hcasim.fabric.partition.Partitioning;
import org.hcasim.fabric.report.Congestion;
import org.hcasim.fabric.report.Deadlock;
import org.hcasim.fabric.report.FabricCounters;
import org.hcasim.fabric.report.FabricReport;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.fabric.routing.PathHash;
import org.hcasim.fabric.routing.Routes;
import org.hcasim.fabric.spec.LinkFault;
import org.hcasim.fabric.topology.Cable;
import org.hcasim.fabric.topology.FabricGraph;
import org.hcasim.fabric.topology.Vertex;
import org.hcasim.fabric.topology.Vertex.PortVertex;
import org.hcasim.fabric.watch.FabricLoad;
import org.hcasim.fabric.watch.LinkSelector;
import org.hcasim.fabric.watch.LinkWatch;

/** The fabric of one run. Its figures cover the time from 0 to now, and may be read at any time. */
public final class Fabric {
  private final FabricConfig config;
  private final FabricGraph graph;
  private final Engine engine;
  private final List<HostPort> ports = new ArrayList<>();

  /** For each cable in turn, the link from its end a and then the link from its end b. */
  private final List<Link> links = new ArrayList<>();

  private final int[] groupOfPort;
  private final FlowPaths paths;
  private final Faults faults;
  private final Reporter reporter;
  private final LinkWatch watch;

  /**
   * Builds a fabric whose port addresses are the positions in {@code hostsOfPorts}. It names each
   * port's host, such as {@code node[3]}, and lists the ports of one host together.
   *
   * @throws BadKeyException if the topology is impossible or disconnected
   */
  public Fabric(
      FabricConfig config,
      List<String> hostsOfPorts,
      Partitioning partitioning,
      RandomStreams random) {
    this.config = config;
    graph = FabricGraph.of(config.topology(), hostsOfPorts, config.cables());
    NodeGroups groups = new NodeGroups(graph);
    int[] partitionOfGroup = partitioning.deal(groups);
    engine = new Engine(Ints.max(partitionOfGroup) + 1, groups.lookaheadPs());
    UniformRandomProvider salts = random.stream("fabric.ecmp");
    PathHash hash = new PathHash(salts.nextLong());

    List<Node> nodes = new ArrayList<>();
    for (Vertex vertex : graph.vertices()) {
      Scheduler scheduler = engine.partition(partitionOfGroup[groups.groupOf(vertex)]);
      nodes.add(
          vertex instanceof PortVertex port
              ? new HostPort(port, scheduler, config, hash, random)
              : new Switch(vertex, scheduler, config.ecn(), random));
    }
    for (Cable cable : graph.cables()) {
      Node a = nodes.get(cable.a().id());
      Node b = nodes.get(cable.b().id());
      addLink(cable, a, b);
      addLink(cable, b, a);
    }
    Routes routes = new Routes(graph, links, config.routing(), salts);
    for (Node node : nodes) {
      if (node instanceof Switch each) {
        each.setRouter(routes.routerOf(each.vertex()));
      } else {
        ports.add((HostPort) node);
      }
    }

    groupOfPort = ports.stream().mapToInt(port -> groups.groupOf(port.vertex())).toArray();
    paths = new FlowPaths(ports, routes, hash, config.link().framing());
    faults = new Faults(config, graph, links, routes, engine);
    reporter = new Reporter(nodes, ports, links, engine);
    watch =
        new LinkWatch(
            engine, graph, links, Objects.requireNonNullElse(config.given().watch(), List.of()));
  }

  private void addLink(Cable cable, Node from, Node to) {
    Link link = new Link(links.size(), config.link(), cable, from, to);
    links.add(link);
    if (from instanceof HostPort port) {
      port.plug(link);
    }
  }

  /**
   * Plans a fault, before the run starts.
   *
   * @throws BadKeyException if there is no such link, or the keys do not go together
   */
  public void addFault(LinkFault fault) {
    faults.plan(fault);
  }

  /** The engine that runs this fabric and the hosts on it. */
  public Engine engine() {
    return engine;
  }

  public List<Port> ports() {
    return Collections.unmodifiableList(ports);
  }

  public List<Link> links() {
    return Collections.unmodifiableList(links);
  }

  public FlowPaths paths() {
    return paths;
  }

  /** Whether a route leads from one port to another. Separate cables and rails have none. */
  public boolean connects(int source, int destination) {
    List<Link> path = paths.of(source, destination, 0);
    return path.get(path.size() - 1).to() == ports.get(destination);
  }

  /**
   * Whether two ports share a partition whatever the partitioning. Only then can a packet get from
   * one to the other in less than the lookahead.
   */
  public boolean areInOneGroup(int port, int other) {
    return groupOfPort[port] == groupOfPort[other];
  }

  /** The names of the links that a flow takes now; of many paths, the first. */
  public List<String> route(int source, int destination, int flowLabel) {
    return paths.of(source, destination, flowLabel).stream().map(Link::name).toList();
  }

  /** From now on, records every packet on every link, and every pause and credit stall. */
  public void trace(TraceSink sink) {
    links.forEach(link -> link.trace(sink));
  }

  /** Records the pauses and credit stalls that still last, once the run has ended. */
  public void endTrace() {
    links.stream().flatMap(Link::queues).forEach(queue -> queue.traceBlock(nowPs()));
  }

  public FabricCounters counters() {
    return reporter.counters(nowPs());
  }

  /** Whether any packet was dropped. Unlike {@link #counters}, it does not visit every link. */
  public boolean hasDropped() {
    return reporter.hasDropped();
  }

  public FabricReport report() {
    return reporter.report(nowPs());
  }

  public FabricConfig config() {
    return config;
  }

  /**
   * The links with these names, which are as in {@code fabric.watch}.
   *
   * @throws BadKeyException if a name fits no link
   */
  public List<Link> findLinks(List<String> names) {
    LinkSelector selector = new LinkSelector(graph, links);
    return names.stream().flatMap(name -> selector.find(name, "").stream()).toList();
  }

  /** Call it before the run, once for a link at most. */
  public void tap(Link link, LinkTap tap) {
    link.tap(tap, links.get(link.number() ^ 1));
  }

  public FabricLoad load() {
    return FabricLoad.of(graph, links, nowPs());
  }

  public LinkWatch watch() {
    return watch;
  }

  /** Whether the scenario has {@code fabric.watch}. */
  public boolean isWatched() {
    return config.given().watch() != null;
  }

  public LinkMark markLinks() {
    return new LinkMark(links, nowPs());
  }

  public LinkLoad load(Link link) {
    return Reporter.load(link, nowPs());
  }

  /** The cables that a fault's {@code link} names. */
  public List<Cable> cablesNamed(String name) {
    return faults.cablesNamed(name);
  }

  /** The load of the link on which a host port sends. */
  public LinkLoad portLoad(int address) {
    return load(ports.get(address).out());
  }

  /** The link that limits a flow most, which need not lie on its path. */
  public Congestion congestion(int source, int destination, int flowLabel, int serviceLevel) {
    return tracer(source, destination, flowLabel, serviceLevel).rootOfBackPressure();
  }

  /** The link whose congestion caused the ECN marks on a flow's path, if there were any. */
  public Optional<Congestion> marking(
      int source, int destination, int flowLabel, int serviceLevel) {
    return tracer(source, destination, flowLabel, serviceLevel).rootOfMarks();
  }

  /** A flow-control deadlock, if there is one now. Its cost grows with the links and the queues. */
  public Optional<Deadlock> deadlock() {
    return DeadlockFinder.find(links);
  }

  /** Keys without effect, risky settings, drops by cause, and a deadlock. */
  public List<Finding> findings() {
    List<Finding> findings =
        new ArrayList<>(SpecReview.of(config, links, counters(), !faults.isEmpty()));
    findings.addAll(DropFindings.of(config, reporter));
    findings.addAll(faults.findings());
    deadlock().ifPresent(deadlock -> findings.add(deadlock.finding()));
    return findings;
  }

  private long nowPs() {
    return engine.partition(0).nowPs();
  }

  private CongestionTracer tracer(int source, int destination, int flowLabel, int serviceLevel) {
    return new CongestionTracer(
        paths.linksOf(source, destination, flowLabel),
        config.laneOfServiceLevel().get(serviceLevel),
        nowPs());
  }
}
