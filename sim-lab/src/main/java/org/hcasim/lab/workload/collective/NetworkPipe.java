package org.hcasim.lab.workload.collective;

import java.util.List;
import java.util.stream.Stream;
import org.hcasim.lab.workload.collective.nccl.Wiring;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Reactor;
import org.hcasim.lab.workload.kind.CollectiveKind;

/** A connection between two nodes, whose ends share only packets. */
final class NetworkPipe extends Pipe {
  final ProxySender sender;
  final ProxyReceiver receiver;

  NetworkPipe(Mesh mesh, CollectiveKind kind, Wiring.Hop hop, Reactor from, Reactor to) {
    List<Mesh.Ends> qps =
        Stream.generate(() -> mesh.connect(from, hop.from().nic(), to, hop.to().nic()))
            .limit(mesh.spec.qps())
            .toList();
    Duplex flush = kind.flushes() ? mesh.connectToItself(qps.get(0).far()) : null;
    qps.forEach(ends -> ends.far().markAsControl());
    if (flush != null) {
      flush.markAsControl();
    }
    this.sender =
        new ProxySender(mesh, kind, qps.stream().map(Mesh.Ends::near).toList(), () -> writer.run());
    this.receiver =
        new ProxyReceiver(
            mesh, kind, qps.stream().map(Mesh.Ends::far).toList(), flush, () -> reader.run());
  }

  @Override
  boolean hasRoom() {
    return sender.hasRoom();
  }

  @Override
  void write(long bytes) {
    sender.filled(bytes);
  }

  @Override
  boolean hasMessage() {
    return receiver.hasMessage();
  }

  @Override
  void consume() {
    receiver.consume();
  }
}
