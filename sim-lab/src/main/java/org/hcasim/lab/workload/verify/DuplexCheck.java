package org.hcasim.lab.workload.verify;

import static java.util.Objects.requireNonNull;

import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.spec.message.Op;
import org.jspecify.annotations.Nullable;

/**
 * Gives each request in flight a buffer of its own, with a payload that follows from its number.
 */
final class DuplexCheck implements ExchangeCheck {
  /** No request has this number. */
  private static final long READ_SEED = -2;

  private final Meter meter;
  private final FlowMeter flow;
  private final Context context;
  private final Payloads patterns;
  private final MessageBuffers buffers;

  /** What the peer reads. Nothing writes to it during the run. */
  private final MemoryRegion readable;

  private @Nullable MemoryRegion peerReadable;
  private long lastReceived = -1;
  private long payloads;
  private long bytes;

  DuplexCheck(Meter meter, FlowMeter flow, Context context, int slots, long mostBytes) {
    this.meter = meter;
    this.flow = flow;
    this.context = context;
    this.patterns = new Payloads();
    this.buffers = MessageBuffers.allocate(context, slots, mostBytes);
    this.readable = MessageBuffers.allocate(context, 1, mostBytes).region();
    patterns.fill(context.memory(), readable.address(), mostBytes, READ_SEED);
  }

  @Override
  public void readFrom(ExchangeCheck peer) {
    peerReadable = ((DuplexCheck) peer).readable;
  }

  @Override
  public MessageBuffers local(MessageBuffers common) {
    return buffers;
  }

  /** A read's buffer is filled too, so that what an earlier read left there cannot pass. */
  @Override
  public void prepare(long number, Op op, long length, SendRequest request) {
    if (op == Op.SEND || op == Op.READ) {
      patterns.fill(context.memory(), buffers.pick(number, length), length, number);
    }
    if (op == Op.READ) {
      request.remoteAddress = requireNonNull(peerReadable).address();
      request.rkey = peerReadable.rkey();
    }
  }

  @Override
  public void checkRead(long number, long length, long nowPs) {
    compare("read " + number + " of", buffers.pick(number, length), length, READ_SEED, nowPs);
  }

  @Override
  public void checkReceived(
      long number, WorkCompletion completion, PostedReceives receives, long nowPs) {
    boolean isSend = completion.opcode == CompletionOpcode.RECV;
    if (number <= lastReceived || (!isSend && completion.immediate != (int) number)) {
      fail("message " + number + " to " + flow.name() + " came twice or out of order", nowPs);
    }
    lastReceived = number;
    if (isSend) {
      long address = receives.address(WrIds.number(completion.wrId));
      compare("message " + number + " to", address, completion.byteCount, number, nowPs);
    }
  }

  @Override
  public long payloads() {
    return payloads;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  private void compare(String what, long address, long length, long seed, long nowPs) {
    payloads++;
    bytes += length;
    long offset = patterns.mismatch(context.memory(), address, length, seed);
    if (offset >= 0) {
      fail(what + " " + flow.name() + " has a wrong byte at offset " + offset, nowPs);
    }
  }

  private void fail(String text, long nowPs) {
    meter.fail(nowPs, "verify_data: " + text + ".");
  }
}
