package org.hcasim.fabric;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The ports and cables of a fabric, as a topology lays them. */
final class Wiring {
  final Network network;
  final List<HostPort> ports = new ArrayList<>();
  final List<Cable> cables = new ArrayList<>();
  final ShortestPaths paths;
  final Supplier<HostNames> hostNames = Suppliers.memoize(() -> new HostNames(ports));

  /** The data rate of a cable that has none of its own. */
  final double bitsPerSecond;

  /**
   * A host's only port goes by the host's name; several are {@code node[3]:0}, {@code node[3]:1}.
   */
  Wiring(Network network, List<PortName> names) {
    this.network = network;
    paths = new ShortestPaths(network, ports);
    bitsPerSecond = LinkRates.dataRate(network.layer, requireNonNull(network.spec.rate()));
    Multiset<String> portsOfHost = HashMultiset.create();
    names.forEach(name -> portsOfHost.add(name.host()));
    Multiset<String> named = HashMultiset.create();
    for (PortName name : names) {
      String host = name.host();
      int earlier = named.add(host, 1);
      ports.add(
          new HostPort(
              network,
              ports.size(),
              host,
              portsOfHost.count(host) == 1 ? host : host + ":" + earlier));
    }
  }

  Cable connect(Node a, Node b, double dataBitsPerSecond) {
    return connect(a, b, dataBitsPerSecond, network.spec.linkDelayPs(), network.spec.loss());
  }

  Cable connect(Node a, Node b, double dataBitsPerSecond, long delayPs, double loss) {
    Cable cable = new Cable(network, a, b, dataBitsPerSecond, delayPs, loss);
    cables.add(cable);
    if (a instanceof HostPort port) {
      port.plug(cable.forward);
    }
    if (b instanceof HostPort port) {
      port.plug(cable.backward);
    }
    return cable;
  }

  List<Link> links() {
    return cables.stream().flatMap(cable -> Stream.of(cable.forward, cable.backward)).toList();
  }
}
