package org.hcasim.lab.workload.verify;

import java.util.ArrayDeque;
import java.util.Iterator;
import org.hcasim.core.Timer;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.spec.message.Op;
import org.jspecify.annotations.Nullable;

/**
 * Checks the data that a flow's receiver gets, and that a reliable flow delivers once and in order,
 * and an unreliable one at most once and, unless it has many paths, in order.
 */
final class ReceiverCheck extends EndCheck {
  /** Beyond this many unreceived messages, one that is overtaken is taken for lost. */
  private static final int MOST_AWAITED = 1 << 16;

  /** The word that the flow's atomics count up. */
  final MemoryRegion counter;

  private final ArrayDeque<Sent> unreceived = new ArrayDeque<>();
  private final boolean mayBeOvertaken;
  private long nextMessage;

  ReceiverCheck(Checked checked, Context context) {
    super(checked, checked.flow().target().site().host(), context);
    this.mayBeOvertaken =
        !reliable
            && checked
                .cluster()
                .fabric()
                .paths()
                .areMany(
                    checked.flow().source().site().address(),
                    checked.flow().target().site().address());
    this.counter = MessageBuffers.allocate(context, 1, Op.ATOMIC_BYTES).region();
  }

  @Override
  public void received(WorkCompletion completion, PostedReceives receives, long timePs) {
    int grhBytes = checked.plan().grhBytes();
    long address = receives.address(WrIds.number(completion.wrId)) + grhBytes;
    long bytes = completion.byteCount - grhBytes;
    for (Iterator<Sent> due = unreceived.iterator(); due.hasNext(); ) {
      Sent sent = due.next();
      boolean matches = matches(sent, completion, address, bytes);
      if (matches || !mayBeOvertaken || unreceived.size() > MOST_AWAITED) {
        due.remove();
      }
      if (matches) {
        if (sent.op() != Op.WRITE_IMM || !reliable) {
          count(sent.op() == Op.WRITE_IMM ? 0 : bytes);
        }
        return;
      }
      if (reliable) {
        fail(sent.number(), timePs, "was due at the receiver, which got something else");
        return;
      }
    }
    fail(
        nextMessage,
        timePs,
        "was not sent yet, but the receiver got one more: a repeat, or bad data");
  }

  /** From the sender: a read, or a message that takes a receive, is on its way. */
  void announce(Sent sent) {
    nextMessage = sent.number() + 1;
    if (sent.op() == Op.READ) {
      fill(Part.REQUEST, sent.number(), sent.remoteAddress(), sent.bytes());
    } else {
      unreceived.add(sent);
    }
  }

  /**
   * From the sender: it polled this write's completion at {@code polledPs}. An ACK says that the
   * data has left the responder's adapter, and it may still be crossing that bus. The next message
   * to the same address has further to go, so it cannot land first.
   */
  void expectWritten(Sent sent, long polledPs) {
    if (holds(sent, sent.remoteAddress())) {
      count(sent.bytes());
      return;
    }
    long crossingPs =
        checked.flow().target().site().adapter().routes().writeCrossingPs(sent.remoteAddress());
    long landedPs = Math.max(polledPs + crossingPs, host.scheduler().nowPs());
    Runnable later =
        () -> compare(Part.REQUEST, sent.number(), sent.remoteAddress(), sent.bytes(), landedPs);
    new Timer(host.scheduler(), later).startAt(landedPs);
  }

  @Nullable Sent firstUnreceived() {
    return unreceived.peek();
  }

  private boolean matches(Sent sent, WorkCompletion completion, long address, long bytes) {
    if (bytes != sent.bytes()) {
      return false;
    }
    return completion.opcode == CompletionOpcode.RECV_RDMA_WITH_IMM
        ? sent.op() == Op.WRITE_IMM && completion.immediate == (int) sent.number()
        : sent.op() != Op.WRITE_IMM && holds(sent, address);
  }
}
