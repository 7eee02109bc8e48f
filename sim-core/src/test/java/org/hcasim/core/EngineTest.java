package org.hcasim.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hcasim.core.Engine.Threads;
import org.junit.jupiter.api.Test;

class EngineTest {
  private static final long LOOKAHEAD_PS = 3000;
  private static final int NODES = 12;

  /**
   * Nodes that send events and signals to each other and run timers, at times that often tie. What
   * a node does next depends on the order of all that it has seen.
   */
  private static final class Network {
    final Engine engine;
    final List<Node> nodes = new ArrayList<>();
    final List<String> controls = new ArrayList<>();

    Network(long seed, int partitions, IntUnaryOperator partitionOfNode) {
      engine = new Engine(partitions, LOOKAHEAD_PS);
      for (int id = 0; id < NODES; id++) {
        nodes.add(new Node(id, engine.partition(partitionOfNode.applyAsInt(id)), seed + id));
      }
      nodes.forEach(node -> node.scheduler.schedule(unused -> node.see("start"), 0, 0));
      for (long timePs : List.of(4096L, 8000L, 1L << 24, Time.S)) {
        engine.at(timePs, () -> control("look"));
      }
    }

    void control(String name) {
      controls.add(name + engine.nowPs() + nodes.stream().map(node -> node.seen.size()).toList());
      nodes.get(controls.size() % NODES).see("poked");
    }

    List<Object> history() {
      return List.of(engine.nowPs(), controls, nodes.stream().map(node -> node.seen).toList());
    }

    final class Node {
      final int id;
      final Scheduler scheduler;
      final Random random;
      final Timer timer;
      final List<String> seen = new ArrayList<>();

      Node(int id, Scheduler scheduler, long seed) {
        this.id = id;
        this.scheduler = scheduler;
        this.random = new Random(seed);
        this.timer = new Timer(scheduler, () -> see("timer"));
      }

      void see(String what) {
        seen.add(what + " at " + scheduler.nowPs());
        if (seen.size() == 40) {
          engine.afterLookahead(scheduler.nowPs(), id, () -> control("node " + id));
        }
        for (int i = 0; i < 2 && seen.size() < 120; i++) {
          act(nodes.get(random.nextInt(NODES)), "from " + id + "/" + seen.size());
        }
      }

      void act(Node peer, String text) {
        long timePs =
            scheduler.nowPs() + 1000L * random.nextInt(random.nextInt(30) == 0 ? 50_000 : 4);
        switch (random.nextInt(6)) {
          case 0 -> scheduler.schedule(unused -> see(text), 0, timePs);
          case 1 -> timer.startAt(timePs);
          case 2 -> timer.stop();
          case 3 ->
              scheduler.signal(
                  peer.scheduler.index(),
                  (atPs, value) ->
                      peer.scheduler.schedule(
                          sent -> peer.see(text + sent), value, atPs, NODES + id),
                  timePs + LOOKAHEAD_PS,
                  seen.size());
          default ->
              scheduler.send(
                  peer.scheduler.index(), event(() -> peer.see(text)), timePs + LOOKAHEAD_PS, id);
        }
      }
    }
  }

  private static Event event(Runnable action) {
    return new Event() {
      @Override
      protected void fire() {
        action.run();
      }
    };
  }

  @Property(tries = 12, seed = "1")
  void everyNodeSeesTheSameHoweverTheRunIsDivided(@ForAll long seed) {
    Network whole = new Network(seed, 1, node -> 0);
    whole.engine.run();

    Random random = new Random(seed);
    for (int threads : List.of(1, 2, 3, 7)) {
      int partitions = threads + 1 + random.nextInt(5);
      Network divided = new Network(seed, partitions, node -> random.nextInt(partitions));
      for (long untilPs = 1; divided.engine.hasWork(); untilPs += 1 + random.nextLong(untilPs)) {
        divided.engine.runUntil(untilPs, Threads.exactly(threads));
      }
      assertThat(divided.history()).isEqualTo(whole.history());
    }
  }

  @Test
  void atEqualTimesControlComesFirstThenOtherNodesByRankThenTheNodeItself() {
    Engine engine = new Engine(2, LOOKAHEAD_PS);
    List<String> order = new ArrayList<>();
    engine.partition(1).schedule(event(() -> order.add("own")), 5000);
    engine.partition(0).send(1, event(() -> order.add("rank 7")), 5000, 7);
    engine.partition(1).send(1, event(() -> order.add("rank 2")), 5000, 2);
    engine.at(5000, () -> order.add("control"));
    engine.at(5001, () -> order.add("control after the last event"));

    engine.run();

    assertThat(order).containsExactly("control", "rank 2", "rank 7", "own");
    assertThat(engine.nowPs()).isEqualTo(5000);
  }

  @Test
  void idleTimeCostsFewWindows() {
    Engine engine = new Engine(2, LOOKAHEAD_PS);
    engine.partition(1).schedule(event(() -> {}), 60 * Time.S + 1234567);

    engine.run();

    assertThat(engine.firedEvents()).isEqualTo(1);
    assertThat(engine.windows()).isLessThanOrEqualTo(6);
  }

  @Test
  void aControlActionStopsTheRunWithEveryClockAtItsTime() {
    Engine engine = busy(3);
    engine.at(10_500, engine::stop);

    engine.runUntil(Time.S, Threads.exactly(3));

    assertThat(IntStream.range(0, 3).mapToLong(i -> engine.partition(i).nowPs()))
        .containsOnly(10_500L);
    assertThat(engine.firedEvents()).isEqualTo(3 * 11);
  }

  @Test
  void threadsAreAddedOnlyWhereAWindowHasEnoughWork() {
    Engine quiet = busy(4);
    quiet.runUntil(5 * Time.US, Threads.upTo(4));
    Engine crowded = busy(600);
    crowded.runUntil(2 * Time.US, Threads.upTo(2));

    assertThat(quiet.mostThreads()).isEqualTo(1);
    assertThat(quiet.firedEvents()).isEqualTo(4 * 5001);
    assertThat(crowded.mostThreads()).isEqualTo(2);
    assertThat(crowded.firedEvents()).isEqualTo(600 * 2001);
  }

  @Test
  void reachingAnotherPartitionTooSoonIsABug() {
    Engine engine = new Engine(2, LOOKAHEAD_PS);

    assertThatThrownBy(() -> engine.partition(0).send(1, event(() -> {}), LOOKAHEAD_PS - 1, 0))
        .hasMessageContaining("within the lookahead");
  }

  @Test
  void aFailureOnAnyThreadIsThrownAndLeavesNoThread() {
    for (int failing = 0; failing < 3; failing++) {
      Engine engine = busy(3);
      engine
          .partition(failing)
          .schedule(
              event(
                  () -> {
                    throw new OutOfMemoryError("planted");
                  }),
              50_000);

      assertThatThrownBy(() -> engine.runUntil(Time.NEVER - 1, Threads.exactly(3)))
          .hasMessage("planted");
      assertNoThreadIsLeft();
    }
  }

  @Test
  void anInterruptEndsTheRunAndLeavesNoThread() {
    Engine engine = busy(3);
    engine.partition(2).schedule(event(Thread.currentThread()::interrupt), 50_000);

    assertThatThrownBy(() -> engine.runUntil(Time.NEVER - 1, Threads.exactly(3)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertNoThreadIsLeft();
  }

  /** Each partition has an event every nanosecond, for ever. */
  private static Engine busy(int partitions) {
    Engine engine = new Engine(partitions, LOOKAHEAD_PS);
    for (int i = 0; i < partitions; i++) {
      Scheduler scheduler = engine.partition(i);
      scheduler.schedule(
          new Event() {
            @Override
            protected void fire() {
              scheduler.schedule(this, scheduler.nowPs() + Time.NS);
            }
          },
          0);
    }
    return engine;
  }

  private static void assertNoThreadIsLeft() {
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("partitions-"));
  }
}
