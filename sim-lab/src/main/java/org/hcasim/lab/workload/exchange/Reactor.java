package org.hcasim.lab.workload.exchange;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.hcasim.core.LongRing;
import org.hcasim.core.Time;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.workload.endpoint.CqPoller;
import org.hcasim.lab.workload.endpoint.PolledCq;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.SendList;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.meter.Worker;
import org.jspecify.annotations.Nullable;

/**
 * A thread that reacts to completions and timers. In each turn it does the first of these that it
 * can: post what waits on one QP, post a receive again, start a job, or poll.
 *
 * <p>An exchange's actions take no time, and run at the start of a turn, when the thread's clock is
 * the host's. So an action may give work to any thread of the same host, but to no other.
 */
public final class Reactor implements Task {
  /** Which keys set a thread up, and how a verdict speaks of it. */
  public enum Duty {
    /** Begins operations. It has a receive for every message that it can be sent. */
    CALLS,
    /** Answers them. It follows the keys of {@code receiver}, and runs from time 0. */
    SERVES,
    /** A rank, which does both. It follows the senders' keys, and {@code receiver.depth}. */
    PEER
  }

  private record Job(long durationPs, @Nullable Runnable onStarted, Runnable onEnded) {}

  private record Alarm(long timePs, long order, Runnable action) {}

  public final Host host;
  final Duty duty;

  /** Among the host's threads that have this duty, from 0. */
  final int number;

  final List<Worker> workers = new ArrayList<>(1);
  final List<PolledCq> cqs = new ArrayList<>(1);
  final List<Duplex> ends = new ArrayList<>();
  final List<ReceivePool> pools = new ArrayList<>();

  /** The ends that watch a counter. */
  final List<Duplex> watching = new ArrayList<>(0);

  final SendList list = new SendList();
  final ReceiveRequest[] receiveList = PostedReceives.newList(1);

  /** Ends that have requests to post, and room for them. */
  final ArrayDeque<Duplex> postable = new ArrayDeque<>();

  /** What is to run when the post or job in hand has ended. */
  final ArrayDeque<Runnable> afterTurn = new ArrayDeque<>();

  long received;
  long lastTurnPs;
  private final ArrayDeque<Job> jobs = new ArrayDeque<>();
  private final PriorityQueue<Alarm> alarms =
      new PriorityQueue<>(Comparator.comparingLong(Alarm::timePs).thenComparingLong(Alarm::order));
  private final LongRing reposts = new LongRing();
  private List<WatchedCounter> counters = List.of();
  private Consumer<Incoming> onMessage = message -> {};
  private @Nullable CqPoller poller;
  private long alarmsSet;
  private int polled;
  private int watched;
  private boolean running;

  Reactor(Host host, Duty duty, int number) {
    this.host = host;
    this.duty = duty;
    this.number = number;
  }

  /** Says, before the run, what takes the messages that this thread polls. */
  public void onMessage(Consumer<Incoming> action) {
    onMessage = action;
  }

  public long nowPs() {
    return host.scheduler().nowPs();
  }

  /** Runs the action at this time, or as soon after it as the thread is free. */
  public void at(long timePs, Runnable action) {
    alarms.add(new Alarm(timePs, alarmsSet++, action));
    wake();
  }

  /** Holds the thread for a time, after the jobs that it was given earlier. */
  public void compute(long durationPs, @Nullable Runnable onStarted, Runnable onEnded) {
    jobs.add(new Job(durationPs, onStarted, onEnded));
    wake();
  }

  @Override
  public Task.Next step(Cpu cpu) {
    running = true;
    lastTurnPs = nowPs();
    react(cpu);
    Task.Next next = work(cpu) ? Task.Next.AGAIN : poll(cpu);
    running = false;
    return next;
  }

  void start(@Nullable CqPoller ofCqs, long startPs) {
    poller = ofCqs;
    counters = watching.stream().map(end -> requireNonNull(end.counter)).toList();
    workers.add(new Worker(host.processor(), this, startPs));
  }

  void wake() {
    if (!running && !workers.isEmpty()) {
      workers.get(0).wake();
    }
  }

  void deliver(Incoming message) {
    received++;
    onMessage.accept(message);
  }

  /** Posts a receive again, after this delay. */
  void release(long receiveId, long delayPs) {
    if (delayPs == 0) {
      reposts.add(receiveId);
    } else {
      at(nowPs() + delayPs, () -> reposts.add(receiveId));
    }
  }

  private void react(Cpu cpu) {
    while (!afterTurn.isEmpty()) {
      afterTurn.remove().run();
    }
    for (int i = 0; i < polled; i++) {
      WorkCompletion completion = requireNonNull(poller).batch[i];
      int index = WrIds.index(completion.wrId);
      if (WrIds.isReceive(completion.wrId)) {
        pools.get(index).complete(completion);
      } else {
        ends.get(index).complete(completion);
      }
    }
    polled = 0;
    while (watched < counters.size()) {
      cpu.watch(counters.get(watched++).address());
    }
    for (int i = 0; i < counters.size(); i++) {
      counters.get(i).read();
    }
    while (!alarms.isEmpty() && alarms.element().timePs <= nowPs()) {
      alarms.remove().action.run();
    }
  }

  private boolean work(Cpu cpu) {
    if (!postable.isEmpty()) {
      postable.remove().postList(cpu);
    } else if (!reposts.isEmpty()) {
      long receiveId = reposts.removeFirst();
      pools.get(WrIds.index(receiveId)).post(WrIds.number(receiveId));
    } else if (!jobs.isEmpty()) {
      Job job = jobs.remove();
      if (job.onStarted != null) {
        job.onStarted.run();
      }
      cpu.spend(job.durationPs);
      afterTurn.add(job.onEnded);
    } else {
      return false;
    }
    return true;
  }

  private Task.Next poll(Cpu cpu) {
    int found = poller == null ? CqPoller.QUIET : poller.poll();
    if (found != CqPoller.QUIET) {
      polled = found;
      return Task.Next.AGAIN;
    }
    cpu.wakeAt(alarms.isEmpty() ? Time.NEVER : alarms.element().timePs);
    // No event tells of a write to memory, so a thread that watches a counter never sleeps.
    return poller == null || !counters.isEmpty() ? Task.Next.SPIN : poller.waiting();
  }
}
