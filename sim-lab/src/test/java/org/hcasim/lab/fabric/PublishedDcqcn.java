package org.hcasim.lab.fabric;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * An incast under the equations, state machines and settings of the DCQCN paper, stepped one packet
 * time at a time. It has no adapter and no PFC, and shares no code with the simulator, so it tells
 * what the algorithm does from what the simulator adds.
 */
final class PublishedDcqcn {
  enum Marking {
    /** At random, by the queue that a packet leaves behind, as in the simulator. */
    ON_DEPARTURE,
    /** At random, by the queue that a packet finds, as the paper's text has it. */
    ON_ARRIVAL,
    /** The same share of each flow's packets, evenly spaced, so that chance plays no part. */
    EVENLY
  }

  /** Of the second half of 150 ms. */
  record Outcome(double gbps, long p50Bytes, long p95Bytes, long peakBytes, double markedShare) {}

  private static final double LINE_RATE = 40e9;
  private static final int FRAME_BYTES = 1086;
  private static final int WIRE_BYTES = 1106;
  private static final double STEP_S = WIRE_BYTES * 8 / LINE_RATE;
  private static final int STEPS = steps(150e-3);
  private static final int TIMER = steps(55e-6);
  private static final int CNP_INTERVAL = steps(50e-6);
  private static final int FEEDBACK_DELAY = steps(2e-6);
  private static final int FAST_RECOVERIES = 5;
  private static final int BYTE_COUNTER = 10_000_000;
  private static final double GAIN = 1.0 / 256;
  private static final double INCREASE = 40e6;

  /** Stands in for PFC in the first burst. */
  private static final int MOST_QUEUED_PACKETS = 2000;

  private static final class Flow {
    double rate = LINE_RATE;
    double target = LINE_RATE;
    double alpha = 1;
    double packetsDue;
    double marksDue;
    int timerEnd = -1;
    int timerCount;
    int bytes;
    int byteCount;
    boolean marked;
    int nextCnp;
    int cnpArrival = -1;

    /** Figures 6 and 7 of the paper. Its two timers are equally long, and start together. */
    void step(int now) {
      if (marked && now >= nextCnp) {
        marked = false;
        nextCnp = now + CNP_INTERVAL;
        cnpArrival = now + FEEDBACK_DELAY;
      }
      if (now == cnpArrival) {
        target = rate;
        rate *= 1 - alpha / 2;
        alpha = (1 - GAIN) * alpha + GAIN;
        timerEnd = now + TIMER;
        timerCount = 0;
        byteCount = 0;
        bytes = 0;
      } else if (now == timerEnd) {
        alpha *= 1 - GAIN;
        timerEnd += TIMER;
        increase();
        timerCount++;
      } else if (bytes >= BYTE_COUNTER) {
        bytes = 0;
        increase();
        byteCount++;
      }
      packetsDue += rate / LINE_RATE;
    }

    private void increase() {
      if (Math.max(timerCount, byteCount) >= FAST_RECOVERIES) {
        target = Math.min(LINE_RATE, target + INCREASE);
      }
      rate = (rate + target) / 2;
    }
  }

  private record Queued(Flow flow, boolean marked) {}

  private final ArrayDeque<Queued> queue = new ArrayDeque<>();
  private final SplittableRandom random;
  private final Marking marking;

  private PublishedDcqcn(Marking marking, long seed) {
    this.marking = marking;
    random = new SplittableRandom(seed);
  }

  static Outcome incast(int senders, Marking marking, long seed) {
    return new PublishedDcqcn(marking, seed).run(senders);
  }

  private Outcome run(int senders) {
    List<Flow> flows = IntStream.range(0, senders).mapToObj(unused -> new Flow()).toList();
    flows.forEach(flow -> flow.marksDue = random.nextDouble());
    int[] depths = new int[STEPS / 2];
    int sent = 0;
    int marks = 0;
    for (int now = 0; now < STEPS; now++) {
      for (Flow flow : flows) {
        flow.step(now);
        if (flow.packetsDue >= 1) {
          flow.packetsDue--;
          send(flow);
        }
      }
      Queued packet = queue.poll();
      boolean marked =
          packet != null && (marking == Marking.ON_ARRIVAL ? packet.marked : marks(packet.flow));
      if (marked) {
        packet.flow.marked = true;
      }
      if (now >= STEPS - depths.length) {
        depths[STEPS - 1 - now] = queue.size() * FRAME_BYTES;
        sent += packet == null ? 0 : 1;
        marks += marked ? 1 : 0;
      }
    }
    Arrays.sort(depths);
    return new Outcome(
        LINE_RATE / 1e9 * sent / depths.length,
        depths[depths.length / 2],
        depths[(int) (0.95 * depths.length)],
        depths[depths.length - 1],
        (double) marks / sent);
  }

  private void send(Flow flow) {
    if (queue.size() < MOST_QUEUED_PACKETS) {
      flow.bytes += WIRE_BYTES;
      queue.add(new Queued(flow, marking == Marking.ON_ARRIVAL && marks(flow)));
    }
  }

  /** Equation 5 of the paper. */
  private boolean marks(Flow flow) {
    int bytes = queue.size() * FRAME_BYTES;
    double chance = bytes > 200_000 ? 1 : 0.01 * Math.max(0, bytes - 5_000) / 195_000;
    if (marking != Marking.EVENLY) {
      return random.nextDouble() < chance;
    }
    flow.marksDue += chance;
    boolean due = flow.marksDue >= 1;
    flow.marksDue -= due ? 1 : 0;
    return due;
  }

  private static int steps(double seconds) {
    return (int) Math.round(seconds / STEP_S);
  }
}
