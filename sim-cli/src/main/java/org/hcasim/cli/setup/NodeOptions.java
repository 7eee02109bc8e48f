package org.hcasim.cli.setup;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.lab.nccl.Nodes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The nodes that a run of nccl-tests is on. */
final class NodeOptions {
  @Option(names = "--nodes", paramLabel = "N", description = "The hosts that nccl-tests runs on.")
  @Nullable Integer count;

  @Option(
      names = "--gpus",
      paramLabel = "G",
      description =
          "GPUs in each node. Default: the test's -g times its -t, or what a measured table lists.")
  @Nullable Integer gpus;

  @Option(
      names = "--nics",
      paramLabel = "K",
      description = "Adapters in each node. Default: one for each GPU.")
  @Nullable Integer nics;

  @Option(
      names = "--gpu",
      paramLabel = "MODEL",
      description =
          "V100, A100, A800, H100 (the default), H200 or H800. It also sets the default adapter.")
  @Nullable String gpu;

  @Option(
      names = "--env",
      paramLabel = "NAME=VALUE",
      description = "One of NCCL's variables. May be repeated.")
  List<String> variables = new ArrayList<>();

  Nodes read() {
    return new Nodes(count, gpus, nics, gpu, variables);
  }
}
