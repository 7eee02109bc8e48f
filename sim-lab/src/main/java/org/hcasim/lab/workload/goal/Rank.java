package org.hcasim.lab.workload.goal;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hcasim.core.Time;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.result.workload.Stage;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Incoming;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Outgoing;
import org.hcasim.lab.workload.exchange.Reactor;
import org.hcasim.lab.workload.goal.file.RankSchedule;
import org.hcasim.lab.workload.goal.file.RankSchedule.Verb;
import org.hcasim.lab.workload.meter.OperationMeter;
import org.hcasim.lab.workload.spec.message.Op;
import org.jspecify.annotations.Nullable;

/**
 * Runs one rank's operations, each on the thread of its {@code cpu}, as soon as those that it
 * requires have ended.
 *
 * <p>An eager message is one send, and its operation ends when that is posted. A rendezvous begins
 * with an empty send. Once a receive has matched it, the receiver reads the data and answers with
 * another empty send, which ends the sender's operation.
 */
final class Rank {
  /** The header of a send: operation {@code op} of the rank {@code source}. */
  private record Offer(int source, int op, int tag, long bytes, boolean eager) {}

  /** The header that tells a sender that its operation's data has been read. */
  private record Fin(int op) {}

  /** {@code via} is null for a message of the rank to itself. */
  private record Pending(Offer offer, @Nullable Incoming via) {}

  final RankSchedule schedule;
  final int number;

  private final Mesh mesh;
  private final Host host;
  private final OperationMeter.Recorder recorder;
  private final Map<Integer, Reactor> threads = new HashMap<>(2);
  private final TagMatcher<Pending> matcher;

  /** For each operation, how many starts and ends it still waits for. */
  private final int[] waitsFor;

  /** Operations that wait for no other, and have not ended. */
  private final BitSet open = new BitSet();

  /** The connection of each send to another rank. */
  private IntFunction<Duplex> connections =
      op -> {
        throw new IllegalStateException("not started");
      };

  private int unfinished;
  private long finishPs = Time.NEVER;

  Rank(Mesh mesh, Host host, int number, RankSchedule schedule) {
    this.mesh = mesh;
    this.host = host;
    this.number = number;
    this.schedule = schedule;
    this.recorder = mesh.meter.operations().recorder(host);
    this.waitsFor = schedule.dependencyCounts();
    this.unfinished = schedule.size();
    this.matcher =
        new TagMatcher<>(
            IntStream.range(0, schedule.size())
                .filter(op -> schedule.verb(op) == Verb.RECV)
                .anyMatch(
                    op ->
                        schedule.peer(op) == RankSchedule.ANY
                            || schedule.tag(op) == RankSchedule.ANY));
    IntStream.range(0, schedule.size()).map(schedule::cpu).distinct().forEach(this::thread);
  }

  /** Every thread is made before the run. */
  Reactor thread(int cpu) {
    return threads.computeIfAbsent(
        cpu,
        same -> {
          Reactor thread = mesh.newThread(host, Reactor.Duty.PEER);
          thread.onMessage(this::receive);
          return thread;
        });
  }

  void start(IntFunction<Duplex> ofSends) {
    connections = ofSends;
    mesh.end.expect(1);
    thread(schedule.size() == 0 ? 0 : schedule.cpu(0))
        .at(
            mesh.spec.startPs(),
            () -> {
              for (int op = 0; op < waitsFor.length; op++) {
                if (waitsFor[op] == 0) {
                  release(op);
                }
              }
              finishIfDone();
            });
  }

  int unfinished() {
    return unfinished;
  }

  /** {@link Time#NEVER} until it has ended. */
  long finishPs() {
    return finishPs;
  }

  /** The operations that wait for nothing of this rank, and have not ended. */
  IntStream open() {
    return open.stream();
  }

  /**
   * The sends that have reached this rank, and that no receive has taken: their rank and number.
   */
  Stream<int[]> unreceived() {
    return matcher.unexpected().map(each -> new int[] {each.offer.source, each.offer.op});
  }

  private void release(int op) {
    open.set(op);
    Reactor thread = thread(schedule.cpu(op));
    Runnable started = () -> schedule.forDependents(op, true, this::satisfy);
    switch (schedule.verb(op)) {
      case CALC -> thread.compute(schedule.amount(op), started, () -> end(op));
      case SEND -> thread.compute(0, started, () -> send(op));
      case RECV -> thread.compute(0, started, () -> postReceive(op));
    }
  }

  private void satisfy(int op) {
    if (--waitsFor[op] == 0) {
      release(op);
    }
  }

  private void end(int op) {
    open.clear(op);
    unfinished--;
    schedule.forDependents(op, false, this::satisfy);
    finishIfDone();
  }

  private void finishIfDone() {
    if (unfinished == 0) {
      finishPs = host.scheduler().nowPs();
      mesh.end.finishOne(finishPs);
    }
  }

  private void send(int op) {
    long bytes = schedule.amount(op);
    Offer offer =
        new Offer(number, op, schedule.tag(op), bytes, bytes <= mesh.spec.eagerLimitBytes());
    if (schedule.peer(op) == number) {
      arrive(new Pending(offer, null));
      if (offer.eager) {
        end(op);
      }
      return;
    }
    recorder.begin();
    Outgoing request = new Outgoing(Op.SEND, offer.eager ? bytes : 0).carrying(offer);
    connections.apply(op).post(offer.eager ? request.onPosted(() -> end(op)) : request);
  }

  private void postReceive(int op) {
    Pending message = matcher.post(op, schedule.peer(op), schedule.tag(op));
    if (message != null) {
      take(op, message);
    }
  }

  private void receive(Incoming message) {
    if (message.header() instanceof Fin fin) {
      end(fin.op);
      return;
    }
    Offer offer = (Offer) requireNonNull(message.header());
    if (offer.eager) {
      recorder.end(message.path(), offer.bytes);
    }
    arrive(new Pending(offer, message));
  }

  private void arrive(Pending message) {
    int op = matcher.arrive(message, message.offer.source, message.offer.tag);
    if (op >= 0) {
      take(op, message);
    }
  }

  private void take(int op, Pending message) {
    Offer offer = message.offer;
    Incoming via = message.via;
    if (offer.eager) {
      end(op);
    } else if (via == null) {
      end(offer.op);
      end(op);
    } else {
      via.end()
          .post(
              new Outgoing(Op.READ, offer.bytes)
                  .after(via.path().until(host.scheduler().nowPs(), Stage.RESPONDER))
                  .onCompleted(
                      path -> {
                        recorder.end(path, offer.bytes);
                        via.end()
                            .post(
                                new Outgoing(Op.SEND, 0)
                                    .carrying(new Fin(offer.op))
                                    .onPosted(() -> end(op)));
                      }));
    }
  }
}
