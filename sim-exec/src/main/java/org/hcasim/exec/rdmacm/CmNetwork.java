package org.hcasim.exec.rdmacm;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.node.Host;

/**
 * The connection managers of a run, and the way between them. A message takes the time of an idle
 * path, is never lost, and puts no packet on the fabric.
 */
final class CmNetwork {
  /** An estimate of what the two kernels and adapters take for a management datagram. */
  private static final long MESSAGE_PS = 50 * Time.US;

  private final Map<Host, ConnectionManager> byHost = new HashMap<>();
  private final Map<Integer, ConnectionManager> byAddress = new HashMap<>();
  private final Fabric fabric;
  private int lastHandle;

  CmNetwork(List<Host> hosts, Fabric fabric) {
    this.fabric = fabric;
    for (Host host : hosts) {
      ConnectionManager manager = new ConnectionManager(host, this);
      byHost.put(host, manager);
      manager.addresses.forEach(address -> byAddress.put(address, manager));
    }
  }

  ConnectionManager of(Host host) {
    return requireNonNull(byHost.get(host));
  }

  Optional<ConnectionManager> at(CmAddress address) {
    return Optional.ofNullable(byAddress.get(address.ip()));
  }

  /** Handles are unique in the run, so that a child of a fork cannot use its parent's. */
  int newHandle() {
    return ++lastHandle;
  }

  void send(CmMessage message) {
    ConnectionManager receiver = at(message.to()).orElseThrow();
    Scheduler scheduler = receiver.scheduler;
    long arrivalPs = scheduler.nowPs() + MESSAGE_PS + flightPs(message.from(), message.to());
    scheduler.schedule(unused -> receiver.receive(message), 0, arrivalPs);
  }

  /** Separate cables and rails have no route between them. */
  boolean connects(CmAddress from, CmAddress to) {
    return from.ip() == to.ip() || fabric.connects(from.lid() - 1, to.lid() - 1);
  }

  private long flightPs(CmAddress from, CmAddress to) {
    return from.ip() == to.ip()
        ? 0
        : fabric.paths().of(from.lid() - 1, to.lid() - 1, 0).stream()
            .mapToLong(link -> link.roundTripPs() / 2)
            .sum();
  }
}
