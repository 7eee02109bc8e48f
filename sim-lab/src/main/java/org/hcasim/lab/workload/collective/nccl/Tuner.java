package org.hcasim.lab.workload.collective.nccl;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.CollectiveSpec.Algorithm;
import org.hcasim.lab.workload.spec.CollectiveSpec.Generation;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.hcasim.lab.workload.spec.CollectiveSpec.WireProtocol;

/**
 * NCCL's choice of algorithm and protocol: the least of its own estimates of latency plus size over
 * bandwidth. The figures are those of NCCL 2.30 on Intel hosts. They only choose; no time in a
 * result comes from them.
 */
final class Tuner {
  /** An algorithm with a protocol. */
  record Choice(Algorithm algorithm, WireProtocol protocol) {}

  private final Communicator job;
  private final CollectiveSpec spec;
  private final long bytes;

  private Tuner(Communicator job, long bytes) {
    this.job = job;
    this.spec = job.spec();
    this.bytes = bytes;
  }

  static Choice choose(Communicator job, long bytes, Set<Enum<?>> excluded) {
    Tuner tuner = new Tuner(job, bytes);
    return Stream.of(Algorithm.values())
        .flatMap(
            algorithm -> Stream.of(WireProtocol.values()).map(each -> new Choice(algorithm, each)))
        .filter(tuner::allows)
        .filter(
            choice -> !excluded.contains(choice.algorithm) && !excluded.contains(choice.protocol))
        .min(Comparator.comparingDouble(tuner::estimateUs))
        .orElseThrow(
            () ->
                new BadInputException(
                    "NCCL_ALGO or NCCL_PROTO rules out what the keys of collective ask for"));
  }

  private boolean allows(Choice choice) {
    return (choice.algorithm == Algorithm.RING || spec.op() == Operation.ALL_REDUCE)
        && (spec.algorithm() == null || spec.algorithm() == choice.algorithm)
        && (spec.protocol() == null || spec.protocol() == choice.protocol);
  }

  private double estimateUs(Choice choice) {
    WireProtocol protocol = choice.protocol;
    return choice.algorithm == Algorithm.RING
        ? ringLatencyUs(protocol) + bytes / (1e3 * ringGbs(protocol))
        : treeLatencyUs(protocol) + bytes / (1e3 * treeGbs(protocol));
  }

  private double ringLatencyUs(WireProtocol protocol) {
    double launchUs = pick(protocol, 6.6, 14, 8.4);
    double networkUs = job.gpus() == 1 ? pick(protocol, 5, 8.5, 14) : pick(protocol, 2.7, 4, 14);
    double nvlinkUs = pick(protocol, 0.6, 1.9, 3.4);
    if (spec.op() == Operation.BROADCAST) {
      return launchUs + (job.nodes() == 1 ? nvlinkUs : networkUs);
    }
    int passes = spec.op() == Operation.ALL_REDUCE ? 2 : 1;
    double localUs = job.nodes() == 1 ? nvlinkUs : Math.max(nvlinkUs, pick(protocol, 1, 1, 3));
    double totalUs =
        launchUs + passes * ((job.ranks() - job.nodes()) * localUs + (job.nodes() - 1) * networkUs);
    boolean plateau =
        protocol == WireProtocol.SIMPLE
            && passes == 2
            && job.nodes() > 1
            && bytes >= 64L * job.channels() * job.ranks();
    return totalUs * (!plateau ? 1 : spec.gpu() == Generation.VOLTA ? 1.9 : 1.4);
  }

  private double treeLatencyUs(WireProtocol protocol) {
    int levels = IntMath.log2(job.nodes(), RoundingMode.FLOOR);
    return pick(protocol, 6.8, 14, 8.4)
        + 2
            * ((job.gpus() - 1) * pick(protocol, 0.6, 1.25, 4)
                + levels * pick(protocol, 5, 8.5, 14));
  }

  private double ringGbs(WireProtocol protocol) {
    double all = pathGbs();
    double bus =
        pick(protocol, Math.min(mostLlGbs(), all / 2), Math.min(0.92 * all, mostLl128Gbs()), all);
    return bus / spec.op().busFactor(job.ranks());
  }

  private double treeGbs(WireProtocol protocol) {
    boolean few = job.nodes() <= 2;
    double channelGbs =
        switch (spec.gpu()) {
          case VOLTA -> few ? 18.5 : 10;
          case AMPERE -> few ? 23.6 : 17.8;
          case HOPPER -> few ? 41.4 : 36;
        };
    double all = Math.min(0.92 * pathGbs(), job.channels() / 2.0 * channelGbs);
    double bus =
        pick(
            protocol,
            Math.min(mostLlGbs(), all / 3.8),
            Math.min(all * 120 / 128, mostLl128Gbs()),
            all);
    return bus / 2 * treeDerating(protocol);
  }

  /**
   * NCCL expects less of a tree at middling sizes: a digit is tenths, for 64 B, 128 B and so on.
   */
  private double treeDerating(WireProtocol protocol) {
    String tenths =
        switch (protocol) {
          case LL -> "AAAA987777654456789";
          case LL128 -> "AAAAA9888766666689999";
          case SIMPLE -> "99999998766555567877899";
        };
    int index = bytes < 64 ? Integer.MAX_VALUE : LongMath.log2(bytes / 64, RoundingMode.FLOOR);
    return index < tenths.length() ? Character.digit(tenths.charAt(index), 11) / 10.0 : 1;
  }

  private double pathGbs() {
    double network =
        job.nodes() == 1 ? Double.MAX_VALUE : 0.96 * job.nics() * job.nicBytesPerSecond();
    return Math.min(network, job.gpus() == 1 ? network : job.usableNvlinkBytesPerSecond()) / 1e9;
  }

  private double mostLlGbs() {
    return job.nodes() <= 2 ? 39 : 20.4;
  }

  /** NCCL's ceiling is for each ring that it found, before it doubled them. */
  private double mostLl128Gbs() {
    return job.channels() / 2.0 * (spec.gpu() == Generation.HOPPER ? 36.7 : 20);
  }

  static double pick(WireProtocol protocol, double ll, double ll128, double simple) {
    return switch (protocol) {
      case LL -> ll;
      case LL128 -> ll128;
      case SIMPLE -> simple;
    };
  }
}
