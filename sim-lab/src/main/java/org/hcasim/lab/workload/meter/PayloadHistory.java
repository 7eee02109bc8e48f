package org.hcasim.lab.workload.meter;

import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.Time;
import org.hcasim.core.stat.Rounding;
import org.hcasim.core.stat.TimeSeries;
import org.hcasim.lab.result.workload.WorkloadResult.Throughput;

/** The payload that a workload moved over time. */
record PayloadHistory(long startPs, TimeSeries bytes) {
  static TimeSeries newSeries(long startPs) {
    return TimeSeries.ofSums(startPs, Time.US);
  }

  /** Whole intervals only, since the rate in a short last one would be noise. */
  Throughput until(long endPs) {
    List<Double> gbps =
        IntStream.range(0, bytes.intervalAt(endPs))
            .mapToObj(i -> Rounding.ratio(8e3 * bytes.over(i, i + 1), (double) bytes.intervalPs()))
            .toList();
    return new Throughput(Time.toNs(startPs), Time.toNs(bytes.intervalPs()), gbps);
  }

  /** The rate over the middle half of the time until {@code endPs}. */
  double middleBytesPerPs(long endPs) {
    int count = bytes.intervalAt(endPs);
    int from = count / 4;
    int to = count - from;
    return bytes.over(from, to) / Math.max(1, (to - from) * bytes.intervalPs());
  }
}
