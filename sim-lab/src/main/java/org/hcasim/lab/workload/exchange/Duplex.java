package org.hcasim.lab.workload.exchange;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.hcasim.core.Time;
import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.hca.device.observe.Note;
import org.hcasim.hca.device.observe.RequestObserver;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.verdict.wording.FailureText;
import org.hcasim.lab.workload.endpoint.Endpoint;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.SendList;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.meter.CriticalPath;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.PayloadMeter;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.verify.ExchangeCheck;
import org.jspecify.annotations.Nullable;

/**
 * One end of an RC connection on which both ends post. Requests go out in the order given, and wait
 * here while the send queue is full. During the run it belongs to its thread's host.
 */
public final class Duplex {
  /** What the set-up gives an end once its QP is connected. */
  record Parts(
      Endpoint endpoint,
      FlowMeter meter,
      MessageBuffers local,
      MessageBuffers remote,
      ExchangeCheck check) {}

  /** What a message carries to the other end. */
  private record Envelope(
      @Nullable Record header, long number, CriticalPath path, ImmutableLongArray momentsPs) {}

  public final Reactor thread;
  final Site site;

  // What the exchange has reserved. Each op has the key that a refusal of it names.
  final Map<Op, String> ops = new EnumMap<>(Op.class);
  long sendEntries;
  long receives;
  boolean control;

  /** What {@link #watchCounter} was given, from which the set-up makes {@link #counter}. */
  @Nullable LongConsumer onCounter;

  @Nullable WatchedCounter counter;

  /** Sets the peer's counter, if it has one. */
  WatchedCounter.@Nullable Writer counterWriter;

  @SuppressWarnings("NullAway.Init") // Set before the run.
  Parts parts;

  private final Mesh mesh;
  private final int index;
  private final ArrayDeque<Outgoing> waiting = new ArrayDeque<>(1);
  private final Map<Long, Outgoing> inFlight = new HashMap<>(2);

  /** Messages whose CQEs the adapter has written, and the thread has yet to poll. */
  private final ArrayDeque<Envelope> arrived = new ArrayDeque<>(1);

  private int listLength;
  private int signalEvery;
  private int capacity;
  private int sinceSignal;

  private boolean listed;
  private long fullSincePs = Time.NEVER;
  private long fullPs;

  Duplex(Mesh mesh, Reactor thread, Site site) {
    this.mesh = mesh;
    this.thread = thread;
    this.site = site;
    this.index = thread.ends.size();
    this.listLength = mesh.spec.postList();
    this.signalEvery = mesh.spec.signalEvery();
    thread.ends.add(this);
  }

  /**
   * Before the run: this end will have up to {@code atOnce} more requests of this op in flight.
   *
   * @param key what to blame, within the workload, if the driver lacks the op
   */
  public void reserveSends(Op op, long atOnce, String key) {
    ops.putIfAbsent(op, key);
    sendEntries = LongMath.saturatedAdd(sendEntries, atOnce);
  }

  /** Before the run: this end can use this many more receives. */
  public void reserveReceives(long count) {
    receives = LongMath.saturatedAdd(receives, count);
  }

  /** Before the run: this end sends no payload of the workload's, and so is none of its flows. */
  public void markAsControl() {
    control = true;
  }

  /** Before the run: replaces {@code post_list} and {@code signal_every} for this end. */
  public void batch(int postList, int signalOneIn) {
    listLength = postList;
    signalEvery = signalOneIn;
  }

  /**
   * Before the run: the thread polls a word of memory, which the peer sets with {@link
   * Outgoing#counter}. The action is given each new value that the thread sees; it may miss some.
   */
  public void watchCounter(LongConsumer action) {
    onCounter = action;
    thread.watching.add(this);
  }

  /** Has the thread post the request as soon as it is free and the send queue has room. */
  public void post(Outgoing request) {
    mesh.end.expect(1);
    request.queuedPs = thread.nowPs();
    waiting.add(request);
    offer();
  }

  FlowMeter meter() {
    return parts.meter;
  }

  /** How long requests have waited for room in the send queue. */
  long fullPs(long nowPs) {
    return fullPs + Math.max(0, nowPs - fullSincePs);
  }

  int capacity() {
    return capacity;
  }

  /** An unsignalled request shows only in its QP. */
  boolean isAtRest() {
    Wait wait = meter().source().view().waitingFor();
    return !awaitsPoll() && (wait == Wait.IDLE || wait == Wait.NOT_READY);
  }

  boolean awaitsPoll() {
    return !arrived.isEmpty() || inFlight.values().stream().anyMatch(request -> request.signalled);
  }

  /** {@code fromPeer} takes the payload that this QP accepts. */
  void open(Parts connected, PayloadMeter fromPeer) {
    parts = connected;
    capacity = parts.endpoint.qp.granted().maxSendWr();
    parts.meter.source().view().observe(new Observer(fromPeer));
  }

  void postList(Cpu cpu) {
    long startPs = cpu.nowPs();
    long first = meter().opened();
    int count = Math.min(Math.min(listLength, waiting.size()), capacity - inFlight.size());
    for (int i = 0; i < count; i++) {
      Outgoing request = waiting.remove();
      meter().open(request.queuedPs, startPs, request.bytes, 0);
      inFlight.put(first + i, request);
      append(first + i, request);
    }
    int posted = count - thread.list.post(parts.endpoint.qp);
    meter().posted(first, posted, cpu.nowPs());
    for (long number = first; number < first + posted; number++) {
      Outgoing request = requireNonNull(inFlight.get(number));
      if (request.onPosted != null) {
        thread.afterTurn.add(request.onPosted);
      }
      if (!request.signalled) {
        thread.afterTurn.add(() -> mesh.end.finishOne(thread.nowPs()));
      }
    }
    if (posted < count) {
      // It stays listed, and so is never offered again.
      mesh.meter.fail(
          cpu.nowPs(),
          FailureText.postRefused(meter().name(), cpu.nowPs(), parts.endpoint.qp.refusal()));
      return;
    }
    listed = false;
    offer();
  }

  void complete(WorkCompletion completion) {
    long last = WrIds.number(completion.wrId);
    Outgoing request = inFlight.get(last);
    if (request == null) {
      return;
    }
    boolean succeeded = completion.status == Status.SUCCESS;
    CriticalPath path =
        succeeded && request.onCompleted != null
            ? pathOf(request).through(meter().momentsPs(last), thread.nowPs())
            : null;
    for (long number = meter().closed(); number <= last; number++) {
      inFlight.remove(number);
    }
    meter().close(last, completion.status, thread.nowPs());
    offer();
    if (succeeded && request.op == Op.READ) {
      parts.check.checkRead(last, request.bytes, thread.nowPs());
    }
    if (path != null) {
      requireNonNull(request.onCompleted).accept(path);
    }
    if (request.signalled) {
      mesh.end.finishOne(thread.nowPs());
    }
  }

  void receive(WorkCompletion completion, PostedReceives from) {
    Envelope envelope = arrived.remove();
    long nowPs = thread.nowPs();
    parts.check.checkReceived(envelope.number, completion, from, nowPs);
    CriticalPath path = envelope.path.through(envelope.momentsPs.toArray(), nowPs);
    thread.deliver(new Incoming(this, envelope.header, path));
  }

  private void offer() {
    boolean hasRoom = inFlight.size() < capacity;
    if (hasRoom) {
      fullPs = fullPs(thread.nowPs());
      fullSincePs = Time.NEVER;
    } else if (!waiting.isEmpty()) {
      fullSincePs = Math.min(fullSincePs, thread.nowPs());
    }
    if (hasRoom && !listed && !waiting.isEmpty()) {
      listed = true;
      thread.postable.add(this);
      thread.wake();
    }
  }

  /** A request that fills the send queue is signalled, or no completion might free an entry. */
  private void append(long number, Outgoing request) {
    request.signalled =
        ++sinceSignal >= signalEvery || request.onCompleted != null || inFlight.size() == capacity;
    sinceSignal = request.signalled ? 0 : sinceSignal;
    int flags =
        (request.signalled ? SendFlags.SIGNALED : 0) | (mesh.spec.fence() ? SendFlags.FENCE : 0);
    SendRequest wr =
        thread.list.add(parts.endpoint, WrIds.ofSend(index, number), request.op.opcode(), flags);
    MessageBuffers local =
        request.setsCounter
            ? requireNonNull(counterWriter).sources()
            : parts.check.local(parts.local);
    long address = local.pick(number, request.bytes);
    int sges = request.op.isAtomic() || request.setsCounter ? 1 : mesh.spec.sges();
    SendList.setPayload(
        wr,
        address,
        request.bytes,
        local.region().lkey(),
        sges,
        mesh.inlineUpToBytes(thread, request));
    if (request.setsCounter) {
      requireNonNull(counterWriter).aim(wr, address, request.counter);
    } else if (request.op != Op.SEND) {
      wr.remoteAddress = parts.remote.pick(number, request.bytes);
      wr.rkey = parts.remote.region().rkey();
    }
    wr.immediate = (int) number;
    wr.compareAdd = request.op == Op.FETCH_ADD ? 1 : number;
    wr.swap = number + 1;
    parts.check.prepare(number, request.op, request.bytes, wr);
  }

  private static CriticalPath pathOf(Outgoing request) {
    return request.path != null ? request.path : CriticalPath.from(request.queuedPs);
  }

  /** Passes the adapter's reports to the meters, and puts envelopes into packets. */
  private final class Observer implements RequestObserver {
    private final PayloadMeter fromPeer;

    Observer(PayloadMeter fromPeer) {
      this.fromPeer = fromPeer;
    }

    @Override
    public void reached(long request, Milestone milestone, long timePs) {
      meter().reached(request, milestone, timePs);
    }

    @Override
    public void payloadMoved(long request, int bytes, long fromPs, long toPs) {
      meter().payloadMoved(request, bytes, fromPs, toPs);
    }

    @Override
    public void payloadAccepted(int bytes, long fromPs, long toPs) {
      fromPeer.moved(bytes, fromPs, toPs);
    }

    @Override
    public void writeNote(long number, Note into) {
      Outgoing request = inFlight.get(number);
      if (request != null) {
        into.contents =
            new Envelope(
                request.header,
                number,
                pathOf(request),
                ImmutableLongArray.copyOf(meter().momentsPs(number)));
      }
    }

    @Override
    public void receiveCompleted(
        Note note, long transmittedPs, long deliveredPs, long placedPs, long cqeWrittenPs) {
      if (note.contents instanceof Envelope envelope) {
        long[] momentsPs = envelope.momentsPs.toArray();
        CriticalPath.arrived(momentsPs, transmittedPs, deliveredPs, placedPs, cqeWrittenPs);
        arrived.add(
            new Envelope(
                envelope.header,
                envelope.number,
                envelope.path,
                ImmutableLongArray.copyOf(momentsPs)));
      }
    }
  }
}
