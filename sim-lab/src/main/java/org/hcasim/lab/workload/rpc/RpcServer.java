package org.hcasim.lab.workload.rpc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.Pool;
import org.hcasim.core.Time;
import org.hcasim.hca.device.observe.Note;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.verdict.wording.FailureText;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.SendList;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.receive.ReceiverWork;
import org.hcasim.lab.workload.spec.Registration;
import org.hcasim.lab.workload.spec.RpcSpec;
import org.hcasim.lab.workload.spec.RpcSpec.Transfer;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Draws;
import org.hcasim.lab.workload.verify.FlowCheck.Part;

/**
 * The requests of one receiving thread. For each it reads the client's data if need be, serves it,
 * waits for the back end, and then writes and responds. A request holds its receive until its
 * response is posted.
 */
final class RpcServer implements ReceiverWork {
  /** A request in the server. Objects are reused, and named in {@code wr_id} by their index. */
  private static final class Call {
    final int index;

    @SuppressWarnings("NullAway.Init")
    ServedFlow flow;

    /** From the request, and for the response. */
    final Note note = new Note();

    long receiveId;
    long readyPs;

    /** Orders calls that are ready at the same time. */
    long served;

    /** The work requests that its next completion retires. */
    int entries;

    boolean reading;

    Call(int index) {
      this.index = index;
    }
  }

  private final RpcSpec spec;
  private final Opcode responseOpcode;
  private final Meter meter;
  private final long inlineUpToBytes;
  private final SendList list = new SendList();
  private final List<Call> calls = new ArrayList<>();
  private final Pool<Call> pool = new Pool<>(this::newCall);
  private final ArrayDeque<Call> toRead = new ArrayDeque<>();
  private final ArrayDeque<Call> toServe = new ArrayDeque<>();
  private final PriorityQueue<Call> toAnswer =
      new PriorityQueue<>(
          Comparator.<Call>comparingLong(call -> call.readyPs)
              .thenComparingLong(call -> call.served));
  private final LongSupplier servicePs;
  private final LongSupplier backendPs;
  private long served;
  private int readsOutstanding;
  private boolean answered;

  RpcServer(
      WorkloadSpec workload, Meter meter, long inlineUpToBytes, UniformRandomProvider random) {
    boolean invalidates = workload.registration() == Registration.REMOTE_INVALIDATE;
    this.spec = workload.rpc();
    this.responseOpcode = invalidates ? Opcode.SEND_WITH_INV : Opcode.SEND;
    this.meter = meter;
    this.servicePs = Draws.timesPs(spec.serviceTime(), random);
    this.backendPs = Draws.timesPs(spec.backendTime(), random);
    this.inlineUpToBytes = inlineUpToBytes;
  }

  void accept(ServedFlow flow, long receiveId) {
    Call call = pool.take();
    call.flow = flow;
    flow.qp().takeNote(call.note);
    call.receiveId = receiveId;

    (spec.transfer() == Transfer.READ ? toRead : toServe).add(call);
  }

  /** Answers take turns with the other work. */
  @Override
  public boolean step(Cpu cpu) {
    Call done = answered ? null : toAnswer.peek();
    answered = done != null && done.readyPs <= cpu.nowPs() && canAnswer(done);
    if (answered) {
      answer(toAnswer.remove(), cpu);
    } else if (canRead()) {
      Call call = toRead.remove();
      transfer(call, Opcode.RDMA_READ, SendFlags.SIGNALED);
      post(call, true, cpu);
      readsOutstanding++;
    } else if (!toServe.isEmpty()) {
      Call call = toServe.remove();
      cpu.spend(servicePs.getAsLong());
      call.readyPs = cpu.nowPs() + backendPs.getAsLong();
      call.served = served++;
      toAnswer.add(call);
    } else {
      return false;
    }
    return true;
  }

  @Override
  public long nextPs(long nowPs) {
    if (!toServe.isEmpty() || canRead()) {
      return nowPs;
    }
    Call call = toAnswer.peek();
    return call != null && canAnswer(call) ? call.readyPs : Time.NEVER;
  }

  /** A call may wait for its read, or for room in a send queue. */
  @Override
  public boolean awaitsSendCompletion() {
    return readsOutstanding > 0
        || !toRead.isEmpty()
        || (!toAnswer.isEmpty() && !canAnswer(toAnswer.element()));
  }

  @Override
  public void complete(WorkCompletion completion, long polledPs) {
    Call call = calls.get(WrIds.index(completion.wrId));
    ServedFlow flow = call.flow;
    readsOutstanding -= call.reading ? 1 : 0;
    if (completion.status != Status.SUCCESS) {
      flow.disconnect().accept(completion.status, polledPs);
      return;
    }
    flow.qp().retire(call.entries);
    if (call.reading) {

      flow.incoming()
          .check
          .expect(Part.TRANSFER, call.note.call, flow.staging(), spec.movedBytes(), polledPs);
      toServe.add(call);
    } else {
      pool.give(call);
    }
  }

  private Call newCall() {
    calls.add(new Call(calls.size()));
    return calls.get(calls.size() - 1);
  }

  private boolean canRead() {
    return !toRead.isEmpty() && toRead.element().flow.qp().hasRoom(1);
  }

  private boolean canAnswer(Call call) {
    return call.flow.qp().hasRoom(spec.entriesPerCall());
  }

  private void answer(Call call, Cpu cpu) {
    call.note.respondedPs = cpu.nowPs();
    if (spec.transfer() == Transfer.WRITE) {
      transfer(call, Opcode.RDMA_WRITE, 0);
    }
    SendRequest response = append(call, responseOpcode, SendFlags.SIGNALED);
    response.invalidateKey = call.note.rkey;
    load(call, response, call.flow.responses(), Part.RESPONSE, spec.responseBytes());
    post(call, false, cpu);
    call.flow.incoming().thread.release(call.receiveId);
  }

  private void transfer(Call call, Opcode opcode, int flags) {
    SendRequest request = append(call, opcode, flags);
    load(call, request, call.flow.staging(), Part.TRANSFER, spec.movedBytes());
    request.remoteAddress = call.note.address;
    request.rkey = call.note.rkey;
  }

  private SendRequest append(Call call, Opcode opcode, int flags) {
    call.flow.qp().posted(call.flow.indexInQp(), call.note);
    return list.add(call.flow.endpoint(), WrIds.ofSend(call.index, 0), opcode, flags);
  }

  private void load(Call call, SendRequest request, MessageBuffers buffers, Part part, long bytes) {
    long address = buffers.pick(call.note.call, bytes);
    SendList.setPayload(request, address, bytes, buffers.region().lkey(), 1, inlineUpToBytes);
    if (request.opcode != Opcode.RDMA_READ) {

      call.flow.incoming().check.fill(part, call.note.call, address, bytes);
    }
  }

  private void post(Call call, boolean reading, Cpu cpu) {
    QueuePair qp = call.flow.endpoint().qp;
    call.entries = list.size();
    call.reading = reading;
    if (list.post(qp) > 0) {
      meter.fail(
          cpu.nowPs(), FailureText.serverPostRefused(call.flow.meter().name(), qp.refusal()));
    }
  }
}
