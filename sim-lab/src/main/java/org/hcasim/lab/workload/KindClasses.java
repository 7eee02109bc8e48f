package org.hcasim.lab.workload;

import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.collective.CollectiveExchange;
import org.hcasim.lab.workload.exchange.Exchange;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.goal.GoalExchange;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.kind.GoalKind;
import org.hcasim.lab.workload.kind.OperationsKind;
import org.hcasim.lab.workload.kind.RingKind;
import org.hcasim.lab.workload.kind.RpcKind;
import org.hcasim.lab.workload.kind.StreamKind;
import org.hcasim.lab.workload.kind.TraceKind;
import org.hcasim.lab.workload.kind.WorkloadKind;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.operations.OperationsExchange;
import org.hcasim.lab.workload.plan.FlowLayout;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.ring.RingSource;
import org.hcasim.lab.workload.rpc.RpcProtocol;
import org.hcasim.lab.workload.setup.MessageSource;
import org.hcasim.lab.workload.setup.Protocol;
import org.hcasim.lab.workload.stream.StreamSource;
import org.hcasim.lab.workload.trace.TraceSource;
import org.hcasim.lab.workload.verify.Verification;

/** The classes that run each {@link WorkloadKind}. */
final class KindClasses {
  private KindClasses() {}

  static MessageSource source(WorkloadKind kind, Plan plan, FlowLayout layout, Cluster cluster) {
    if (kind instanceof StreamKind stream) {
      return new StreamSource(plan, layout, cluster.random(), stream.op(), stream.size());
    } else if (kind instanceof RingKind ring) {
      return new RingSource(plan, layout, cluster.random(), ring);
    } else if (kind instanceof TraceKind trace) {
      return new TraceSource(cluster, trace.file(), plan.spec().startPs());
    } else if (kind instanceof RpcKind rpc) {
      return source(rpc.requests(), plan, layout, cluster);
    }
    throw new IllegalArgumentException("no class runs " + kind.getClass().getSimpleName());
  }

  /** Makes the threads and connections of an {@link ExchangeKind}. */
  static Exchange exchange(Mesh mesh) {
    WorkloadKind kind = mesh.plan.kind();
    if (kind instanceof OperationsKind operations) {
      return new OperationsExchange(mesh, operations);
    } else if (kind instanceof GoalKind goal) {
      return new GoalExchange(mesh, goal);
    } else if (kind instanceof CollectiveKind collective) {
      return new CollectiveExchange(mesh, collective);
    }
    throw new IllegalArgumentException("no class runs " + kind.getClass().getSimpleName());
  }

  static Protocol protocol(Plan plan, Cluster cluster, Meter meter, Verification verification) {
    return plan.kind() instanceof RpcKind
        ? new RpcProtocol(plan, cluster, meter, verification)
        : Protocol.ONE_WAY;
  }
}
