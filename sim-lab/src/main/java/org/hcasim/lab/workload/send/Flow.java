package org.hcasim.lab.workload.send;

import org.hcasim.hca.device.observe.RequestObserver;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.verdict.wording.FailureText;
import org.hcasim.lab.workload.endpoint.Endpoint;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.SendList;
import org.hcasim.lab.workload.endpoint.SendWindow;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.verify.FlowCheck;
import org.jspecify.annotations.Nullable;

/** The messages from one QP to one peer, each of which is one work request. */
public class Flow {
  /**
   * What a flow is made from.
   *
   * @param remote the receiver's memory, which writes, reads and atomics name
   * @param messages how many it is to send
   */
  public record Parts(
      SendGroup group,
      FlowMeter meter,
      Endpoint endpoint,
      MessageBuffers buffers,
      MessageBuffers remote,
      long messages) {}

  public final SendGroup group;
  public final FlowMeter meter;
  public final Endpoint endpoint;
  public final MessageBuffers buffers;

  /** Among its host's flows, from 0. Its requests carry it in their {@code wr_id}. */
  public final int index;

  /** The entries that the send queue was granted. */
  final int capacity;

  public FlowCheck check = FlowCheck.NONE;

  /** For its {@link Demand}: whether it is in the list of flows that have room. */
  public boolean listed;

  protected final SendingHost host;
  protected final SendWindow window;

  /** Its send queue, if flows to other peers use it too. */
  protected @Nullable SharedSendQueue shared;

  /** Whether it is in that queue's list of flows that wait for room. */
  boolean blocked;

  boolean failed;

  private final MessageBuffers remote;

  /** Signalled requests that have not completed. */
  private int signalled;

  private long allowed = Long.MAX_VALUE;
  private long lastSolicited = -1;
  private boolean finished;

  public Flow(Parts parts) {
    this.group = parts.group;
    this.host = group.host;
    this.meter = parts.meter;
    this.endpoint = parts.endpoint;
    this.buffers = parts.buffers;
    this.remote = parts.remote;
    this.index = host.flows.size();
    this.capacity = endpoint.qp.granted().maxSendWr();
    // A program that never signals cannot know what is in flight: it posts until it is refused.
    int signalEvery = host.spec.signalEvery();
    int depth = signalEvery == 0 ? Integer.MAX_VALUE : host.spec.depth();
    this.window = new SendWindow(depth, signalEvery, parts.messages);
  }

  /** What the adapter tells of this flow's requests, which it numbers from 0. */
  public RequestObserver observer() {
    return meter;
  }

  public final @Nullable SharedSendQueue sharedQueue() {
    return shared;
  }

  public final boolean isFinished() {
    return finished;
  }

  public final boolean hasFailed() {
    return failed;
  }

  /** Whether a signalled request has yet to be polled. */
  public final boolean awaitsPoll() {
    return signalled > 0;
  }

  /** Whether the receiver has yet to answer a message. */
  public boolean awaitsResponse() {
    return false;
  }

  /** Whether it may post no more until {@link #allow} lets it. */
  public final boolean isHeldBack() {
    return window.posted() >= allowed && window.remaining() > 0;
  }

  /** Lets it post up to this many messages in all. It starts without such a limit. */
  public final void allow(long messages) {
    allowed = messages;
    group.offer(this);
  }

  /** Offers it for its first post, once every flow of the workload is connected. */
  public final void start() {
    group.offer(this);
    finishIfDone();
  }

  /** Ends the flow, after one more message if its last ones are unsignalled. */
  public final void stopPosting() {
    window.stop();
    if (blocked) {
      group.offer(this);
    }
    finishIfDone();
  }

  /** How many messages to post now: a whole list, unless waiting cannot bring room for one. */
  public final int room() {
    long left = Math.min(window.remaining(), allowed - window.posted());
    if (left <= 0 || failed) {
      return 0;
    }
    int wanted = (int) Math.min(left, host.listLength);
    int free = Math.min(window.room(), shared == null ? queueRoom() : shared.room());
    if (free >= wanted) {
      return wanted;
    }
    if (expectsRoom() || (shared != null && shared.holdsBack(this, wanted))) {
      return 0;
    }
    return free > 0 ? free : Math.min(1, window.room());
  }

  /** After the run: fails the flow if it posted all its messages and signalled none. */
  public final void conclude() {
    if (!failed && !finished && host.spec.signalEvery() == 0 && window.remaining() <= 0) {
      host.meter.fail(
          meter.lastEventPs(), FailureText.neverSignalled(meter.name(), window.inFlight()));
      failed = true;
    }
    meter.conclude(finished, failed);
  }

  /** Posts as many messages as are due, up to {@code most}, in one call. */
  final void post(Cpu cpu, int most) {
    long startPs = cpu.nowPs();
    long first = window.posted();
    Message message = host.message;
    int count = 0;
    while (count < most && group.demand.take(this, startPs, message)) {
      long number = first + count++;
      meter.open(message.duePs, startPs, payloadBytes(message), 0);
      append(number, message, flags(number, message.op, count));
    }
    int requests = host.list.size();
    int refused = host.list.post(endpoint.qp);
    int posted = refused == 0 ? count : (requests - refused) / (requests / count);
    meter.posted(first, posted, cpu.nowPs());
    if (shared != null) {
      shared.posted(this, first, posted);
    }
    if (posted < count) {
      window.takeBack(count - posted);
      group.inFlight -= count - posted;
      refused(cpu.nowPs());
    }
  }

  /** Takes a completion of this flow, from a poll that ended at {@code polledPs}. */
  void complete(WorkCompletion completion, long polledPs) {
    if (completion.status == Status.SUCCESS) {
      countSignalled(-1);
    } else {
      failed = true;
    }
    close(WrIds.number(completion.wrId), completion.status, polledPs);
  }

  /** Messages that the send queue still has room for. */
  int queueRoom() {
    return capacity - window.inFlight();
  }

  /** Whether a completion is still to come. */
  protected boolean awaitsCompletion() {
    return awaitsPoll();
  }

  /** Whether more room will come if the flow only waits. */
  protected boolean expectsRoom() {
    return awaitsCompletion();
  }

  /** What the message counts for in the results. */
  protected long payloadBytes(Message message) {
    return message.bytes;
  }

  /** Appends a message's requests to the host's list. */
  protected void append(long number, Message message, int flags) {
    long address = buffers.pick(number, message.bytes);
    SendRequest request =
        host.list.add(endpoint, WrIds.ofSend(index, number), message.op.opcode(), flags);
    describe(request, number, message, address, buffers.region().lkey());
  }

  /** Whether the latest message must be solicited although it is unsignalled. */
  protected boolean mustWakeReceiver(int listLength) {
    return false;
  }

  protected final boolean hasSolicitedInFlight() {
    return lastSolicited >= meter.closed();
  }

  /** The most messages that the send queue holds. */
  public final int queueMessages() {
    return capacity / host.spec.registration().requestsPerMessage();
  }

  /** Fills in what a request moves, and where to. */
  protected final void describe(
      SendRequest request, long number, Message message, long address, int lkey) {
    int sges = message.op.isAtomic() ? 1 : host.spec.sges();
    SendList.setPayload(request, address, message.bytes, lkey, sges, host.inlineUpToBytes);
    if (!request.opcode.isSend()) {
      request.remoteAddress = remote.pick(number, message.bytes);
      request.rkey = remote.region().rkey();
    }
    request.immediate = (int) number;
    request.compareAdd = message.op == Op.FETCH_ADD ? 1 : number;
    request.swap = number + 1;
    check.prepare(number, message.op, message.bytes, address, request);
  }

  /** Closes messages up to {@code last}, which has this status; those before it succeeded. */
  final void close(long last, Status status, long timePs) {
    int count = (int) (last + 1 - meter.closed());
    if (count > 0) {
      check.succeeded(meter.closed(), status == Status.SUCCESS ? last + 1 : last, timePs);
      meter.close(last, status, timePs);
      window.complete(count);
      group.inFlight -= count;
    }
    group.offer(this);
    finishIfDone();
  }

  /** Closes a message that a later one had overtaken. */
  protected final void closePassedOver(long message, long timePs) {
    meter.closePassedOver(message, timePs);
    window.complete(1);
    group.inFlight--;
  }

  /** A finished flow counts none, though a send's completion may come after its response. */
  final void countSignalled(int change) {
    if (!finished) {
      signalled += change;
      group.signalled += change;
    }
  }

  final void refused(long timePs) {
    failed = true;
    Errno errno = endpoint.qp.refusal();
    // The refused request may itself be the signalled one that was to free the queue.
    boolean neverFreed = !awaitsCompletion() || window.inFlight() >= queueMessages();
    host.meter.fail(
        timePs,
        errno == Errno.ENOMEM && neverFreed
            ? FailureText.sendQueueFull(
                meter.name(), timePs, capacity, queueMessages(), host.spec.signalEvery())
            : FailureText.postRefused(meter.name(), timePs, errno));
    finishIfDone();
  }

  private void finishIfDone() {
    if (!finished && window.inFlight() == 0 && (failed || window.remaining() <= 0)) {
      countSignalled(-signalled);
      finished = true;
      group.flowFinished();
    }
  }

  /** Counts a message in. {@code listLength} is the length of its list so far, with it. */
  private int flags(long number, Op op, int listLength) {
    int flags = host.spec.fence() ? SendFlags.FENCE : 0;
    group.inFlight++;
    boolean signals =
        window.add(group.needsSignal() || (shared != null && shared.needsSignal(listLength)));
    if (signals) {
      if (shared != null) {
        shared.signal(listLength);
      }
      countSignalled(1);
      flags |= SendFlags.SIGNALED;
    }
    if (host.spec.solicited()
        && op.consumesReceive()
        && (signals || mustWakeReceiver(listLength))) {
      lastSolicited = number;
      flags |= SendFlags.SOLICITED;
    }
    return flags;
  }
}
