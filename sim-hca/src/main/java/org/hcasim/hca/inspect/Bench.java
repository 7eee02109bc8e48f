package org.hcasim.hca.inspect;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.annotations.VisibleForTesting;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.hcasim.core.Scheduler;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.format.ReceiveWqe;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/**
 * A test bench: one QP with its CQ and an optional SRQ, without a clock or a fabric. The family's
 * driver creates them in simulated memory. When the caller asks, the family's adapter code fetches
 * the posted WQEs or writes a CQE.
 */
public final class Bench<O extends Record> {
  /**
   * Queues are placed from this address up, above every address that a program's buffer can have.
   */
  public static final long QUEUE_BASE = 1L << 56;

  private static final int FETCH_BYTES = 4096;

  private final BenchSetup<O> setup;
  private final HostMemory memory;
  private final BenchDevice device;
  private final Driver driver;
  private final BusReadCounter reads = new BusReadCounter();
  private final Deque<SendWqe> sends = new ArrayDeque<>();
  private final Deque<ReceiveWqe> receives = new ArrayDeque<>();
  private @Nullable CompletionQueue cq;
  private @Nullable SharedReceiveQueue srq;
  private @Nullable QueuePair qp;
  private @Nullable QpCaps asked;

  @VisibleForTesting
  public Bench(BenchSetup<O> setup) {
    this(setup, Input.of(JsonNodeFactory.instance.objectNode(), "script"));
  }

  /** {@code script} supplies the keys that only this family reads. */
  public Bench(BenchSetup<O> setup, Input script) {
    this.setup = setup;
    memory = new HostMemory(setup.pageBytes());
    memory.allocateQueue(1, QUEUE_BASE);
    device = new BenchDevice(setup, memory);
    CpuSpec costs = Params.bind(CpuSpec.class, "{}");
    Processor cpu = new Processor(new Scheduler(), memory, costs, "bench", null);
    driver =
        setup
            .inspector()
            .open(
                setup,
                new Platform(memory, AddressSpace.ofHost(memory), cpu, device),
                device,
                script);
  }

  public CompletionQueue createCq(int entries) {
    cq = driver.createCq(entries);
    return cq;
  }

  public SharedReceiveQueue createSrq(int maxWr, int maxSge) {
    srq = driver.createSrq(maxWr, maxSge, null);
    return srq;
  }

  /** The QP is attached to the bench's SRQ, if it has one. */
  public QueuePair createQp(QpInit init) {
    init.srq = srq;
    asked = init.caps;
    qp = driver.createQp(init);
    return qp;
  }

  /** Moves the QP to RESET, and forgets what was fetched from its own rings. */
  public void reset() {
    qp().modify(QpState.RESET, new QpAttributes());
    sends.clear();
    if (srq == null) {
      receives.clear();
    }
  }

  /**
   * Fetches and decodes the send WQEs announced since the last call. They then count as
   * outstanding.
   */
  public List<SendWqe> fetchSends() {
    List<SendWqe> fetched = new ArrayList<>();
    SendQueueReader reader = context().sendQueue();
    if (reader == null) {
      return fetched;
    }
    SendQueueReader.Sink sink =
        () -> {
          fetched.add(new SendWqe());
          return fetched.get(fetched.size() - 1);
        };
    reader.decodePushed(sink);
    // One fetch may bring only part of a WQE, so stop after two fetches that complete none.
    for (int fruitless = 0; fruitless < 2 && reader.hasUnfetched(); ) {
      int before = fetched.size();
      reader.planFetch(FETCH_BYTES, reads);
      reader.decodeFetched(sink);
      fruitless = fetched.size() > before ? 0 : fruitless + 1;
    }
    sends.addAll(fetched);
    return fetched;
  }

  /** Like {@link #fetchSends}, for the receive queue or the SRQ. */
  public List<ReceiveWqe> fetchReceives() {
    List<ReceiveWqe> fetched = new ArrayList<>();
    ReceiveQueueReader reader = receiveReader();
    for (int left = reader == null ? 0 : reader.available(); reader != null && left > 0; left--) {
      ReceiveWqe wqe = new ReceiveWqe();
      reader.take(wqe, reads);
      fetched.add(wqe);
    }
    receives.addAll(fetched);
    return fetched;
  }

  /** The send WQEs that were fetched and have not completed, oldest first. */
  public Deque<SendWqe> outstandingSends() {
    return sends;
  }

  public Deque<ReceiveWqe> outstandingReceives() {
    return receives;
  }

  /** Writes a CQE for the oldest outstanding send request, whether or not it is signalled. */
  public void completeSend(Status status) {
    SendWqe wqe = sends.remove();
    while (!sends.isEmpty() && sends.element().continuesRequest) {
      wqe = sends.remove();
    }
    Completion completion = new Completion().begin(Completion.Kind.SEND, context(), status);
    completion.position = wqe.position;
    completion.opcode = wqe.opcode;
    completion.byteCount = wqe.inlineBytes + wqe.sges.totalBytes();
    if (Objects.requireNonNull(context().sendQueue()).report(completion)) {
      writeCqe(completion);
    }
  }

  /** Writes a CQE for an outstanding receive, as if an empty send had arrived. */
  public void completeReceive(ReceiveWqe wqe, Status status) {
    receives.remove(wqe);
    Completion completion = new Completion().begin(Completion.Kind.RECEIVE, context(), status);
    completion.position = wqe.position;
    completion.srqn = context().srqn();
    if (Objects.requireNonNull(receiveReader()).report(completion)) {
      writeCqe(completion);
    }
  }

  /** Encodes the CQ's next entry in the family's format, stores it, and returns its bytes. */
  public byte[] writeCqe(Completion completion) {
    CompletionWriter writer = device.writerOf(cq().number());
    byte[] entry = new byte[writer.entryBytes()];
    memory.write(writer.encode(completion, entry, reads), entry, 0, entry.length);
    return entry;
  }

  /** Stores bytes in a slot of the CQ, without advancing the adapter's producer index. */
  public void storeCqe(int index, byte[] entry) {
    RingLocation ring = Objects.requireNonNull(ring(QueueKind.CQ));
    long offset = ring.offset() + (long) index * ring.stride();
    memory.write(ring.buffer().address(offset), entry, 0, entry.length);
  }

  /** Polls once. Returns null if the driver cannot match a CQE to a QP and a request. */
  public @Nullable List<WorkCompletion> poll(int max) {
    WorkCompletion[] completions = WorkCompletion.array(max);
    int polled = cq().poll(completions, max);
    return polled < 0 ? null : List.of(completions).subList(0, polled);
  }

  /** Null if the queue has not been created, or has no ring. */
  public @Nullable RingLocation ring(QueueKind queue) {
    Object owner =
        switch (queue) {
          case SEND, RECV -> qp;
          case SRQ -> srq;
          case CQ -> cq;
        };
    return owner == null ? null : setup.inspector().ring(this, queue);
  }

  public BenchSetup<O> setup() {
    return setup;
  }

  public HostMemory memory() {
    return memory;
  }

  public BenchDevice device() {
    return device;
  }

  public Driver driver() {
    return driver;
  }

  @VisibleForTesting
  public BusReadCounter reads() {
    return reads;
  }

  public CompletionQueue cq() {
    return Objects.requireNonNull(cq);
  }

  public QueuePair qp() {
    return Objects.requireNonNull(qp);
  }

  /** The sizes with which the QP was created. */
  public QpCaps asked() {
    return Objects.requireNonNull(asked);
  }

  public SharedReceiveQueue srq() {
    return Objects.requireNonNull(srq);
  }

  /** What the driver told the device about the QP. */
  public QpContext context() {
    return device.qp(qp().number());
  }

  private @Nullable ReceiveQueueReader receiveReader() {
    return srq != null ? device.srq(srq.number()) : context().receiveQueue();
  }
}
