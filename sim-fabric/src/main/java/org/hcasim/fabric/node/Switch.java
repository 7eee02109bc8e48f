package org.hcasim.fabric.node;

import com.google.common.base.Suppliers;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Scheduler;
import org.hcasim.fabric.congestion.EcnMarker;
import org.hcasim.fabric.link.DropCause;
import org.hcasim.fabric.link.EgressQueue;
import org.hcasim.fabric.link.IngressBuffer;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Node;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.routing.Router;
import org.hcasim.fabric.topology.Vertex;
import org.jspecify.annotations.Nullable;

/** A switch that queues packets at their egress link, and counts them against their ingress. */
public final class Switch extends Node {
  private final FabricTimeline timeline;
  private final @Nullable EcnMarker marker;
  private final Supplier<UniformRandomProvider> ecnRandom =
      Suppliers.memoize(() -> newStream("ECN"));
  private long queuedBytes;

  @SuppressWarnings("NullAway.Init") // Set once the links exist.
  private Router router;

  public Switch(Vertex vertex, Scheduler scheduler, Optional<EcnMarker> ecn, RandomStreams random) {
    super(vertex, scheduler, random);
    timeline = FabricTimeline.of(scheduler);
    marker = ecn.orElse(null);
  }

  public void setRouter(Router router) {
    this.router = router;
  }

  @Override
  protected void arrive(Packet packet) {
    long nowPs = scheduler.nowPs();
    Link egress = router.route(packet);
    if (egress == null) {
      packet.returnCredits(scheduler, nowPs);
      drop(packet, DropCause.NO_ROUTE);
      return;
    }
    long startPs = egress.earliestStartPs(packet, nowPs);
    if (startPs > nowPs) {
      scheduler.schedule(packet, startPs);
    } else if (egress.isClearFor(packet, nowPs)) {
      egress.transmit(packet, nowPs);
    } else if (packet.ingressBuffer().admit(packet, nowPs)) {
      EgressQueue queue = egress.queueFor(packet);
      queueWillChange(nowPs, queue, packet.frameBytes());
      if (packet.kind == Packet.Kind.CNP) {
        // DCQCN gives CNPs a high priority, so that a queue on the way back does not delay them.
        queue.enqueueAhead(packet);
      } else {
        queue.enqueue(packet);
      }
      egress.serve();
    } else {
      drop(packet, DropCause.FULL_BUFFER);
    }
  }

  @Override
  protected void sendHeadOf(EgressQueue queue, long nowPs) {
    queueWillChange(nowPs, queue, -queue.head().frameBytes());
    Packet packet = queue.dequeue(nowPs);
    if (marker != null && marker.marks(packet, queue.bytes(), ecnRandom.get())) {
      queue.mark(packet);
    }
    IngressBuffer buffer = packet.ingressBuffer();
    buffer.blame(queue.link(), packet, nowPs);
    buffer.release(packet, nowPs);
    queue.link().transmit(packet, nowPs);
  }

  private void queueWillChange(long nowPs, EgressQueue queue, int changeBytes) {
    queuedBytes += changeBytes;
    timeline.queueWillChange(nowPs, queue, changeBytes, queuedBytes);
  }
}
