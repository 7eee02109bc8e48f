package org.hcasim.lab.perftest.loop;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.hcasim.hca.host.Placement;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Memory;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.Retransmission;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.lab.perftest.command.ConnectionType;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.workload.endpoint.ConnectionAttributes;
import org.hcasim.lab.workload.endpoint.Endpoint;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.SendList;
import org.hcasim.lab.workload.endpoint.SendWindow;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.jspecify.annotations.Nullable;

/** perftest's client or server: its queues and buffers, and the requests that it posts. */
public final class PerftestProcess {
  /** In a bandwidth test, small messages step through this much memory and start again. */
  private static final int CYCLE_BYTES = 4096;

  /** 0.64 ms. perftest has no flag for it. */
  private static final int MIN_RNR_TIMER = 12;

  /** With {@code --reversed}, the client is on the host named server. */
  public final String host;

  public final List<PerftestQp> qps = new ArrayList<>();
  final CheckedPoller sendCq;
  final CheckedPoller receiveCq;

  private final String role;
  private final Settings settings;
  private final Context context;
  private final int sizeBytes;
  private final long receiveBytes;
  private final int inlineBytes;
  private final @Nullable SharedReceiveQueue srq;
  private final SendList sendList = new SendList();
  private final Map<AddressAttributes, AddressHandle> addressHandles = new HashMap<>();
  private List<PerftestQp> remoteQps = List.of();

  PerftestProcess(
      String role,
      Host host,
      Context context,
      MemoryKind memory,
      Settings settings,
      int sizeBytes) {
    this.host = host.name();
    this.role = role;
    this.context = context;
    this.settings = settings;
    this.sizeBytes = sizeBytes;
    receiveBytes =
        (long) sizeBytes + (settings.transport == ConnectionType.UD ? PostedReceives.GRH_BYTES : 0);
    CompletionQueue sends = context.createCq(settings.txDepth * settings.qps);
    CompletionQueue receives =
        settings.usesReceives()
            ? context.createCq(settings.rxDepth * (settings.usesSrq() ? 1 : settings.qps))
            : sends;
    sendCq = new CheckedPoller(role, sends, settings, settings.pollBatch);
    int receiveBatch = settings.isTwoWaySend() ? settings.rxDepth : settings.pollBatch;
    receiveCq =
        receives == sends ? sendCq : new CheckedPoller(role, receives, settings, receiveBatch);
    if (settings.transport == ConnectionType.XRC) {
      srq = context.createXrcSrq(settings.rxDepth, 1, receives);
    } else {
      srq = settings.usesSrq() ? context.createSrq(settings.rxDepth, 1) : null;
    }
    Placement placement = memory.placement(host, host.adapters().get(0));
    createQps(bytes -> host.allocate(placement, bytes), sends, receives);
    inlineBytes =
        memory == MemoryKind.GPU
            ? 0
            : Math.min(settings.inlineBytes, qps.get(0).endpoint().qp.granted().maxInlineData());
  }

  /** Connects each QP to the remote QP with the same index. */
  void connect(PerftestProcess remote) {
    remoteQps = remote.qps;
    ConnectionAttributes attributes =
        new ConnectionAttributes(
            settings.pathMtuBytes,
            settings.outstandingReads,
            settings.outstandingReads,
            settings.timeout,
            settings.retryCount,
            settings.retryCount,
            MIN_RNR_TIMER,
            settings.serviceLevel,
            settings.rateLimit.staticRate(),
            Retransmission.GO_BACK_N);
    for (int i = 0; i < qps.size(); i++) {
      PerftestQp near = qps.get(i);
      PerftestQp far = remoteQps.get(i);
      int lid = far.endpoint().lid();
      near.endpoint()
          .connect(
              attributes.toward(lid, far.target().number()),
              address -> addressHandles.computeIfAbsent(address, context::createAddressHandle));
      if (settings.transport == ConnectionType.XRC) {
        QpAttributes fromSender = attributes.toward(lid, far.endpoint().qp.number());
        near.target().modify(QpState.INIT, fromSender);
        near.target().modify(QpState.RTR, fromSender);
      }
      if (remote.srq != null) {
        near.endpoint().sendToSrq(remote.srq.number());
      }
    }
  }

  /** The inline size that was asked for, or what the QP grants if that is less. */
  public int inlineBytes() {
    return inlineBytes;
  }

  Memory memory() {
    return context.memory();
  }

  /** In a latency test, the address of the last byte of the message that it sends. */
  long lastSentByte() {
    return qps.get(0).address() + sizeBytes - 1;
  }

  /** In a latency test, the address of the last byte of the message that it receives. */
  long lastReceivedByte() {
    return qps.get(0).receives().address(0) + sizeBytes - 1;
  }

  /** With {@code -O} the second half of the QPs use the second port. */
  int portOf(int qp) {
    return settings.has(Flag.DUALPORT) && qp >= settings.qps / 2 ? 1 : 0;
  }

  /** Posts a window's next list of requests, and returns whether the last one is signaled. */
  boolean postSends(int qp, SendWindow window) {
    PerftestQp near = qps.get(qp);
    MessageBuffers remote = remoteQps.get(qp).receiveArea();
    boolean signaled = false;
    for (int i = 0; i < settings.postList; i++) {
      long number = window.posted();
      signaled = window.add(false);
      SendRequest request =
          sendList.add(
              near.endpoint(),
              WrIds.ofSend(qp, number),
              settings.opcode,
              signaled ? SendFlags.SIGNALED : 0);
      long address = near.sendArea().pick(number, sizeBytes);
      SendList.setPayload(
          request, address, sizeBytes, near.sendArea().region().lkey(), 1, inlineBytes);
      request.remoteAddress = remote.pick(number, sizeBytes);
      request.rkey = remote.region().rkey();
      request.compareAdd = 1;
    }
    if (sendList.post(near.endpoint().qp) > 0) {
      throw new RunFailedException(
          "Couldn't post send at " + role + ": " + near.endpoint().qp.refusal());
    }
    return signaled;
  }

  /** Posts one list of receives, whose first is number {@code first} of its QP. */
  void postReceives(int qp, long first) {
    if (!qps.get(qp).receives().post(first)) {
      throw new RunFailedException("Couldn't post receive at " + role);
    }
  }

  /** Fills the receive queues before the test, and returns how many receives each QP got. */
  int prepostReceives() {
    int share = settings.usesSrq() ? settings.rxDepth / settings.qps : settings.rxDepth;
    int each = share - share % settings.receivePostList;
    for (int qp = 0; qp < qps.size(); qp++) {
      for (int posted = 0; posted < each; posted += settings.receivePostList) {
        postReceives(qp, posted);
      }
    }
    return each;
  }

  private void createQps(
      LongUnaryOperator allocator, CompletionQueue sends, CompletionQueue receives) {
    long slotBytes = MessageBuffers.wholeLines(receiveBytes);
    long areaBytes = Math.max(slotBytes, CYCLE_BYTES);
    int slots = settings.measuresLatency() ? 1 : (int) (areaBytes / slotBytes);
    int qpsPerRegion = settings.has(Flag.MR_PER_QP) ? 1 : settings.qps;
    long regionBytes = 2 * areaBytes * qpsPerRegion;
    int access = Access.ALL & ~Access.MW_BIND;
    ReceiveRequest[] receiveList = PostedReceives.newList(settings.receivePostList);
    while (qps.size() < settings.qps) {
      MemoryRegion region =
          context.register(allocator.applyAsLong(regionBytes), regionBytes, access);
      for (int i = 0; i < qpsPerRegion; i++) {
        int port = portOf(qps.size());
        QueuePair qp = createQp(settings.transport.sender, port, sends, receives);
        QueuePair target =
            settings.transport == ConnectionType.XRC
                ? createQp(QpType.XRC_RECV, port, sends, receives)
                : qp;
        long address = region.address() + 2 * areaBytes * i;
        MessageBuffers sendArea = MessageBuffers.inTurn(region, address, slots, slotBytes);
        MessageBuffers receiveArea =
            MessageBuffers.inTurn(region, address + areaBytes, slots, slotBytes);
        PostedReceives posted =
            new PostedReceives(
                srq == null ? qp::postReceive : srq::postReceive,
                qps.size(),
                receiveArea,
                receiveBytes,
                receiveList);
        qps.add(
            new PerftestQp(new Endpoint(context, qp, port), target, sendArea, receiveArea, posted));
      }
    }
  }

  private QueuePair createQp(
      QpType type, int port, CompletionQueue sends, CompletionQueue receives) {
    int ownReceives = srq == null ? settings.rxDepth : 0;
    QpCaps caps =
        type == QpType.XRC_RECV
            ? new QpCaps(0, 0, 0, 0, 0)
            : new QpCaps(
                settings.txDepth, ownReceives, 1, srq == null ? 1 : 0, settings.inlineBytes);
    QpInit init = new QpInit(type, caps, sends, receives);
    init.portIndex = port;
    init.srq = settings.transport == ConnectionType.XRC ? null : srq;
    if (settings.device.entry().postsByBuilder() && type != QpType.XRC_RECV) {
      init.sendOps = EnumSet.of(settings.opcode);
    }
    return context.createQp(init);
  }
}
