package org.hcasim.lab.cluster;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.node.Port;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;

/** One port of one adapter of a host: where a QP lives. */
public record Site(Host host, Adapter adapter, int portIndex) {
  /** All of a host's ports, in an order that visits each adapter before any second port. */
  public static List<Site> allOf(Host host) {
    List<Site> sites = new ArrayList<>();
    for (int port = 0; port < host.adapters().get(0).ports().size(); port++) {
      for (Adapter adapter : host.adapters()) {
        sites.add(new Site(host, adapter, port));
      }
    }
    return sites;
  }

  /** The scenario's path to a host's group, such as {@code hosts.node}. */
  public String groupPath() {
    int index = host.name().indexOf('[');
    return "hosts." + (index < 0 ? host.name() : host.name().substring(0, index));
  }

  public Port port() {
    return adapter.ports().get(portIndex);
  }

  /** The port's address in the fabric. */
  public int address() {
    return port().address();
  }

  public int lid() {
    return Lid.of(address());
  }

  /** Such as {@code the user driver of client}. */
  public String driverName() {
    return "the " + Names.of(adapter.driverKind()) + " driver of " + adapterName();
  }

  public String adapterName() {
    return host.adapters().size() == 1
        ? host.name()
        : host.name() + " adapter " + host.adapters().indexOf(adapter);
  }
}
