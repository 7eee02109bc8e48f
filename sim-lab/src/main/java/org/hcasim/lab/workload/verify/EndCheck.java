package org.hcasim.lab.workload.verify;

import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Memory;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.endpoint.WrIds;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.message.Op;

/** Fills and checks the payloads that one end of a flow holds in its own host's memory. */
abstract class EndCheck implements FlowCheck {
  /** What both ends know of a flow. Its number makes its payloads differ from other flows'. */
  record Checked(Plan plan, Cluster cluster, Meter meter, FlowMeter flow, int number) {}

  /** A message as its sender posted it. */
  record Sent(long number, Op op, long bytes, long localAddress, long remoteAddress) {}

  final Checked checked;
  final Host host;
  final Memory memory;
  final boolean reliable;

  long checkedMessages;
  long checkedBytes;

  private final Payloads payloads;

  EndCheck(Checked checked, Host host, Context context) {
    this.checked = checked;
    this.host = host;
    this.memory = context.memory();
    this.reliable = checked.plan.spec().qp().type().isReliable();
    this.payloads = host.scheduler().perPartition(Payloads.class, Payloads::new);
  }

  @Override
  public final void fill(Part part, long message, long address, long bytes) {
    payloads.fill(memory, address, bytes, seed(part, message));
  }

  @Override
  public final void expect(
      Part part, long message, MessageBuffers buffers, long bytes, long timePs) {
    compare(part, message, buffers.pick(message, bytes), bytes, timePs);
  }

  final void compare(Part part, long message, long address, long bytes, long timePs) {
    long offset = payloads.mismatch(memory, address, bytes, seed(part, message));
    if (offset >= 0) {
      fail(message, timePs, "has a wrong byte at offset " + offset + " of its " + Names.of(part));
    }
    count(bytes);
  }

  /** Whether the message's whole payload is at this address. */
  final boolean holds(Sent sent, long address) {
    return payloads.mismatch(memory, address, sent.bytes, seed(Part.REQUEST, sent.number)) < 0;
  }

  final void count(long bytes) {
    checkedMessages++;
    checkedBytes += bytes;
  }

  final void fail(long message, long timePs, String fault) {
    String where = ": message " + message + " on " + checked.flow.name();
    checked.meter.fail(timePs, "verify_data at " + Format.time(timePs) + where + " " + fault + ".");
  }

  @SuppressWarnings("EnumOrdinal")
  private long seed(Part part, long message) {
    return WrIds.ofSend(checked.number, message) << 2 | part.ordinal();
  }
}
