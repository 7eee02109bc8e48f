package org.hcasim.lab.workload.collective.nccl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.CollectiveSpec.Generation;

/**
 * The nodes of a job, as NCCL finds them. Rank r is GPU {@code r % gpus} of node {@code r / gpus}.
 *
 * @param gpus of each node
 * @param nics the ports of each node
 * @param nvlinkBytesPerSecond nominal
 */
public record Communicator(
    CollectiveSpec spec,
    int nodes,
    int gpus,
    int nics,
    double nicBytesPerSecond,
    double nvlinkBytesPerSecond) {
  /** NCCL counts on 20 to 20.6 GB/s from a link of nominally 25. */
  private static final double NVLINK_EFFICIENCY = 0.82;

  private static final int USUAL_MOST_CHANNELS = 16;
  private static final double PEER_CHANNEL_BYTES_PER_SECOND = 14e9;

  /** The sends and receives that one channel runs side by side. */
  private static final int PEERS_A_CHANNEL = 8;

  public int ranks() {
    return nodes * gpus;
  }

  /**
   * One ring for each port, doubled; and from Hopper on doubled again, if they are few and fast.
   */
  public int channels() {
    int doubled = 2 * nics;
    boolean again =
        spec.gpu() == Generation.HOPPER
            && doubled < USUAL_MOST_CHANNELS
            && nicBytesPerSecond > 45e9;
    int usual = nodes == 1 ? USUAL_MOST_CHANNELS : again ? 2 * doubled : doubled;
    return requireNonNullElse(spec.channels(), Math.min(CollectiveSpec.MAX_CHANNELS, usual));
  }

  /** The channels that sends and receives to all peers share. */
  int peerChannels() {
    return IntMath.ceilingPowerOfTwo(channels());
  }

  /** As many as fill a port, or all on a single node, halved until all peers can run at once. */
  int channelsToPeer() {
    int needed = (int) Math.ceil(nicBytesPerSecond / PEER_CHANNEL_BYTES_PER_SECOND);
    int channels =
        nodes == 1 ? peerChannels() : IntMath.ceilingPowerOfTwo(Math.max(nicsOfGpu(), needed));
    int batches = IntMath.divide(ranks(), PEERS_A_CHANNEL, RoundingMode.CEILING);
    while (channels > 1 && channels * batches > peerChannels()) {
      channels /= 2;
    }
    return channels;
  }

  double usableNvlinkBytesPerSecond() {
    return NVLINK_EFFICIENCY * nvlinkBytesPerSecond;
  }

  /** What one channel copies. The defaults are NCCL's own ceilings for a channel, rounded. */
  double copyBytesPerSecond() {
    Long stated = spec.costs().copyBitsPerSecond();
    if (stated != null) {
      return stated / 8.0;
    }
    return switch (spec.gpu()) {
      case VOLTA -> 20e9;
      case AMPERE -> 24e9;
      case HOPPER -> 40e9;
    };
  }

  int gpuOf(int nic) {
    return nic * gpus / nics;
  }

  /** A GPU with several ports gives them to its channels in turn. */
  int nicOf(int gpu, int channel) {
    return gpu * nics / gpus + channel % nicsOfGpu();
  }

  private int nicsOfGpu() {
    return Math.max(1, nics / gpus);
  }
}
