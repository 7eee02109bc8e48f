package org.hcasim.lab.workload.stream;

import org.hcasim.core.RandomStreams;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.workload.plan.FlowLayout;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.send.Demand;
import org.hcasim.lab.workload.send.SendGroup;
import org.hcasim.lab.workload.setup.MessageSource;
import org.hcasim.lab.workload.spec.ArrivalSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec.QpOrder;
import org.hcasim.lab.workload.spec.message.OpMix;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.jspecify.annotations.Nullable;

/** Gives each group of threads its own random streams of messages, and its share of the rate. */
public class StreamSource implements MessageSource {
  private final Plan plan;
  private final FlowLayout layout;
  private final RandomStreams random;
  private final OpMix op;
  private final Sizes size;
  private final @Nullable ArrivalSpec arrival;

  /** For each host; 0 in a closed loop. */
  private final double messagesPerSecond;

  public StreamSource(Plan plan, FlowLayout layout, RandomStreams random, OpMix op, Sizes size) {
    this.plan = plan;
    this.layout = layout;
    this.random = random;
    this.op = op;
    this.size = size;
    this.arrival = plan.spec().arrival();
    this.messagesPerSecond = arrival == null ? 0 : arrival.offeredPerSecond(this::meanBytes);
  }

  @Override
  public final Demand demand(SendGroup group) {
    Host host = group.host.host;
    String name = " of " + plan.name() + " at " + host.name() + " thread " + group.number;
    int flows = layout.flowsOf(host, group.number);
    Arrivals arrivals =
        arrival == null
            ? null
            : new Arrivals(
                arrival,
                messagesPerSecond * flows / layout.flowsOf(host),
                plan.spec().startPs(),
                (double) group.number / layout.groupsOf(host),
                random.stream("arrivals" + name));
    return new StreamDemand(
        group,
        flows,
        plan.deadlinePs(),
        new MessageMix(op, size, random.stream("messages" + name)),
        arrivals,
        plan.qpOrder() == QpOrder.RANDOM ? random.stream("order" + name) : null);
  }

  private double meanBytes() {
    return new MessageMix(op, size, random.stream("mean size")).meanBytes()
        + plan.kind().answerBytes();
  }
}
