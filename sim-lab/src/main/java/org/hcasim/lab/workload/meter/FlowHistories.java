package org.hcasim.lab.workload.meter;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.List;
import org.hcasim.core.stat.TimeSeries;
import org.hcasim.lab.result.workload.WorkloadResult.Throughput;
import org.jspecify.annotations.Nullable;

/** The payload over time of each of a workload's flows, in a run with {@code fabric.watch}. */
final class FlowHistories {
  /** A flow's two series take 2 KiB. */
  private static final int MOST_FLOWS = 32_768;

  private final boolean recorded;
  private long startPs;
  private final ListMultimap<Integer, TimeSeries> seriesOfFlow =
      MultimapBuilder.linkedHashKeys().arrayListValues(2).build();

  FlowHistories(boolean recorded, long startPs) {
    this.recorded = recorded;
    this.startPs = startPs;
  }

  /** A series for one end of a flow, or null if the flow is not recorded. */
  @Nullable TimeSeries newSeries(int flow) {
    if (!recorded || flow >= MOST_FLOWS) {
      return null;
    }
    TimeSeries series = PayloadHistory.newSeries(startPs);
    seriesOfFlow.put(flow, series);
    return series;
  }

  void startAt(long timePs) {
    startPs = timePs;
    seriesOfFlow.values().forEach(series -> series.startAt(timePs));
  }

  void addTo(TimeSeries total) {
    seriesOfFlow.values().forEach(total::include);
  }

  @Nullable Throughput of(int flow, long endPs) {
    List<TimeSeries> ends = seriesOfFlow.get(flow);
    if (ends.isEmpty()) {
      return null;
    }
    TimeSeries both = PayloadHistory.newSeries(startPs);
    ends.forEach(both::include);
    return new PayloadHistory(startPs, both).until(endPs);
  }
}
