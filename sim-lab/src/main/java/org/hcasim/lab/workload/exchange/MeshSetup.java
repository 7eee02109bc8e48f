package org.hcasim.lab.workload.exchange;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.lab.cluster.Heap;
import org.hcasim.lab.workload.endpoint.Endpoint;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PolledCq;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.meter.FlowEnd;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.setup.ConnectedFlows;
import org.hcasim.lab.workload.setup.VerbsResources;
import org.hcasim.lab.workload.spec.CompletionMode;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.verify.ExchangeCheck;
import org.jspecify.annotations.Nullable;

/** Creates the contexts, CQs, QPs and receives of a {@link Mesh}. */
final class MeshSetup {
  /** The most entries that a queue asks for if no key gives its size. */
  private static final int MOST_BY_DEFAULT = 1 << 14;

  private record SrqOwner(Reactor thread, Adapter adapter) {}

  private record Made(
      VerbsResources.Opened opened, Endpoint endpoint, FlowMeter meter, ExchangeCheck check) {}

  private final Mesh mesh;
  private final Plan plan;
  private final WorkloadSpec spec;
  private final Map<Reactor.Duty, VerbsResources> resources = new EnumMap<>(Reactor.Duty.class);
  private final Set<SrqOwner> reservedSrqs = new HashSet<>();
  private final Map<SrqOwner, ReceivePool> srqs = new HashMap<>();
  private double buffers;

  MeshSetup(Mesh mesh) {
    this.mesh = mesh;
    this.plan = mesh.plan;
    this.spec = mesh.spec;
  }

  /** Counts the completions that can wait in each CQ. It comes before any {@link #connect}. */
  void reserve(Mesh.Ends ends) {
    for (Duplex end : List.of(ends.near(), ends.far())) {
      boolean counted = usesSrq(end) && !reservedSrqs.add(owner(end));
      reserve(end, sendEntries(end) + (counted ? 0L : receives(end)));
    }
  }

  private void reserve(Duplex end, long entries) {
    resources(end.thread).reserve(key(end), entries);
    buffers += (double) entries;
    if (mesh.cluster.verifyData()) {
      ExchangeCheck.checkSize(buffers * plan.largestTransferBytes());
    }
  }

  void connect(Mesh.Ends ends) {
    Heap.checkRoom();
    Made near = make(ends.near());
    Made far = make(ends.far());
    near.meter.connect(far.meter.source(), spec.qp().serviceLevel());
    far.meter.connect(near.meter.source(), spec.qp().serviceLevel());
    near.meter.setControl(ends.near().control);
    far.meter.setControl(ends.far().control);
    open(ends.near(), near, ends.far(), far);
    open(ends.far(), far, ends.near(), near);
  }

  /** A send queue is used to the size that was granted, which is known only once its CQ exists. */
  void fitCqs() {
    resources.values().forEach(VerbsResources::growCqs);
  }

  void start(Reactor thread) {
    thread.pools.forEach(ReceivePool::fill);
    thread.start(
        thread.cqs.isEmpty() ? null : resources(thread).newPoller(thread.cqs),
        thread.duty == Reactor.Duty.SERVES ? 0 : spec.startPs());
  }

  private Made make(Duplex end) {
    Reactor thread = end.thread;
    mesh.memoryOf(thread).checkOn(thread.host, "memory");
    VerbsResources.Opened opened = resources(thread).open(end.site, thread.number);
    Context context = opened.context();
    end.ops.forEach(
        (op, key) ->
            BadKeyException.check(
                opened.driver().supports(op.opcode()),
                key,
                end.site.driverName() + " has no " + Names.of(op)));
    PolledCq cq = resources(thread).cq(key(end), context, thread.host.processor());
    if (!thread.cqs.contains(cq)) {
      thread.cqs.add(cq);
    }
    ReceivePool pool =
        usesSrq(end) ? srqs.computeIfAbsent(owner(end), o -> srq(end, opened)) : null;
    int receives = pool == null ? receives(end) : 0;
    QueuePair qp = createQp(end, context, cq, pool, sendEntries(end), receives);
    checkInline(end, qp);
    reserve(end, Math.max(0, qp.granted().maxSendWr() - sendEntries(end)));
    if (pool == null && end.receives > 0) {
      pool = pool(end, opened, qp::postReceive, null, Math.min(receives, qp.granted().maxRecvWr()));
    }
    if (pool != null) {
      pool.add(qp.number(), end);
    }
    if (end.onCounter != null) {
      end.counter = new WatchedCounter(context, end.onCounter);
    }
    FlowMeter meter = mesh.meter.addFlow(new FlowEnd(end.site, qp.number(), thread.workers));
    ExchangeCheck check =
        mesh.cluster.verifyData()
            ? ExchangeCheck.of(
                mesh.meter, meter, context, qp.granted().maxSendWr(), plan.largestTransferBytes())
            : ExchangeCheck.OFF;
    return new Made(opened, new Endpoint(context, qp, end.site.portIndex()), meter, check);
  }

  private void open(Duplex end, Made own, Duplex peerEnd, Made peer) {
    ConnectedFlows.connect(own.endpoint, peer.endpoint, plan.senderEnd());
    MessageBuffers local = own.opened.buffers();
    own.check.readFrom(peer.check);
    end.open(
        new Duplex.Parts(
            own.endpoint, own.meter, local, peer.opened.buffers().forPeer(local), own.check),
        peer.meter.atTarget());
    if (end.thread.duty == Reactor.Duty.CALLS) {
      peer.meter.atTarget().markAsReplies();
    }
    if (peerEnd.counter != null) {
      end.counterWriter = peerEnd.counter.writerAt(own.opened.context(), end.capacity());
    }
  }

  /** A size that no key asked for is halved until the driver grants it. */
  private QueuePair createQp(
      Duplex end,
      Context context,
      PolledCq cq,
      @Nullable ReceivePool pool,
      int sends,
      int receives) {
    QpCaps caps = new QpCaps(sends, receives, plan.maxSendSge(), 1, plan.maxInlineBytes());
    QpInit init = new QpInit(QpType.RC, caps, cq.queue, cq.queue);
    init.portIndex = end.site.portIndex();
    init.srq = pool == null ? null : pool.srq;
    try {
      return context.createQp(init);
    } catch (RefusedException refused) {
      int fewerSends = spec.qp().maxSendWr() == null ? (sends + 1) / 2 : sends;
      int fewerReceives = end.thread.duty == Reactor.Duty.CALLS ? (receives + 1) / 2 : receives;
      if (fewerSends == sends && fewerReceives == receives) {
        throw refused;
      }
      return createQp(end, context, cq, pool, fewerSends, fewerReceives);
    }
  }

  private void checkInline(Duplex end, QueuePair qp) {
    BadKeyException.check(
        !plan.forcesInline()
            || end.thread.duty != Reactor.Duty.SERVES
            || mesh.memoryOf(end.thread) != MemoryKind.GPU
            || end.ops.keySet().stream().allMatch(Op::isReadOrAtomic),
        "inline",
        "the CPU copies inline data, and a callee's lies in a GPU's memory, which it cannot read; leave this key out, or change memory");
    long bytes = plan.traffic().maxBytes();
    int granted = qp.granted().maxInlineData();
    if (plan.forcesInline() && bytes > granted) {
      throw new BadKeyException(
          "inline",
          "a message of %s bytes does not fit the %s that the QP can inline; leave this out, and set qp.max_inline_data"
              .formatted(bytes, granted));
    }
  }

  private ReceivePool srq(Duplex end, VerbsResources.Opened opened) {
    SharedReceiveQueue srq = opened.context().createSrq(Math.max(1, receives(end)), 1);
    return pool(end, opened, srq::postReceive, srq, receives(end));
  }

  private ReceivePool pool(
      Duplex end,
      VerbsResources.Opened opened,
      PostedReceives.Target queue,
      @Nullable SharedReceiveQueue srq,
      int count) {
    Reactor thread = end.thread;
    long bytes = Math.max(1, plan.traffic().maxBytes());
    MessageBuffers into =
        mesh.cluster.verifyData()
            ? MessageBuffers.allocate(opened.context(), Math.max(1, count), bytes)
            : opened.buffers();
    PostedReceives receives =
        new PostedReceives(queue, thread.pools.size(), into, bytes, thread.receiveList);
    long delayPs = thread.duty == Reactor.Duty.CALLS ? 0 : spec.receiver().repostDelayPs();
    ReceivePool pool = new ReceivePool(thread, receives, count, srq, mesh.meter, delayPs);
    thread.pools.add(pool);

    return pool;
  }

  private int sendEntries(Duplex end) {
    Integer asked = spec.qp().maxSendWr();
    long unsignalled = Math.max(0, spec.signalEvery() - 1);
    return asked != null
        ? asked
        : (int)
            Math.max(
                1,
                Math.min(
                    MOST_BY_DEFAULT, Math.min(MOST_BY_DEFAULT, end.sendEntries) + unsignalled));
  }

  private int receives(Duplex end) {
    if (usesSrq(end)) {
      return spec.receiver().depth();
    }
    int most = end.thread.duty == Reactor.Duty.CALLS ? MOST_BY_DEFAULT : spec.receiver().depth();
    return (int) Math.min(most, end.receives);
  }

  private boolean usesSrq(Duplex end) {
    return spec.receiver().srq() && end.receives > 0 && end.thread.duty != Reactor.Duty.CALLS;
  }

  private VerbsResources resources(Reactor thread) {
    boolean serves = thread.duty == Reactor.Duty.SERVES;
    CompletionMode mode = serves ? plan.receiverCompletion() : spec.completion();
    return resources.computeIfAbsent(
        thread.duty,
        duty ->
            new VerbsResources(
                plan,
                mesh.cluster,
                mesh.meter,
                true,
                serves ? "receiver" : "sender",
                mesh.memoryOf(thread),
                mode == CompletionMode.EVENT));
  }

  private static VerbsResources.Key key(Duplex end) {
    return new VerbsResources.Key(end.site.adapter(), end.thread.number);
  }

  private static SrqOwner owner(Duplex end) {
    return new SrqOwner(end.thread, end.site.adapter());
  }
}
