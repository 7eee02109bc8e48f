package org.hcasim.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.param.JsonReader;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.ScenarioSetup;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.scenario.Calibration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The two hosts and the link that a perftest run is on. */
final class SetupArguments {
  @Option(
      names = "--scenario",
      paramLabel = "FILE",
      description =
          "Take the hosts and their link from a scenario, such as one that import wrote; for nccl-tests, its whole fabric. The other options override it.")
  @Nullable Path scenario;

  @Option(
      names = "--adapter",
      paramLabel = "NAME",
      description = "A profile's name or file; see hcasim adapters.")
  @Nullable String adapter;

  @Option(
      names = "--link",
      paramLabel = "LAYER:GBPS",
      description =
          "The link layer and nominal Gb/s, such as ib:100 or roce:25. Default: the adapter's.")
  @Nullable String link;

  @Option(
      names = "--pcie",
      paramLabel = "GENxLANES",
      description = "The PCIe generation and lanes, such as 3x16. Default: the adapter's.")
  @Nullable String slot;

  @Option(
      names = "--hops",
      paramLabel = "N",
      description = "Switches between the hosts; 0 is a direct cable. Default: 1.")
  @Nullable Integer hops;

  @Option(
      names = "--gpu-path",
      paramLabel = "PATH",
      description =
          "The way from the GPU to the adapter: pix, pxb, phb, node or sys; or the client's and the server's, as in pix,sys. Default: pix.")
  @Nullable String gpuPath;

  @Option(
      names = "--memory",
      paramLabel = "KIND",
      description =
          "Where the payload lies: local, far (the other socket) or gpu; or the client's and the server's, as in local,gpu. Default: gpu with --use_cuda and its kin, and otherwise local.")
  @Nullable String memory;

  @Option(
      names = "--calibration",
      paramLabel = "FILE",
      description = "A file from hcasim calibrate.")
  @Nullable Path calibration;

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      description =
          "Change a key under fabric, or a key of every host, such as jitter or cpu.post_cost. With a client and a server, hosts.client.KEY or hosts.server.KEY changes one of them. May be repeated.")
  List<String> assignments = new ArrayList<>();

  Setup read(Consumer<String> notices) {
    if (scenario == null) {
      return stated();
    }
    ScenarioSetup machine = new ScenarioSetup(scenario, notices);
    Setup setup = machine.under(stated());
    Calibration fitted = calibration == null ? machine.calibration() : null;
    return fitted == null ? setup : setup.calibrated(fitted);
  }

  /** For a fit, which may be about to write the calibration that the scenario names. */
  Setup readWithoutScenariosCalibration(Consumer<String> notices) {
    return scenario == null ? stated() : new ScenarioSetup(scenario, notices).under(stated());
  }

  /** The options alone, without the scenario. */
  Setup stated() {
    return new Setup(
        adapter,
        link == null ? null : Setup.Link.parse(link),
        slot == null ? null : Setup.Slot.parse(slot),
        hops,
        calibration == null ? null : Calibration.read(JsonReader.read(calibration), Path.of("")),
        assignments,
        Buffers.parse(memory, gpuPath));
  }
}
