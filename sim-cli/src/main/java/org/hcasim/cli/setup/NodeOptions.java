package org.hcasim.cli.setup;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.lab.nccl.Nodes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The nodes that a run of nccl-tests is on. */
final class NodeOptions {
  @Option(
      names = "--nodes",
      paramLabel = "N",
      description =
          "How many hosts nccl-tests runs on. Default: all of the scenario's first group.")
  @Nullable Integer count;

  @Option(
      names = "--hosts",
      paramLabel = "LIST",
      description =
          "Which hosts of --scenario, in the order of their ranks: node[0-3,8], or labels, as in gpu[01-04],gpu09.")
  @Nullable String hosts;

  @Option(
      names = "--gpus",
      paramLabel = "G",
      description =
          "GPUs in each node. Default: what a measured table lists or the scenario has, or the test's -g times its -t.")
  @Nullable Integer gpus;

  @Option(
      names = "--nics",
      paramLabel = "K",
      description = "Adapters in each node. Default: the scenario's, or one for each GPU.")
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
