package org.hcasim.lab.workload.receive;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.hcasim.core.LongRing;
import org.hcasim.core.Time;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.verdict.wording.FailureText;
import org.hcasim.lab.workload.endpoint.CqPoller;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PolledCq;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.Worker;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** A receiving thread: it takes completions, holds each receive for a time, and posts it again. */
public final class ReceiverThread implements Task {
  /** Empty until the thread is started. */
  public final List<Worker> workers = new ArrayList<>(1);

  public final List<PolledCq> cqs = new ArrayList<>();
  public ReceiverWork work = ReceiverWork.NONE;

  final WorkloadSpec spec;
  final Meter meter;
  final IncomingFlow.Handler releaseAtOnce = (message, receiveId) -> release(receiveId);
  long srqLimitEvents;

  private final Processor processor;
  private final BooleanSupplier workloadFinished;
  private final ReceiveRequest[] list = PostedReceives.newList(1);
  private final List<Inbox> inboxes = new ArrayList<>();
  private final List<LimitInbox> limitInboxes = new ArrayList<>();
  private final ArrayDeque<Inbox> unfilled = new ArrayDeque<>(0);

  /** For each receive that is held, when it is to be posted again and then its id. */
  private final LongRing held = new LongRing();

  private @Nullable CqPoller poller;
  private long messages;

  public ReceiverThread(
      Host host, WorkloadSpec spec, Meter meter, BooleanSupplier workloadFinished) {
    this.processor = host.processor();
    this.spec = spec;
    this.meter = meter;
    this.workloadFinished = workloadFinished;
  }

  /** The receives of the inbox that is added next. */
  public PostedReceives newReceives(
      PostedReceives.Target queue, MessageBuffers buffers, long bytes) {
    return new PostedReceives(queue, inboxes.size(), buffers, bytes, list);
  }

  /** Posts the inbox's first receives now, or leaves them to the thread if it starts late. */
  public void add(Inbox inbox) {
    inboxes.add(inbox);
    if (inbox instanceof LimitInbox limited) {
      limitInboxes.add(limited);
    }
    if (spec.receiver().firstPostPs() > 0 && !inbox.isFilled()) {
      unfilled.add(inbox);
      return;
    }
    processor.beforeRun(
        () -> {
          while (!inbox.isFilled()) {
            inbox.fillOne();
          }
        });
  }

  public void start(CqPoller ofCqs) {
    poller = ofCqs;
    workers.add(new Worker(processor, this, spec.receiver().firstPostPs()));
  }

  public long messages() {
    return messages;
  }

  public long srqLimitEvents() {
    return srqLimitEvents;
  }

  @Override
  public Next step(Cpu cpu) {
    long startPs = cpu.nowPs();
    if (fillOne() || repostHeld(startPs) || takeLimitEvent() || work.step(cpu)) {
      return Next.AGAIN;
    }
    CqPoller cq = Objects.requireNonNull(poller);
    if (spec.solicited()) {
      cq.wakeForSolicitedOnly(!work.awaitsSendCompletion());
    }
    int found = cq.poll();
    if (found == CqPoller.QUIET) {
      cpu.wakeAt(held.isEmpty() || workloadFinished.getAsBoolean() ? Time.NEVER : held.first());
      cpu.wakeAt(work.nextPs(startPs));
      return cq.waiting();
    }
    long polledPs = cpu.nowPs();
    for (int i = 0; i < found; i++) {
      take(cq.batch[i], polledPs);
    }
    return Next.AGAIN;
  }

  /** Posts a receive again, after {@code receiver.repost_delay}. */
  public void release(long receiveId) {
    long delayPs = spec.receiver().repostDelayPs();
    if (delayPs == 0) {
      repost(receiveId);
    } else {
      held.add(processor.nowPs() + delayPs);
      held.add(receiveId);
    }
  }

  /** After the run, counts and checks the messages that the thread had not polled. */
  public void drain(long nowPs) {
    WorkCompletion[] batch = Objects.requireNonNull(poller).batch;
    for (PolledCq cq : cqs) {
      for (int found = 1; found > 0 && !cq.isBroken(); ) {
        found = cq.queue.poll(batch, batch.length);
        for (int i = 0; i < found; i++) {
          if (WrIds.isReceive(batch[i].wrId) && batch[i].status == Status.SUCCESS) {
            messages++;
            inbox(batch[i].wrId).take(batch[i], nowPs);
          }
        }
      }
    }
  }

  private void take(WorkCompletion completion, long polledPs) {
    if (!WrIds.isReceive(completion.wrId)) {
      work.complete(completion, polledPs);
      return;
    }
    Inbox inbox = inbox(completion.wrId);
    if (completion.status == Status.SUCCESS) {
      messages++;
      inbox.consumed();
      IncomingFlow flow = inbox.take(completion, polledPs);
      flow.handler.received(flow.messages - 1, completion.wrId);
      return;
    }
    if (completion.status != Status.WR_FLUSH_ERR) {
      meter.fail(polledPs, FailureText.receiveFailed(completion.status, polledPs));
    }
    // A QP's own queue is dead once a receive fails, but an SRQ goes on serving its other QPs.
    if (inbox.srq != null) {
      inbox.consumed();
      release(completion.wrId);
    }
  }

  private boolean fillOne() {
    Inbox inbox = unfilled.peek();
    if (inbox != null) {
      inbox.fillOne();
      if (inbox.isFilled()) {
        unfilled.remove();
      }
    }
    return inbox != null;
  }

  private boolean repostHeld(long nowPs) {
    boolean due = !held.isEmpty() && held.first() <= nowPs;
    if (due) {
      held.removeFirst();
      repost(held.removeFirst());
    }
    return due;
  }

  private boolean takeLimitEvent() {
    for (int i = 0; i < limitInboxes.size(); i++) {
      if (limitInboxes.get(i).takeEvent()) {
        return true;
      }
    }
    return false;
  }

  private void repost(long receiveId) {
    inbox(receiveId).release(WrIds.number(receiveId));
  }

  private Inbox inbox(long receiveId) {
    return inboxes.get(WrIds.index(receiveId));
  }
}
