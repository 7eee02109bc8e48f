package org.hcasim.lab.calibration.validation;

import java.util.Comparator;
import java.util.List;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.spec.LinkRates;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Perftest;

/** What an engineer would work out without a simulator. The model's errors are shown beside its. */
final class Spreadsheet {
  private static final int IB_HEADER_BYTES = 26;

  /** With the preamble and the gap between frames. */
  private static final int ROCE_HEADER_BYTES = 82;

  private static final int TLP_HEADER_BYTES = 24;
  private static final int TLP_PAYLOAD_BYTES = 256;
  private static final double PCIX_GBPS = 64 * 0.133;

  private Spreadsheet() {}

  /** The rate that headers leave of the link, or of the slot if that is less. */
  static double gbps(MeasuredRun run, int sizeBytes) {
    Perftest test = run.test();
    FabricConfig fabric = test.scenario.fabric();
    double packets = Math.ceil((double) sizeBytes / test.settings.pathMtuBytes);
    int headerBytes = fabric.layer() == Layer.IB ? IB_HEADER_BYTES : ROCE_HEADER_BYTES;
    double linkGbps =
        LinkRates.dataRate(fabric.layer(), fabric.nominalBitsPerSecond())
            / 1e9
            * sizeBytes
            / (sizeBytes + packets * headerBytes);
    return run.directions() * Math.min(linkGbps, slotGbps(test.hardware().pcie()));
  }

  private static double slotGbps(PcieSpec pcie) {
    Integer generation = pcie.generation();
    Integer lanes = pcie.lanes();
    if (generation == null || lanes == null) {
      return PCIX_GBPS;
    }
    double laneGbps = generation < 3 ? 2.0 * generation : Math.pow(2, generation) * 128 / 130;
    return lanes * laneGbps * TLP_PAYLOAD_BYTES / (TLP_PAYLOAD_BYTES + TLP_HEADER_BYTES);
  }

  /** The message rate of the known point, until the link or the slot limits it. */
  static double gbps(MeasuredRun run, int sizeBytes, MeasuredPoint known) {
    return Math.min(gbps(run, sizeBytes), known.value() * sizeBytes / known.sizeBytes());
  }

  /**
   * A latency, or the rate at depth 1, from a latency run: a fixed time each way plus the payload's
   * time on the wire. The fixed time is that of the known point that is nearest in size.
   */
  static double fromLatency(MeasuredRun run, int sizeBytes, MeasuredRun known) {
    List<MeasuredPoint> points = known.points();
    MeasuredPoint nearest =
        points.stream()
            .min(
                Comparator.comparingDouble(
                    point -> Math.abs(Math.log((double) point.sizeBytes() / sizeBytes))))
            .orElseThrow();
    double oneWayUs = (nearest.value() - wireUs(known, nearest.sizeBytes())) / ways(known);
    double us = ways(run) * oneWayUs + wireUs(run, sizeBytes);
    return run.isLatency() ? us : sizeBytes * (Byte.SIZE / 1000.0) / us;
  }

  private static int ways(MeasuredRun run) {
    return run.isLatency() && !run.command().program().verb().isReadOrAtomic() ? 1 : 2;
  }

  private static double wireUs(MeasuredRun run, int sizeBytes) {
    return sizeBytes * (Byte.SIZE / 1000.0) / gbps(run, sizeBytes);
  }
}
