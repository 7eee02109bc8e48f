package org.hcasim.lab.workload.collective;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Reactor;
import org.hcasim.lab.workload.kind.CollectiveKind;

/**
 * The GPUs and proxy threads of one host. Its GPUs start each operation together, once all have
 * ended the last.
 */
final class GpuNode {
  final Host host;
  final List<ThreadBlock> blocks = new ArrayList<>();

  /** The workload's start, and then the end of each operation. */
  final List<Long> marksPs = new ArrayList<>();

  boolean isLaunching;

  private final Mesh mesh;
  private final CollectiveKind kind;
  private final Map<Integer, Reactor> proxies = new HashMap<>();
  private final Map<Duplex, ProxyReceiver> receiversByQp = new HashMap<>();
  private final List<ProxyReceiver> receivers = new ArrayList<>();
  private int running;

  GpuNode(Mesh mesh, CollectiveKind kind, Host host) {
    this.mesh = mesh;
    this.kind = kind;
    this.host = host;
  }

  Reactor proxy(int gpu) {
    return proxies.computeIfAbsent(
        gpu,
        same -> {
          Reactor thread = mesh.newThread(host, Reactor.Duty.PEER);
          thread.onMessage(
              message -> requireNonNull(receiversByQp.get(message.end())).take(message));
          return thread;
        });
  }

  void add(ProxyReceiver receiver) {
    receivers.add(receiver);
    receiver.qps.forEach(qp -> receiversByQp.put(qp, receiver));
  }

  void start() {
    mesh.end.expect(1);
    host.scheduler()
        .schedule(
            unused -> {
              receivers.forEach(ProxyReceiver::clear);
              next();
            },
            0,
            mesh.spec.startPs());
  }

  void blockEnded() {
    if (--running == 0) {
      next();
    }
  }

  private void next() {
    long nowPs = host.scheduler().nowPs();
    marksPs.add(nowPs);
    if (marksPs.size() > kind.operations()) {
      mesh.end.finishOne(nowPs);
    } else {
      isLaunching = true;
      host.scheduler().schedule(unused -> launch(), 0, nowPs + kind.spec().costs().launchPs());
    }
  }

  private void launch() {
    isLaunching = false;
    running = blocks.size();
    blocks.forEach(ThreadBlock::launch);
  }
}
