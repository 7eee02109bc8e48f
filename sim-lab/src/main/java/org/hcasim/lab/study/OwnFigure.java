package org.hcasim.lab.study;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.lab.result.workload.WorkloadExtras;

/**
 * A number by which one kind of workload is judged, as a collective is by its bus bandwidth.
 *
 * @param name in words, such as {@code bus bandwidth}
 * @param field its path below the workload
 */
public record OwnFigure(String name, String field) {
  /** Those that only its kind has: none for a plain stream of messages. */
  public static List<OwnFigure> of(WorkloadExtras extras) {
    List<OwnFigure> figures = new ArrayList<>();
    if (extras.collective() != null) {
      figures.add(new OwnFigure("bus bandwidth", "collective.busbw_gbps"));
    }
    if (extras.allreduce() != null) {
      figures.add(new OwnFigure("bus bandwidth", "allreduce.busbw_gbps"));
    }
    if (extras.schedule() != null) {
      figures.add(new OwnFigure("the schedule's time", "schedule.finish_ns"));
    }
    if (extras.metrics() != null) {
      for (String name : extras.metrics().keySet()) {
        figures.add(new OwnFigure("the metric " + name, "metrics." + name));
      }
    }
    if (extras.operations() != null) {
      for (String name : extras.operations().keySet()) {
        figures.add(new OwnFigure("the p99 of " + name, "operations." + name + ".latency_ns.p99"));
      }
    }
    return figures;
  }

  public Metric of(String workload) {
    return Metric.of(workload, field);
  }
}
