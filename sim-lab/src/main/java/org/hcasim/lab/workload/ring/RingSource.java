package org.hcasim.lab.workload.ring;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.hcasim.core.RandomStreams;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.result.workload.AllReduceResult;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.workload.kind.RingKind;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.FlowLayout;
import org.hcasim.lab.workload.plan.FlowPlacement;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.receive.IncomingFlow;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.spec.message.OpMix;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.hcasim.lab.workload.stream.StreamSource;

/**
 * A stream of slices in which each waits for data from the rank before. A rank's receiving thread
 * releases the sending flow of the same host that has the same ordinal.
 */
public final class RingSource extends StreamSource {
  private record Channel(Host rank, int ordinal) {}

  private final RingKind ring;
  private final Map<Channel, Flow> outgoing = new LinkedHashMap<>();
  private final Map<Channel, IncomingFlow> incoming = new HashMap<>();

  public RingSource(Plan plan, FlowLayout layout, RandomStreams random, RingKind ring) {
    super(
        plan,
        layout,
        random,
        OpMix.of(ring.traffic().ops().iterator().next()),
        Sizes.of(ring.sliceBytes()));
    this.ring = ring;
  }

  @Override
  public void connected(FlowPlacement placement, Flow flow, IncomingFlow received) {
    outgoing.put(new Channel(placement.pair().from(), placement.ordinal()), flow);
    incoming.put(new Channel(placement.pair().to(), placement.ordinal()), received);
  }

  @Override
  public void start() {
    outgoing.forEach(
        (channel, flow) -> passOn(Objects.requireNonNull(incoming.get(channel)), flow));
  }

  @Override
  public void addResults(Meter meter, WorkloadExtras.Builder extras) {
    double rounds = (double) meter.messages() / ring.messagesPerRound() / outgoing.size();
    // The bytes that each rank sends for each byte of the buffer.
    double busFactor = 2.0 * (ring.ranks() - 1) / ring.ranks();
    extras.allreduce =
        AllReduceResult.of(ring.ranks(), rounds, ring.bufferBytes(), busFactor, meter.durationPs());
  }

  private void passOn(IncomingFlow from, Flow to) {
    to.allow(allowedAfter(0));
    from.handler =
        (message, receiveId) -> {
          to.allow(allowedAfter(message + 1));
          to.group.wake();
          from.thread.release(receiveId);
        };
  }

  /**
   * How many messages a QP may have sent once it has received this many. A slice is sent when the
   * same slice of the step before has arrived, and an all-reduce begins when the last has ended.
   */
  private long allowedAfter(long received) {
    long endOfRound = (received / ring.messagesPerRound() + 1) * ring.messagesPerRound();
    return Math.min(received + ring.slicesPerStep(), endOfRound);
  }
}
