package org.hcasim.lab.workload.operations;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.hcasim.lab.workload.kind.OperationsKind;
import org.hcasim.lab.workload.operations.script.Cast;
import org.hcasim.lab.workload.operations.script.Move;
import org.hcasim.lab.workload.operations.script.Script;
import org.hcasim.lab.workload.spec.message.Draws;
import org.hcasim.lab.workload.spec.message.Op;

/** Draws each operation of one calling thread, with the size or time of each of its steps. */
final class OperationMix {
  private static final int DRAWS_FOR_MEAN = 50_000;

  private final DiscreteSampler kinds;
  private final List<List<LongSupplier>> steps = new ArrayList<>();

  OperationMix(OperationsKind kind, UniformRandomProvider random) {
    List<Double> shares = new ArrayList<>();
    for (int i = 0; i < kind.names().size(); i++) {
      shares.add(kind.operation(i).share());
      steps.add(
          kind.operation(i).steps().stream()
              .flatMap(group -> group.steps().stream())
              .map(
                  step ->
                      step.op() != null
                          ? Draws.bytes(step.bytes(), random)
                          : Draws.timesPs(step.time(), random))
              .toList());
    }
    kinds = Draws.byShare(shares, random);
  }

  Invocation draw(int channel, long number) {
    int kind = kinds.sample();
    List<LongSupplier> draws = steps.get(kind);
    long[] amounts = new long[draws.size()];
    Arrays.setAll(amounts, step -> draws.get(step).getAsLong());
    return new Invocation(channel, number, kind, ImmutableLongArray.copyOf(amounts));
  }

  /** The mean payload of an operation that follows one of these scripts, by sampling. */
  double meanBytes(List<Script> scripts) {
    double sum = 0;
    for (int i = 0; i < DRAWS_FOR_MEAN; i++) {
      Invocation call = draw(0, 0);
      sum += (double) bytes(call, scripts.get(call.kind()));
    }
    return sum / DRAWS_FOR_MEAN;
  }

  /** The payload of all its requests. */
  static long bytes(Invocation call, Script script) {
    long bytes = 0;
    for (Move move : script.moves()) {
      bytes += move.spec().op() == null ? 0 : call.amounts().get(move.step());
    }
    return bytes;
  }

  /** The part of that which arrives at the caller. */
  static long replyBytes(Invocation call, Script script) {
    long bytes = 0;
    for (Move move : script.moves()) {
      Op op = move.spec().op();
      if (op != null && (op.isReadOrAtomic() ? move.by() : move.to()) == Cast.CALLER) {
        bytes += call.amounts().get(move.step());
      }
    }
    return bytes;
  }
}
