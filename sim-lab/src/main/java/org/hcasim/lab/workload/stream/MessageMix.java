package org.hcasim.lab.workload.stream;

import java.util.function.LongSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.hcasim.lab.workload.send.Message;
import org.hcasim.lab.workload.spec.message.Draws;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.OpMix;
import org.hcasim.lab.workload.spec.message.Sizes;

/** Draws the operation and size of each message. */
final class MessageMix {
  private static final int DRAWS_FOR_MEAN = 200_000;

  private final Op[] ops;
  private final DiscreteSampler opIndex;
  private final LongSupplier sizeBytes;
  private final boolean varies;
  private final long soleBytes;

  MessageMix(OpMix mix, Sizes sizes, UniformRandomProvider random) {
    ops = mix.shares().keySet().toArray(Op[]::new);
    opIndex = Draws.byShare(mix.shares().values(), random);
    sizeBytes = Draws.bytes(sizes, random);
    varies = ops.length > 1 || sizes.minBytes() != sizes.maxBytes();
    soleBytes = ops[0].isAtomic() ? Op.ATOMIC_BYTES : sizes.maxBytes();
  }

  void draw(Message into) {
    if (varies) {
      into.op = ops[opIndex.sample()];
      into.bytes = into.op.isAtomic() ? Op.ATOMIC_BYTES : sizeBytes.getAsLong();
    } else {
      into.op = ops[0];
      into.bytes = soleBytes;
    }
  }

  /** By sampling, since the bounds leave most distributions without a simple formula. */
  double meanBytes() {
    int draws = varies ? DRAWS_FOR_MEAN : 1;
    Message message = new Message();
    double sum = 0;
    for (int i = 0; i < draws; i++) {
      draw(message);
      sum += (double) message.bytes;
    }
    return sum / draws;
  }
}
