package org.hcasim.lab.workload.setup;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.lab.cluster.Heap;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.verdict.review.QueueFacts;
import org.hcasim.lab.workload.endpoint.ConnectionAttributes;
import org.hcasim.lab.workload.endpoint.Endpoint;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PolledCq;
import org.hcasim.lab.workload.meter.FlowEnd;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.plan.FlowPlacement;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.receive.IncomingFlow;
import org.hcasim.lab.workload.receive.ReceiverThread;
import org.hcasim.lab.workload.registration.LocallyInvalidatedKeys;
import org.hcasim.lab.workload.registration.RegisteredKeys;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.send.MessageKeys;
import org.hcasim.lab.workload.send.SendGroup;
import org.hcasim.lab.workload.setup.VerbsResources.Opened;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.ReceiverQpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.verify.Verification;
import org.jspecify.annotations.Nullable;

/** Connects every flow of a workload and starts its threads, as a program's set-up would. */
public final class ConnectedFlows {
  public final List<Flow> flows = new ArrayList<>();

  private final SetupInputs inputs;
  private final Plan plan;
  private final WorkloadSpec spec;
  private final SenderSetup senders;
  private final ReceiverSetup receivers;
  private final ConnectionAttributes senderAttributes;
  private final ConnectionAttributes receiverAttributes;
  private @Nullable QpCaps firstReceiverCaps;

  public ConnectedFlows(SetupInputs inputs) {
    this.inputs = inputs;
    this.plan = inputs.plan();
    this.spec = plan.spec();
    this.senderAttributes = plan.senderEnd();
    this.receiverAttributes = plan.receiverEnd();
    inputs.verification().checkSize(inputs.layout().placements());
    this.senders = new SenderSetup(inputs);
    this.receivers = new ReceiverSetup(inputs);
    inputs.layout().placements().forEach(this::connect);
    inputs.source().start();
    flows.forEach(Flow::start);
    receivers.startThreads();
    senders.startThreads();
  }

  public List<ReceiverThread> receiverThreads() {
    return receivers.threads();
  }

  /** The first flow stands for all in what was granted. */
  public QueueFacts facts() {
    Flow first = flows.get(0);
    return new QueueFacts(
        senders.groups().stream().mapToInt(group -> group.flows.size()).max().orElse(0),
        receivers.mostThreads(),
        first.endpoint.qp.granted(),
        Objects.requireNonNull(firstReceiverCaps),
        Math.min(spec.depth(), first.queueMessages()),
        first.group.cqs.get(0).queue.grantedEntries(),
        first.sharedQueue() != null,
        flows.stream().map(Flow::sharedQueue).anyMatch(queue -> queue != null && queue.isTight));
  }

  /** The order of these steps decides addresses, keys and queue numbers. */
  private void connect(FlowPlacement placement) {
    Heap.checkRoom();
    SendGroup group = senders.group(placement);
    Opened near = senders.open(placement);
    Opened far = receivers.open(placement);
    checkSupport(placement, near, far);
    QpGroup nearQp = senders.qpGroups.apply(placement);
    QpGroup farQp = receivers.qpGroups.apply(placement);
    PolledCq nearCq = senders.cq(placement, near, nearQp);
    PolledCq farCq = receivers.cq(placement, far, farQp);

    Endpoint source = senders.endpoint(nearQp, near, nearCq);
    MessageBuffers sourceBuffers = buffers(near, slots(placement, source));
    Endpoint target = receivers.endpoint(farQp, far, farCq);
    MessageBuffers targetBuffers = buffers(far, slots(placement, target));
    connect(source, target, senderAttributes);
    connect(target, source, receiverAttributes);
    if (farQp.inbox != null && farQp.inbox.srq != null) {
      source.sendToSrq(farQp.inbox.srq.number());
    }

    ReceiverThread thread = receivers.thread(placement);
    FlowMeter meter =
        inputs.meter().addFlow(new FlowEnd(placement.source(), source.qp.number(), group.workers));
    meter.connect(
        new FlowEnd(placement.target(), target.qp.number(), thread.workers),
        spec.qp().serviceLevel());
    if (spec.qp().type().isReliable()) {
      meter.target().view().observe(meter.atTarget());
    }
    IncomingFlow incoming = new IncomingFlow(thread, meter.target(), meter.source());
    Flow.Parts parts =
        new Flow.Parts(
            group,
            meter,
            source,
            sourceBuffers,
            targetBuffers.forPeer(sourceBuffers),
            placement.messages());
    int slots = slots(placement, source);
    MessageKeys keys = keys(placement.source(), source.context, slots);
    Flow flow =
        inputs
            .protocol()
            .open(
                new Connection(
                    placement, slots, nearQp, parts, keys, target, targetBuffers, incoming));

    senders.add(flow, placement, nearQp);
    Verification.Checks checks =
        inputs.verification().newChecks(meter, source.context, target.context);
    flow.check = checks.sender();
    incoming.check = checks.receiver();
    receivers.add(incoming, farQp, far, target.qp);
    inputs.source().connected(placement, flow, incoming);
    if (flows.isEmpty()) {
      firstReceiverCaps = target.qp.granted();
    }
    flows.add(flow);
  }

  /** Connects one end to its peer, within what its adapter allows. */
  public static void connect(Endpoint end, Endpoint peer, ConnectionAttributes wanted) {
    QpAttributes attributes = wanted.toward(peer.lid(), peer.qp.number());
    attributes.pathMtuBytes = end.qp.type().isDatagram() ? 0 : wanted.pathMtuBytes();
    attributes.maxRdAtomic = Math.min(wanted.maxRdAtomic(), end.context.maxRdAtomic());
    attributes.maxDestRdAtomic = Math.min(wanted.maxDestRdAtomic(), end.context.maxDestRdAtomic());
    end.connect(attributes);
  }

  private MessageKeys keys(Site site, Context context, int slots) {
    return switch (spec.registration()) {
      case NONE -> MessageKeys.OF_REGION;
      case LOCAL_INVALIDATE ->
          new LocallyInvalidatedKeys(site, context, slots, plan.largestTransferBytes());
      case REMOTE_INVALIDATE ->
          new RegisteredKeys(site, context, slots, plan.largestTransferBytes());
    };
  }

  private MessageBuffers buffers(Opened opened, int slots) {
    return inputs.verification().buffers(opened.context(), opened.buffers(), slots);
  }

  /** Unsignalled messages are posted until one is refused, and that one is prepared too. */
  private int slots(FlowPlacement placement, Endpoint end) {
    return spec.signalEvery() == 0
        ? 2 * Math.max(plan.maxSendWr(), end.qp.granted().maxSendWr()) + 1
        : placement.window();
  }

  /** Refuses what the driver or adapter at either end lacks. */
  private void checkSupport(FlowPlacement flow, Opened sender, Opened receiver) {
    Site source = flow.source();
    for (Op op : plan.traffic().ops()) {
      if (!sender.driver().supports(op.opcode())) {
        throw new BadKeyException(
            "op", source.driverName() + " has no " + Names.of(op) + plan.kind().missingOpHint());
      }
    }
    if (spec.qp().type() == QpSpec.Type.XRC && !sender.driver().namesRemoteSrq()) {
      throw new BadKeyException(
          "qp.type",
          source.driverName() + " cannot name a remote SRQ in its requests, as xrc needs");
    }
    inputs.protocol().checkDriver(source, sender.driver());
    inputs.protocol().checkDriver(flow.target(), receiver.driver());
    ReceiverQpSpec own = spec.receiver().ownQp();
    checkLimit("max_rd_atomic", own.maxRdAtomic(), receiver.context().maxRdAtomic());
    checkLimit("max_dest_rd_atomic", own.maxDestRdAtomic(), receiver.context().maxDestRdAtomic());
  }

  private static void checkLimit(String key, @Nullable Integer asked, int most) {
    if (asked != null && asked > most) {
      throw new BadKeyException(
          "receiver.qp." + key, "the receiver's adapter allows at most " + most);
    }
  }
}
