package org.hcasim.lab.workload.verify;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.verbs.Context;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.FlowPlacement;
import org.hcasim.lab.workload.plan.Plan;

/** Gives each message in flight a buffer of its own, and each end of a flow a check. */
public final class DataVerification implements Verification {
  /** The most payload that one workload may hold in simulated memory. */
  static final long MAX_BYTES = 4L << 30;

  private final Plan plan;
  private final Meter meter;
  private final Cluster cluster;
  private final List<EndCheck> ends = new ArrayList<>();
  private int flows;

  public DataVerification(Plan plan, Meter meter, Cluster cluster) {
    this.cluster = cluster;
    this.plan = plan;
    this.meter = meter;
  }

  @Override
  public boolean usesCommonBuffers() {
    return false;
  }

  @Override
  public void checkSize(List<FlowPlacement> placements) {
    int receives = plan.traffic().consumesReceives() ? plan.spec().receiver().depth() : 0;
    double perMessage = plan.traffic().mixesReadsAndWrites() ? 3 : 2;
    double buffers =
        placements.stream()
            .mapToDouble(flow -> perMessage * flow.window() + Math.min(receives, flow.messages()))
            .sum();
    BadKeyException.check(
        buffers * plan.largestTransferBytes() <= MAX_BYTES,
        "size",
        "verify_data holds every payload in flight, and at this size that is past its limit of 4GiB; lower size, depth, qps or receiver.depth");
  }

  @Override
  public MessageBuffers buffers(Context context, MessageBuffers common, int slots) {
    long slotBytes = readOffsetBytes(plan) + plan.largestTransferBytes() + plan.grhBytes();
    return common.allocateBeside(context, slots, slotBytes);
  }

  /**
   * Where a read's data lies in its slot at the receiver. It is put there when the read is posted,
   * and the write that last used the slot may not have landed by then. So the two are kept apart.
   */
  static long readOffsetBytes(Plan plan) {
    return plan.traffic().mixesReadsAndWrites()
        ? MessageBuffers.wholeLines(plan.largestTransferBytes())
        : 0;
  }

  @Override
  public Checks newChecks(FlowMeter flow, Context source, Context target) {
    EndCheck.Checked checked = new EndCheck.Checked(plan, cluster, meter, flow, flows++);
    ReceiverCheck receiver = new ReceiverCheck(checked, target);
    SenderCheck sender = new SenderCheck(checked, source, receiver);
    ends.add(sender);
    ends.add(receiver);
    return new Checks(sender, receiver);
  }

  @Override
  public WorkloadExtras.Verified result() {
    return new WorkloadExtras.Verified(
        ends.stream().mapToLong(end -> end.checkedMessages).sum(),
        ends.stream().mapToLong(end -> end.checkedBytes).sum());
  }
}
