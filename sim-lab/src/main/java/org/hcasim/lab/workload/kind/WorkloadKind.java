package org.hcasim.lab.workload.kind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;

/** What a workload sends, and to whom. The code that runs each kind has a package of its own. */
public sealed interface WorkloadKind
    permits StreamKind, RingKind, TraceKind, RpcKind, ExchangeKind {
  /** Refuses more than {@code maxFlows} flows before it makes any. */
  static WorkloadKind of(String name, WorkloadSpec spec, Cluster cluster, long maxFlows) {
    WorkloadKind kind =
        switch (spec.pattern()) {
          case PAIRS, ALL_TO_ALL, RANDOM ->
              spec.operations() == null
                  ? StreamKind.of(name, spec, cluster, maxFlows)
                  : OperationsKind.of(name, spec, cluster, maxFlows);
          case GOAL -> GoalKind.of(spec, cluster, maxFlows);
          case COLLECTIVE -> CollectiveKind.of(spec, cluster, maxFlows);
          case RING_ALLREDUCE -> RingKind.of(spec, cluster, maxFlows);
          case TRACE -> TraceKind.of(spec, cluster, maxFlows);
        };
    return kind.traffic().ops().contains(Op.RPC) ? new RpcKind(kind, spec.rpc()) : kind;
  }

  Traffic traffic();

  /** Of the keys that only some kinds read, those that this one reads. */
  Set<String> keys();

  /** Writes this kind's defaults into the workload's keys. */
  void fillDefaults(ObjectNode keys);

  /** The payload that the receiver moves in answer to each message. */
  default long answerBytes() {
    return 0;
  }

  /** The largest payload of one work request, at either end. */
  default long largestPayloadBytes() {
    return traffic().maxBytes();
  }

  /** Added to the refusal of an operation that a driver lacks. */
  default String missingOpHint() {
    return "";
  }
}
