package org.hcasim.hca.node;

import java.util.ArrayDeque;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.host.cpu.Waiters;
import org.hcasim.hca.verbs.CompletionChannel;
import org.hcasim.hca.verbs.CompletionQueue;
import org.jspecify.annotations.Nullable;

/** The events of several CQs, until a thread takes them. */
final class OpenChannel implements CompletionChannel {
  private final Processor cpu;
  private final ArrayDeque<CompletionQueue> untaken = new ArrayDeque<>();
  private final Waiters sleepers = new Waiters();

  OpenChannel(Processor cpu) {
    this.cpu = cpu;
  }

  @Override
  public void add(CompletionQueue cq) {
    cq.onEvent(
        () -> {
          untaken.add(cq);
          sleepers.interruptAll();
        });
  }

  @Override
  public @Nullable CompletionQueue takeEvent() {
    sleepers.add(cpu.running());
    CompletionQueue cq = untaken.poll();
    // A CQ that has been destroyed has no event to give.
    while (cq != null && !cq.takeEvent()) {
      cq = untaken.poll();
    }
    return cq;
  }
}
