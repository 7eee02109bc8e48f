package org.hcasim.lab.report.fabric;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hcasim.core.Format;
import org.hcasim.fabric.report.LinkSample;
import org.hcasim.fabric.report.WatchedLink;
import org.hcasim.lab.result.RunResult;
import org.hcasim.lab.result.workload.FlowsResult.SlowFlow;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.result.workload.WorkloadResult.Throughput;
import org.hcasim.lab.study.CsvRows;

/** What {@code fabric.watch} recorded, a row for each interval. Its time is the interval's end. */
public record WatchCsv(RunResult result) {
  public void writeLinks(Writer out) throws IOException {
    try (CsvRows csv = new CsvRows(out)) {
      csv.write(List.of("link", "time_ns", "gbps", "queue_bytes", "blocked", "pauses", "marks"));
      for (WatchedLink link :
          requireNonNullElse(result.fabric().watched(), List.<WatchedLink>of())) {
        for (LinkSample each : link.series()) {
          csv.write(
              row(
                  List.of(link.link()),
                  each.timeNs(),
                  each.gbps(),
                  (double) each.queueBytes(),
                  each.blocked(),
                  (double) each.pauses(),
                  (double) each.marks()));
        }
      }
    }
  }

  public void writeFlows(Writer out) throws IOException {
    try (CsvRows csv = new CsvRows(out)) {
      csv.write(List.of("workload", "from", "to", "qpn", "time_ns", "gbps"));
      for (Map.Entry<String, WorkloadResult> workload : result.workloads().entrySet()) {
        for (SlowFlow flow : recordedFlows(workload.getValue())) {
          List<String> names = List.of(workload.getKey(), flow.from(), flow.to());
          Throughput rate = requireNonNull(flow.timeline());
          for (int i = 0; i < rate.gbps().size(); i++) {
            csv.write(
                row(
                    names,
                    flow.qpn(),
                    rate.startNs() + (i + 1) * rate.intervalNs(),
                    rate.gbps().get(i)));
          }
        }
      }
    }
  }

  static List<SlowFlow> recordedFlows(WorkloadResult workload) {
    return requireNonNullElse(workload.flows().slowest(), List.<SlowFlow>of()).stream()
        .filter(flow -> flow.timeline() != null)
        .toList();
  }

  private static List<String> row(List<String> names, double... numbers) {
    List<String> cells = new ArrayList<>(names);
    for (double number : numbers) {
      cells.add(Format.plain(BigDecimal.valueOf(number)));
    }
    return cells;
  }
}
