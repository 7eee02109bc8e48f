package org.hcasim.lab.workload.program;

import static org.hcasim.lab.verdict.wording.ProgramText.refusingInWords;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.DatDispatcher;
import org.hcasim.hca.verbs.DatReturn;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;

/** A CQ that passes each send completion that is polled to its {@link MeteredQp}. */
final class MeteredCq implements CompletionQueue {
  final CompletionQueue queue;

  private final Map<Integer, MeteredQp> senders = new HashMap<>();
  private final Set<Integer> receivingToo = new HashSet<>();

  MeteredCq(CompletionQueue queue) {
    this.queue = queue;
  }

  void add(MeteredQp qp, boolean receivesHere) {
    senders.put(qp.number(), qp);
    if (receivesHere) {
      receivingToo.add(qp.number());
    }
  }

  void remove(MeteredQp qp) {
    senders.remove(qp.number());
    receivingToo.remove(qp.number());
  }

  @Override
  public int poll(WorkCompletion[] completions, int max) {
    int found = queue.poll(completions, max);
    for (int i = 0; i < found; i++) {
      report(completions[i]);
    }
    return found;
  }

  private void report(WorkCompletion completion) {
    boolean received =
        completion.opcode == CompletionOpcode.RECV
            || completion.opcode == CompletionOpcode.RECV_RDMA_WITH_IMM;
    MeteredQp qp = senders.get(completion.qpn);
    if (qp != null && (completion.status != Status.SUCCESS || !received)) {
      qp.complete(completion, receivingToo.contains(completion.qpn));
    }
  }

  @Override
  public DatDispatcher dat() {
    DatDispatcher dispatcher = queue.dat();
    return new DatDispatcher() {
      @Override
      public int peek() {
        return dispatcher.peek();
      }

      @Override
      public DatReturn pollOne(WorkCompletion completion) {
        DatReturn result = dispatcher.pollOne(completion);
        if (result == DatReturn.SUCCESS) {
          report(completion);
        }
        return result;
      }

      @Override
      public void notifyAfter(int completions) {
        dispatcher.notifyAfter(completions);
      }
    };
  }

  @Override
  public int number() {
    return queue.number();
  }

  @Override
  public int grantedEntries() {
    return queue.grantedEntries();
  }

  @Override
  public long ringBytes() {
    return queue.ringBytes();
  }

  @Override
  public void arm(boolean solicitedOnly) {
    queue.arm(solicitedOnly);
  }

  @Override
  public boolean takeEvent() {
    return queue.takeEvent();
  }

  @Override
  public void moderate(int count, long periodPs) {
    queue.moderate(count, periodPs);
  }

  @Override
  public void onEvent(Runnable listener) {
    queue.onEvent(listener);
  }

  @Override
  public void resize(int entries) {
    refusingInWords(
        () -> {
          queue.resize(entries);
          return queue;
        });
  }

  @Override
  public void destroy() {
    queue.destroy();
  }
}
