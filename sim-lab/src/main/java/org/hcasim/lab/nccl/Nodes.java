package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.workload.spec.CollectiveSpec.Generation;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a test runs on, as far as they are stated.
 *
 * @param gpus of each node
 * @param nics the adapters of each node; by default one for each GPU
 * @param gpu a model's name, such as {@code A100}
 * @param variables each {@code NAME=VALUE}
 */
public record Nodes(
    @Nullable Integer count,
    @Nullable Integer gpus,
    @Nullable Integer nics,
    @Nullable String gpu,
    List<String> variables) {
  public static final Nodes UNSTATED = new Nodes(null, null, null, null, List.of());

  static final int MAX_NODES = 4096;
  static final int MAX_GPUS = 64;
  static final int MAX_NICS = 16;

  public Nodes {
    check("--nodes", count, MAX_NODES);
    check("--gpus", gpus, MAX_GPUS);
    check("--nics", nics, MAX_NICS);
  }

  /** These, with each null taken from {@code below}. */
  Nodes over(Nodes below) {
    return new Nodes(
        count == null ? below.count : count,
        gpus == null ? below.gpus : gpus,
        nics == null ? below.nics : nics,
        gpu == null ? below.gpu : gpu,
        Stream.concat(below.variables.stream(), variables.stream()).toList());
  }

  String model() {
    return requireNonNullElse(gpu, "H100");
  }

  Generation generation() {
    String name = Ascii.toUpperCase(model());
    if (name.contains("V100")) {
      return Generation.VOLTA;
    } else if (name.contains("A100") || name.contains("A800")) {
      return Generation.AMPERE;
    } else if (name.matches(".*H(100|200|800).*")) {
      return Generation.HOPPER;
    }
    throw new BadInputException(
        "the GPU "
            + Names.quote(model())
            + " is not known; give the nearest of --gpu V100, A100 and H100, and --set gpus.nvlink_rate");
  }

  /** Nominal, in one direction. The 800s have fewer links. */
  String nvlinkRate() {
    return model().contains("800")
        ? "1600Gbps"
        : switch (generation()) {
          case VOLTA -> "1200Gbps";
          case AMPERE -> "2400Gbps";
          case HOPPER -> "3600Gbps";
        };
  }

  private static void check(String option, @Nullable Integer value, int most) {
    if (value != null && (value < 1 || value > most)) {
      throw new BadInputException(option + ": must be from 1 to " + most + ", not " + value);
    }
  }
}
