package org.hcasim.lab.workload.send;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.lab.workload.endpoint.PostedReceives;
import org.hcasim.lab.workload.endpoint.SendList;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** The part of a workload that sends from one host. Only that host's threads use it. */
public final class SendingHost {
  public final Host host;
  final WorkloadSpec spec;
  public final Meter meter;

  /** For the receives of responses. */
  public final ReceiveRequest[] receiveList = PostedReceives.newList(1);

  final int listLength;
  final long inlineUpToBytes;
  final Runnable onFlowFinished;

  // The steps of a host's threads never overlap, so they share these two.
  final Message message = new Message();
  final SendList list = new SendList();

  final List<Flow> flows = new ArrayList<>();

  public SendingHost(Host host, Plan plan, Meter meter, Runnable onFlowFinished) {
    this.host = host;
    this.spec = plan.spec();
    this.meter = meter;
    this.listLength = Math.min(spec.postList(), spec.depth());
    this.inlineUpToBytes = plan.inlineUpToBytes();
    this.onFlowFinished = onFlowFinished;
  }

  /** The flow with this {@link Flow#index}. */
  public Flow flow(int index) {
    return flows.get(index);
  }
}
