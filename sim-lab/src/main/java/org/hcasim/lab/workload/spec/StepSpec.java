package org.hcasim.lab.workload.spec;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.stream.Stream;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Param;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.hcasim.lab.workload.spec.message.WorkTime;
import org.jspecify.annotations.Nullable;

/** One step of an operation: a work request, work on a thread, or a wait. */
public record StepSpec(
    @Param(
            key = "by",
            byDefault = "caller",
            doc = "Who does it: caller, callee, or hosts that an earlier step sent a message to.")
        HostSelector by,
    @Param(key = "op", except = "rpc", doc = "The work request that it posts.") @Nullable Op op,
    @Param(
            key = "size",
            doc =
                "The size of that request, in any form that a workload's size has. An atomic needs none.")
        @Nullable Sizes size,
    @Param(
            key = "to",
            doc =
                "The target of that request: caller, callee, or hosts, each of which gets one. By default the other party.")
        @Nullable HostSelector to,
    @Param(key = "compute", doc = "Work that holds the thread: a time, shares, or a distribution.")
        @Nullable WorkTime compute,
    @Param(
            key = "wait",
            doc =
                "A wait that leaves the thread free, as for a disk: a time, shares, or a distribution.")
        @Nullable WorkTime pause) {
  public StepSpec {
    BadKeyException.check(
        Stream.of(op, compute, pause).filter(Objects::nonNull).count() == 1,
        "",
        "a step has exactly one of op, compute and wait");
    BadKeyException.check(
        op != Op.RPC, "op", "write an rpc as two steps: a send, and then a send by the callee");
    if (op == null) {
      BadKeyException.check(size == null, "size", "only a step with an op has a size");
      BadKeyException.check(to == null, "to", "only a step with an op has a target");
    } else if (op.isAtomic()) {
      BadKeyException.check(
          size == null || size.equals(Sizes.of(Op.ATOMIC_BYTES)),
          "size",
          "an atomic is always 8 bytes");
    } else {
      BadKeyException.check(size != null, "", "a step with an op needs a size");
    }
  }

  /** The sizes of a step that has an op. */
  public Sizes bytes() {
    return requireNonNullElse(size, Sizes.of(Op.ATOMIC_BYTES));
  }

  /** The times of a step that has none. */
  public WorkTime time() {
    return requireNonNull(compute != null ? compute : pause);
  }

  /** Whether its target polls it, and so learns of it. */
  public boolean isMessage() {
    return op != null && op.consumesReceive();
  }
}
