package org.hcasim.lab.workload.operations;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Reactor;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.stream.Arrivals;
import org.jspecify.annotations.Nullable;

/** Begins the operations of one thread, on whichever of its connections has room in its window. */
final class Caller {
  /** One connection to a callee. */
  private static final class Window {
    final int channel;
    final Player player;
    final long total;
    long begun;
    int inFlight;
    boolean listed;

    Window(int channel, Player player, long total) {
      this.channel = channel;
      this.player = player;
      this.total = total;
    }
  }

  final Reactor thread;

  private final Mesh mesh;
  private final int depth;
  private final int threadDepth;
  private final long deadlinePs;
  private final OperationMix mix;
  private final @Nullable UniformRandomProvider order;
  private final List<Window> windows = new ArrayList<>();

  /** The windows that have room, as a ring. */
  private Window[] ready = {};

  private int head;
  private int readyCount;
  private @Nullable Arrivals arrivals;
  private int inFlight;
  private int exhausted;
  private boolean hasAlarm;
  private boolean stopped;

  /** {@code order} is null to take the connections in turn. */
  Caller(Mesh mesh, Reactor thread, OperationMix mix, @Nullable UniformRandomProvider order) {
    WorkloadSpec spec = mesh.spec;
    this.mesh = mesh;
    this.thread = thread;
    this.mix = mix;
    this.order = order;
    this.depth = spec.depth();
    this.threadDepth = requireNonNullElse(spec.threadDepth(), Integer.MAX_VALUE);
    this.deadlinePs = mesh.plan.deadlinePs();
  }

  /** Adds a connection, on which it is to begin {@code total} operations. */
  void add(int channel, Player player, long total) {
    Window window = new Window(channel, player, total);
    windows.add(window);
    player.onRetired =
        () -> {
          window.inFlight--;
          inFlight--;
          offer(window);
          beginDue();
        };
  }

  int connections() {
    return windows.size();
  }

  /** {@code openLoop} is null for a closed loop. */
  void start(@Nullable Arrivals openLoop) {
    arrivals = openLoop;
    ready = new Window[windows.size()];
    windows.forEach(this::offer);
    mesh.end.expect(1);
    thread.at(mesh.spec.startPs(), this::beginDue);
  }

  private void beginDue() {
    while (!stopped) {
      long duePs = arrivals == null ? thread.nowPs() : arrivals.duePs();
      if (duePs >= deadlinePs || exhausted == windows.size()) {
        stopped = true;
        mesh.end.finishOne(thread.nowPs());
      } else if (readyCount == 0 || inFlight >= threadDepth) {
        return;
      } else if (duePs > thread.nowPs()) {
        wakeAt(duePs);
        return;
      } else {
        begin(takeReady(), duePs);
      }
    }
  }

  private void wakeAt(long duePs) {
    if (!hasAlarm) {
      hasAlarm = true;
      thread.at(
          duePs,
          () -> {
            hasAlarm = false;
            beginDue();
          });
    }
  }

  private void begin(Window window, long duePs) {
    if (arrivals != null) {
      arrivals.advance();
    }
    inFlight++;
    window.inFlight++;
    window.player.begin(mix.draw(window.channel, window.begun++), duePs);
    exhausted += window.begun == window.total ? 1 : 0;
    offer(window);
  }

  private void offer(Window window) {
    if (!window.listed && window.inFlight < depth && window.begun < window.total) {
      window.listed = true;
      ready[(head + readyCount++) % ready.length] = window;
    }
  }

  private Window takeReady() {
    int at = order == null ? head : (head + order.nextInt(readyCount)) % ready.length;
    Window window = ready[at];
    ready[at] = ready[head];
    head = (head + 1) % ready.length;
    readyCount--;
    window.listed = false;
    return window;
  }
}
