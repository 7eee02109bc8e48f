package org.hcasim.hca.node;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.host.cpu.Waiters;
import org.hcasim.hca.verbs.AsyncEvent;
import org.jspecify.annotations.Nullable;

/** One process's asynchronous events, until it takes them. */
final class AsyncEvents implements Consumer<AsyncEvent> {
  private final Processor cpu;
  private final ArrayDeque<AsyncEvent> untaken = new ArrayDeque<>(0);
  private final Waiters listeners = new Waiters();
  private @Nullable Consumer<AsyncEvent> diversion;

  AsyncEvents(Processor cpu) {
    this.cpu = cpu;
  }

  @Override
  public void accept(AsyncEvent event) {
    if (diversion != null) {
      diversion.accept(event);
      return;
    }
    untaken.add(event);
    listeners.interruptAll();
  }

  @Nullable AsyncEvent take() {
    listeners.add(cpu.running());
    return untaken.poll();
  }

  void divertTo(Consumer<AsyncEvent> listener) {
    diversion = listener;
  }
}
