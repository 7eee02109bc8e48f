package org.hcasim.lab.workload.collective.nccl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.lab.workload.spec.CollectiveSpec.Algorithm;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.hcasim.lab.workload.spec.CollectiveSpec.WireProtocol;
import org.jspecify.annotations.Nullable;

/**
 * How one operation is cut up. Every channel in use passes on the same chunks.
 *
 * @param algorithm null for sends and receives
 * @param channels in use; for sends and receives, to each peer
 * @param phases in order; none if there is nothing to send
 */
public record Chunking(
    Communicator job,
    @Nullable Algorithm algorithm,
    WireProtocol protocol,
    int channels,
    List<Phase> phases) {
  /** Chunks of one size, which a connection carries one after the other. */
  public record Phase(long chunkBytes, long chunks) {}

  /** The slots of a connection's buffer. */
  public static final int STEPS = 8;

  private static final long KIB = 1024;
  private static final long LEAST_SLICE_BYTES = 32 * KIB;
  private static final long PEER_STEP_BYTES = 128 * KIB;
  private static final long LOCAL_PEER_STEP_BYTES = 512 * KIB;
  private static final long MOST_PEER_LL_BYTES = 16 * KIB;

  /**
   * {@code bytes} is the size as nccl-tests prints it. NCCL chooses no algorithm or protocol that
   * is excluded.
   */
  public static Chunking of(Communicator job, long bytes, Set<Enum<?>> excluded) {
    Operation op = job.spec().op();
    if (op.isPointToPoint()) {
      return toPeers(job, op == Operation.ALLTOALL ? bytes / job.ranks() : bytes);
    }
    Tuner.Choice choice = Tuner.choose(job, bytes, excluded);
    WireProtocol protocol = choice.protocol();
    boolean isTree = choice.algorithm() == Algorithm.TREE;
    // A channel is used only if each of its threads gets enough to copy.
    long leastBytes =
        (long) Tuner.pick(protocol, 512 * 8 * (isTree ? 1.0 : job.ranks()), 640 * 8, 512 * 64);
    int channels = (int) Math.max(1, Math.min(job.channels(), bytes / leastBytes));
    long channelBytes = divideUp(bytes, channels);
    long stepBytes =
        (long) Tuner.pick(protocol, 32 * 1024, 576_000, (double) job.spec().bufferBytes() / STEPS);
    List<Phase> phases;
    if (isTree) {
      phases =
          cut(
              channelBytes,
              protocol == WireProtocol.LL128
                  ? ll128TreeChunk(job, channelBytes, stepBytes)
                  : stepBytes,
              1);
    } else if (op == Operation.BROADCAST) {
      phases = cut(channelBytes, stepBytes, 1);
    } else {
      long steps = (op == Operation.ALL_REDUCE ? 2L : 1L) * (job.ranks() - 1);
      phases =
          cut(
              divideUp(channelBytes, job.ranks()),
              protocol == WireProtocol.SIMPLE ? 4 * stepBytes : stepBytes,
              steps);
    }
    return new Chunking(job, choice.algorithm(), protocol, channels, phases);
  }

  public Chunking with(List<Phase> other) {
    return new Chunking(job, algorithm, protocol, channels, other);
  }

  /** Whether every rank begins by sending, and then passes on what it receives. */
  public boolean circulates() {
    return algorithm == Algorithm.RING && job.spec().op() != Operation.BROADCAST;
  }

  /** The messages in which a chunk goes. */
  public int slices(Phase phase) {
    return hasWideSlices() && phase.chunkBytes >= 2 * LEAST_SLICE_BYTES ? 2 : 1;
  }

  public long sliceBytes(Phase phase) {
    return divideUp(phase.chunkBytes, slices(phase));
  }

  /** A slice with the flags that the protocol puts between its data. */
  public long messageBytes(Phase phase) {
    long bytes = sliceBytes(phase);
    return switch (protocol) {
      case LL -> 16 * divideUp(bytes, 8);
      case LL128 -> 128 * divideUp(bytes, 120);
      case SIMPLE -> bytes;
    };
  }

  /** The most messages that a connection's buffer holds. */
  public int window() {
    return hasWideSlices() ? STEPS / 2 : STEPS;
  }

  /** What each connection carries in one operation. */
  public long messages() {
    return phases.stream().mapToLong(phase -> phase.chunks * slices(phase)).sum();
  }

  /** The same in bytes. */
  public double connectionBytes() {
    return phases.stream()
        .mapToDouble(phase -> (double) phase.chunks * slices(phase) * messageBytes(phase))
        .sum();
  }

  /** What a GPU adds to each message, in the proportions of NCCL's estimates for an NVLink hop. */
  public long stepPs() {
    return Math.round(job.spec().costs().stepPs() * Tuner.pick(protocol, 0.6, 1.9, 3.4) / 3.4);
  }

  /** A slice of a simple ring takes two steps of the buffer. */
  private boolean hasWideSlices() {
    return circulates() && protocol == WireProtocol.SIMPLE;
  }

  private static Chunking toPeers(Communicator job, long bytes) {
    int channels =
        (int) Math.max(1, Math.min(job.channelsToPeer(), divideUp(bytes, PEER_STEP_BYTES / 2)));
    WireProtocol protocol =
        requireNonNullElse(
            job.spec().protocol(),
            bytes <= channels * MOST_PEER_LL_BYTES ? WireProtocol.LL : WireProtocol.SIMPLE);
    long stepBytes =
        job.nodes() == 1
            ? LOCAL_PEER_STEP_BYTES
            : PEER_STEP_BYTES
                / (bytes < PEER_STEP_BYTES ? 4 : bytes < STEPS * PEER_STEP_BYTES ? 2 : 1);
    return new Chunking(
        job,
        null,
        protocol,
        channels,
        cut(divideUp(bytes, channels), protocol == WireProtocol.LL ? stepBytes / 2 : stepBytes, 1));
  }

  /** Small sizes get smaller chunks, so that every level of the tree has one to work on. */
  private static long ll128TreeChunk(Communicator job, long channelBytes, long stepBytes) {
    double depth = 1 + IntMath.log2(job.nodes(), RoundingMode.FLOOR) + 0.1 * job.gpus();
    long chunk = stepBytes;
    while (chunk > LEAST_SLICE_BYTES
        && channelBytes < chunk * depth * (chunk > 128 * KIB ? 64 : 16) / job.gpus()) {
      chunk /= 2;
    }
    return chunk;
  }

  private static List<Phase> cut(long bytes, long chunkBytes, long repeats) {
    return Stream.of(
            new Phase(chunkBytes, bytes / chunkBytes * repeats),
            new Phase(bytes % chunkBytes, repeats))
        .filter(phase -> phase.chunkBytes > 0 && phase.chunks > 0)
        .toList();
  }

  private static long divideUp(long dividend, long divisor) {
    return LongMath.divide(dividend, divisor, RoundingMode.CEILING);
  }
}
