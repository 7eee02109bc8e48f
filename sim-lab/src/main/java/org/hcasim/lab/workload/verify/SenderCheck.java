package org.hcasim.lab.workload.verify;

import java.util.ArrayDeque;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.spec.message.Op;

/**
 * Fills each payload that a flow sends, and checks what comes back: the data of reads and
 * responses, and that atomics count a word up without a repeat or a gap. It reaches the {@link
 * ReceiverCheck} only through {@link #tellReceiver} and after the run.
 */
final class SenderCheck extends EndCheck {
  private final ReceiverCheck receiver;
  private final boolean inOneGroup;
  private final MemoryRegion counter;
  private final long readOffsetBytes;
  private final ArrayDeque<Sent> unretired = new ArrayDeque<>();

  private long retired;
  private long atomicsPosted;
  private long atomicsRetired;

  SenderCheck(Checked checked, Context context, ReceiverCheck receiver) {
    super(checked, checked.flow().source().site().host(), context);
    this.receiver = receiver;
    this.inOneGroup =
        checked
            .cluster()
            .fabric()
            .areInOneGroup(
                checked.flow().source().site().address(), checked.flow().target().site().address());
    this.counter = receiver.counter;
    this.readOffsetBytes = DataVerification.readOffsetBytes(checked.plan());
  }

  /** Puts a message's data where it starts, and points an atomic at the flow's counter. */
  @Override
  public void prepare(long number, Op op, long bytes, long localAddress, SendRequest request) {
    if (op.isAtomic()) {
      request.remoteAddress = counter.address();
      request.rkey = counter.rkey();
      request.compareAdd = op == Op.FETCH_ADD ? 1 : atomicsPosted;
      request.swap = ++atomicsPosted;
      memory.writeLongLe(localAddress, -1);
    } else if (op == Op.READ) {
      request.remoteAddress += readOffsetBytes;
    } else {
      fill(Part.REQUEST, number, localAddress, bytes);
    }
    Sent sent = new Sent(number, op, bytes, localAddress, request.remoteAddress);
    unretired.add(sent);
    if (op == Op.READ || op.consumesReceive()) {
      // The clocks of threads that share a QP are not in the order of their posts.
      tellReceiver(host.scheduler().nowPs(), () -> receiver.announce(sent));
    }
  }

  @Override
  public void succeeded(long first, long end, long timePs) {
    if (first != retired) {
      return; // An earlier message has failed.
    }
    for (; retired < end; retired++) {
      Sent sent = unretired.remove();
      if (sent.op().isAtomic()) {
        long value = memory.readLongLe(sent.localAddress());
        if (value != atomicsRetired) {
          fail(sent.number(), timePs, "returned " + value + " for " + atomicsRetired);
        }
        atomicsRetired++;
        count(Op.ATOMIC_BYTES);
      } else if (sent.op() == Op.READ) {
        compare(Part.REQUEST, sent.number(), sent.localAddress(), sent.bytes(), timePs);
      } else if (reliable && sent.op().opcode().isWrite()) {
        tellReceiver(timePs, () -> receiver.expectWritten(sent, timePs));
      }
    }
  }

  /** Responses on UC and UD are not checked. */
  @Override
  public void responded(
      long message, WorkCompletion completion, PostedReceives receives, long bytes, long timePs) {
    if (reliable) {
      long address = receives.address(WrIds.number(completion.wrId));
      compare(Part.RESPONSE, message, address, bytes, timePs);
    }
  }

  @Override
  public void conclude(long timePs) {
    Sent missing = receiver.firstUnreceived();
    if (reliable && missing != null && missing.number() < retired) {
      fail(missing.number(), timePs, "succeeded, but never reached the receiver");
    }
    long value = receiver.memory.readLongLe(counter.address());
    if (value < atomicsRetired || value > atomicsPosted) {
      fail(
          retired + unretired.size(),
          timePs,
          "would find the counter at " + value + " after " + atomicsRetired + " atomics");
    }
  }

  /**
   * Acts at the receiver before any packet that is sent after {@code timePs} can arrive there. A
   * control action is that early, except between hosts of one group. Those always run on one thread
   * and in one order, so they need none.
   */
  private void tellReceiver(long timePs, Runnable action) {
    if (inOneGroup) {
      action.run();
    } else {
      checked.cluster().control(host, timePs, action);
    }
  }
}
