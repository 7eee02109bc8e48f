package org.hcasim.lab.perftest;

import java.util.List;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.run.FittedCeiling;
import org.hcasim.lab.workload.spec.MemoryKind;

/** Which ceilings of one host a test's rows have reached, going by their rates. */
record RowCeilings(List<PerftestRow> rows, MemoryKind memory, boolean ordersStrictly) {
  private static final double NEAR = 0.9;

  /** A rate above a ceiling did not pass through it. */
  private static final double ABOVE = 1.02;

  boolean reach(FittedCeiling ceiling, long bitsPerSecond) {
    boolean onTheWay =
        switch (ceiling) {
          case ROOT -> memory != MemoryKind.GPU;
          case STRICT_WRITES -> ordersStrictly;
          case SOCKET_LINK -> memory == MemoryKind.FAR;
          case GPU_READS, GPU_WRITES, GPU_TWO_WAY -> memory == MemoryKind.GPU;
        };
    double highest =
        rows.stream()
            .filter(BandwidthRow.class::isInstance)
            .map(BandwidthRow.class::cast)
            .mapToDouble(
                row ->
                    1e9
                        * row.gbps()
                        / (ceiling == FittedCeiling.GPU_TWO_WAY ? 1 : row.directions().size()))
            .max()
            .orElse(0);
    return onTheWay && highest >= NEAR * bitsPerSecond && highest <= ABOVE * bitsPerSecond;
  }
}
