package org.hcasim.lab.workload.spec;

import static java.util.Objects.requireNonNullElse;

import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.Layer;
import org.jspecify.annotations.Nullable;

/** A collective, and how NCCL is set up for it. A null leaves the choice to NCCL. */
public record CollectiveSpec(
    @Param(key = "op", byDefault = "all_reduce", doc = "The operation, as nccl-tests names it.")
        Operation op,
    @Param(
            key = "algorithm",
            doc = "NCCL_ALGO. Only all_reduce has a tree. By default NCCL's choice for the size.")
        @Nullable Algorithm algorithm,
    @Param(
            key = "protocol",
            doc =
                "NCCL_PROTO. alltoall and sendrecv have no ll128. By default NCCL's choice for the size.")
        @Nullable WireProtocol protocol,
    @Param(
            key = "channels",
            min = "1",
            max = "64",
            doc =
                "The channels among which the data is divided; small sizes use fewer. By default two or four for each port.")
        @Nullable Integer channels,
    @Param(
            key = "buffer_size",
            unit = Unit.SIZE,
            byDefault = "4MiB",
            min = "32KiB",
            max = "1GiB",
            powerOfTwo = true,
            doc =
                "NCCL_BUFFSIZE: the size of the buffer of each ring or tree connection under the protocol simple. It is divided into eight slots.")
        long bufferBytes,
    @Param(
            key = "split_data",
            byDefault = "false",
            doc =
                "NCCL_IB_SPLIT_DATA_ON_QPS: whether each message is cut over all qps of its connection. Otherwise messages take them in turn.")
        boolean splitData,
    @Param(
            key = "adaptive_routing",
            doc =
                "NCCL_IB_ADAPTIVE_ROUTING: whether a large message is a write and then an empty write with immediate. By default on InfiniBand only. It does not change fabric.routing.")
        @Nullable Boolean adaptiveRouting,
    @Param(
            key = "ar_threshold",
            unit = Unit.SIZE,
            byDefault = "8KiB",
            max = "2GiB",
            doc = "NCCL_IB_AR_THRESHOLD: the largest message that adaptive_routing leaves whole.")
        long arThresholdBytes,
    @Param(
            key = "pxn",
            byDefault = "true",
            doc =
                "Whether alltoall and sendrecv first cross NVLink to the GPU whose port is on the receiver's rail.")
        boolean pxn,
    @Param(
            key = "gpu_direct",
            byDefault = "true",
            doc =
                "Whether adapters read and write GPU memory. Otherwise the connections' buffers lie in host memory.")
        boolean gpuDirect,
    @Param(
            key = "gpu",
            byDefault = "hopper",
            doc = "The GPUs' generation, on which NCCL's choices and the flush depend.")
        Generation gpu,
    @Param(
            key = "warmup_iterations",
            byDefault = "0",
            min = "0",
            max = "10000",
            doc =
                "Operations that run first, and are not counted in the result's collective field.")
        int warmupIterations,
    @Param(key = "costs", byDefault = "{}", doc = "The time that GPUs and proxy threads take.")
        Costs costs) {
  public static final int MAX_CHANNELS = 64;

  /** A collective operation. */
  public enum Operation {
    ALL_REDUCE,
    ALL_GATHER,
    REDUCE_SCATTER,
    BROADCAST,
    ALLTOALL,
    SENDRECV;

    /** Whether NCCL runs it as sends and receives between pairs of ranks. */
    public boolean isPointToPoint() {
      return this == ALLTOALL || this == SENDRECV;
    }

    /** Whether its size is that of a buffer with one share for each rank. */
    public boolean hasShares() {
      return this == ALL_GATHER || this == REDUCE_SCATTER || this == ALLTOALL;
    }

    /** nccl-tests' bus bandwidth over its algorithm bandwidth. */
    public double busFactor(int ranks) {
      double others = (ranks - 1.0) / ranks;
      return this == ALL_REDUCE ? 2 * others : hasShares() ? others : 1;
    }

    /** The size that nccl-tests runs when asked for this one: a share is whole 16-byte words. */
    public long roundedBytes(long bytes, int ranks) {
      return hasShares() ? bytes / ranks / 16 * 16 * ranks : bytes;
    }
  }

  /** The shape in which ranks pass data on. */
  public enum Algorithm {
    RING,
    TREE
  }

  /** How a receiving GPU learns that data has come. */
  public enum WireProtocol {
    LL,
    LL128,
    SIMPLE
  }

  /** A generation of NVIDIA's GPUs. */
  public enum Generation {
    VOLTA,
    AMPERE,
    HOPPER
  }

  /** Times that stand for what is not simulated. docs/nccl.md says how they were fitted. */
  public record Costs(
      @Param(
              key = "launch",
              unit = Unit.TIME,
              byDefault = "6us",
              max = "1s",
              doc = "From the end of one operation on a node to the start of the next.")
          long launchPs,
      @Param(
              key = "step",
              unit = Unit.TIME,
              byDefault = "6.75us",
              max = "1s",
              doc =
                  "The time that a GPU spends on each message under simple, besides copying it. ll takes 18% of this, and ll128 56%.")
          long stepPs,
      @Param(
              key = "proxy",
              unit = Unit.TIME,
              byDefault = "750ns",
              max = "1s",
              doc =
                  "The time that a proxy thread spends on each message that it sends or receives, besides its verbs calls.")
          long proxyPs,
      @Param(
              key = "copy_rate",
              unit = Unit.RATE,
              min = "1Mbps",
              max = "1000000Gbps",
              doc =
                  "The rate at which one channel of a GPU copies data. By default 160, 192 or 320 Gb/s, by generation.")
          @Nullable Long copyBitsPerSecond) {}

  public boolean assumesAdaptiveRouting(Layer layer) {
    return requireNonNullElse(adaptiveRouting, layer == Layer.IB);
  }

  public CollectiveSpec {
    BadKeyException.check(
        algorithm == null || !op.isPointToPoint(),
        "algorithm",
        "alltoall and sendrecv go straight to each peer; leave this out");
    BadKeyException.check(
        algorithm != Algorithm.TREE || op == Operation.ALL_REDUCE,
        "algorithm",
        "only all_reduce has a tree");
    BadKeyException.check(
        protocol != WireProtocol.LL128 || !op.isPointToPoint(),
        "protocol",
        "alltoall and sendrecv use ll or simple");
  }
}
