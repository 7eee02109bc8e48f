package org.hcasim.lab.workload.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import org.hcasim.core.Time;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.endpoint.ConnectionAttributes;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.kind.ExchangeKind;
import org.hcasim.lab.workload.kind.Pair;
import org.hcasim.lab.workload.kind.RpcKind;
import org.hcasim.lab.workload.kind.Traffic;
import org.hcasim.lab.workload.kind.WorkloadKind;
import org.hcasim.lab.workload.spec.CompletionMode;
import org.hcasim.lab.workload.spec.CqSpec;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.Pattern;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.ReceiverQpSpec;
import org.hcasim.lab.workload.spec.RpcSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec.Contexts;
import org.hcasim.lab.workload.spec.WorkloadSpec.QpOrder;
import org.hcasim.lab.workload.spec.message.Op;

/** A workload's keys with every default worked out, and checked against each other. */
public final class Plan {
  private static final int USUAL_RD_ATOMIC = 16;

  private final String name;
  private final WorkloadSpec spec;
  private final WorkloadKind kind;
  private final Traffic traffic;
  private final Fabric fabric;
  private final int fabricMtuBytes;
  private final int rdAtomicLimit;
  public final ReadGrants senderReads = new ReadGrants();
  public final ReadGrants receiverReads = new ReadGrants();

  /** Throws {@link BadKeyException} with a path that starts at the workload. */
  public Plan(String name, WorkloadSpec spec, Cluster cluster, long maxFlows) {
    this(name, spec, cluster, WorkloadKind.of(name, spec, cluster, maxFlows));
  }

  /** The same for a kind that has been worked out already. */
  public Plan(String name, WorkloadSpec spec, Cluster cluster, WorkloadKind kind) {
    this.name = name;
    this.spec = spec;
    this.kind = kind;
    this.traffic = kind.traffic();
    int mtuBytes = Integer.MAX_VALUE;
    int limit = Integer.MAX_VALUE;
    for (Pair pair : traffic.messages().keySet()) {
      Adapter source = pair.from().adapters().get(0);
      Adapter target = pair.to().adapters().get(0);
      mtuBytes = Math.min(mtuBytes, source.ports().get(0).mtuBytes());
      senderReads.add(source);
      receiverReads.add(target);
      limit = Math.min(limit, readLimit(source, target));
      if (serverReads()) {
        limit = Math.min(limit, readLimit(target, source));
      }
    }
    this.fabric = cluster.fabric();
    this.fabricMtuBytes = mtuBytes;
    this.rdAtomicLimit = limit;
    PlanCheck.check(this);
  }

  public String name() {
    return name;
  }

  public WorkloadSpec spec() {
    return spec;
  }

  public Traffic traffic() {
    return traffic;
  }

  public long flows() {
    return (long) traffic.messages().size() * spec.qps();
  }

  public boolean isRpc() {
    return kind instanceof RpcKind;
  }

  public WorkloadKind kind() {
    return kind;
  }

  /** Whether its kind reads this key, which is one that only some kinds read. */
  public boolean reads(String key) {
    return kind.keys().contains(key);
  }

  /** The most that one request or response moves. */
  public long largestTransferBytes() {
    return Math.max(Op.ATOMIC_BYTES, traffic.hasOnlyAtomics() ? 0 : kind.largestPayloadBytes());
  }

  /** What a receive buffer holds before the payload. */
  public int grhBytes() {
    return spec.qp().type() == QpSpec.Type.UD ? PostedReceives.GRH_BYTES : 0;
  }

  public boolean usesReadLimit() {
    return traffic.hasReadsOrAtomics() || serverReads();
  }

  public boolean serverReads() {
    return isRpc() && spec.rpc().transfer() == RpcSpec.Transfer.READ;
  }

  public int maxSendWr() {
    return requireNonNullElse(
        spec.qp().maxSendWr(), spec.depth() * spec.registration().requestsPerMessage());
  }

  public int maxSendSge() {
    return requireNonNullElse(spec.qp().maxSendSge(), sges());
  }

  /** The most gather entries that a message has. */
  int sges() {
    return traffic.hasOnlyAtomics() ? 1 : spec.sges();
  }

  public int maxInlineBytes() {
    long needed = forcesInline() ? Math.min(traffic.maxBytes(), 1 << 20) : 0;
    return requireNonNullElse(spec.qp().maxInlineBytes(), (int) needed);
  }

  public boolean forcesInline() {
    return traffic.canInline() && requireNonNullElse(spec.inline(), false);
  }

  /** Payloads from 1 byte up to this size are inlined. */
  public long inlineUpToBytes() {
    return inlineUpToBytes(spec.memory().from());
  }

  /** The same for payloads that lie in this memory. */
  public long inlineUpToBytes(MemoryKind memory) {
    if (!inlinesFrom(memory)) {
      return 0;
    }
    return forcesInline() ? Math.max(traffic.maxBytes(), maxInlineBytes()) : maxInlineBytes();
  }

  /** The CPU copies inline data, and it cannot read a GPU's memory. */
  public boolean inlinesFrom(MemoryKind memory) {
    return memory != MemoryKind.GPU && requireNonNullElse(spec.inline(), true);
  }

  /** The most reads and atomics at once that every pair of adapters allows. */
  public int rdAtomicLimit() {
    return rdAtomicLimit;
  }

  public int usualRdAtomic() {
    return Math.min(USUAL_RD_ATOMIC, rdAtomicLimit);
  }

  public int maxRdAtomic() {
    return requireNonNullElse(spec.qp().maxRdAtomic(), usualRdAtomic());
  }

  /** {@link #maxRdAtomic} as the senders' drivers round it. */
  public int grantedRdAtomic() {
    return senderReads.issued(maxRdAtomic());
  }

  public Fabric fabric() {
    return fabric;
  }

  public int fabricMtuBytes() {
    return fabricMtuBytes;
  }

  public int pathMtuBytes() {
    return requireNonNullElse(spec.qp().pathMtuBytes(), fabricMtuBytes);
  }

  public ConnectionAttributes senderEnd() {
    QpSpec qp = spec.qp();
    return new ConnectionAttributes(
        pathMtuBytes(),
        maxRdAtomic(),
        // A driver that does not round must still serve all that a peer which does may issue.
        Math.max(senderReads.issued(maxRdAtomic()), receiverReads.issued(maxRdAtomic())),
        qp.timeout(),
        qp.retryCount(),
        qp.rnrRetry(),
        qp.minRnrTimer(),
        qp.serviceLevel(),
        0,
        qp.retransmit());
  }

  public ConnectionAttributes receiverEnd() {
    ConnectionAttributes sender = senderEnd();
    ReceiverQpSpec own = spec.receiver().ownQp();
    int served = requireNonNullElse(own.maxRdAtomic(), sender.maxDestRdAtomic());
    return new ConnectionAttributes(
        requireNonNullElse(own.pathMtuBytes(), sender.pathMtuBytes()),
        requireNonNullElse(own.maxRdAtomic(), sender.maxRdAtomic()),
        requireNonNullElse(own.maxDestRdAtomic(), served),
        requireNonNullElse(own.timeout(), sender.timeout()),
        requireNonNullElse(own.retryCount(), sender.retryCount()),
        requireNonNullElse(own.rnrRetry(), sender.rnrRetry()),
        requireNonNullElse(own.minRnrTimer(), sender.minRnrTimer()),
        requireNonNullElse(own.serviceLevel(), sender.serviceLevel()),
        0,
        sender.retransmission());
  }

  public Contexts contexts() {
    boolean oneCq = spec.cq().per() == CqSpec.Owner.HOST;
    return requireNonNullElse(spec.context(), oneCq ? Contexts.SHARED : Contexts.PER_THREAD);
  }

  public QpOrder qpOrder() {
    return requireNonNullElse(
        spec.qpOrder(), spec.pattern() == Pattern.RANDOM ? QpOrder.RANDOM : QpOrder.ROUND_ROBIN);
  }

  public int receiverThreads() {
    return requireNonNullElse(spec.receiver().threads(), spec.threads());
  }

  public CompletionMode receiverCompletion() {
    return requireNonNullElse(spec.receiver().completion(), spec.completion());
  }

  public boolean wakesForSolicitedOnly() {
    return spec.solicited() && receiverCompletion() == CompletionMode.EVENT;
  }

  /** Whether any thread waits for completion events. */
  public boolean sleeps() {
    return spec.completion() == CompletionMode.EVENT
        || (traffic.consumesReceives() && receiverCompletion() == CompletionMode.EVENT);
  }

  /** Whether CQ moderation waits for a count of completions, with no timer to end the wait. */
  public boolean holdsEvents() {
    CqSpec.Moderation moderation = spec.cq().moderation();
    return sleeps() && moderation.count() > 1 && moderation.periodPs() == 0;
  }

  /** When posting ends; {@link Time#NEVER} without a {@code duration}. */
  public long deadlinePs() {
    return spec.durationPs() == null ? Time.NEVER : spec.startPs() + spec.durationPs();
  }

  /** How much of the {@code duration} has passed, from 0 to 1. */
  public double shareOfDuration(long nowPs) {
    return Doubles.constrainToRange(
        (double) (nowPs - spec.startPs()) / (deadlinePs() - spec.startPs()), 0, 1);
  }

  public boolean sharesReceives() {
    return spec.receiver().srq() || spec.qp().type() == QpSpec.Type.XRC;
  }

  /** The limit at which SRQs are refilled; 0 if there is none, or no SRQ is in use. */
  public int srqLimit() {
    return sharesReceives() && traffic.consumesReceives() ? spec.receiver().srqLimit() : 0;
  }

  /** The keys with those defaults written in that are one value for the whole workload. */
  public WorkloadSpec filled() {
    ObjectNode json = Params.keysToJson(spec);
    kind.fillDefaults(json);
    boolean all =
        traffic.canInline() && traffic.maxBytes() <= maxInlineBytes() && maxInlineBytes() > 0;
    if (spec.inline() == null && !spec.memory().usesGpu() && (all || maxInlineBytes() == 0)) {
      json.put("inline", all);
    }
    json.put("context", Names.of(contexts())).put("qp_order", Names.of(qpOrder()));
    if (!sharesSendQueues() && !(kind instanceof ExchangeKind)) {
      json.withObjectProperty("qp").put("max_send_wr", maxSendWr());
    }
    json.withObjectProperty("qp")
        .put("max_send_sge", maxSendSge())
        .put("max_inline_data", maxInlineBytes())
        .put("max_rd_atomic", maxRdAtomic())
        .put("path_mtu", pathMtuBytes());
    json.withObjectProperty("receiver")
        .put("threads", receiverThreads())
        .put("completion", Names.of(receiverCompletion()));
    return Params.bind(WorkloadSpec.class, Input.of(json, name));
  }

  /** Whether a UD QP may send to several peers, and so needs room for more than one window. */
  private boolean sharesSendQueues() {
    return spec.qp().type() == QpSpec.Type.UD && traffic.senders() < traffic.messages().size();
  }

  private static int readLimit(Adapter requester, Adapter responder) {
    return Math.min(
        requester.model().spec().maxRdAtomic(), responder.model().spec().maxDestRdAtomic());
  }
}
