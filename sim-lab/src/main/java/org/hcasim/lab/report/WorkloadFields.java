package org.hcasim.lab.report;

import java.util.function.Function;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;
import org.jspecify.annotations.Nullable;

/** How reports name and read the fields of a workload's result. */
public final class WorkloadFields {
  private WorkloadFields() {}

  /** The declared label of a field below {@code workloads.NAME}. */
  public static String label(String field) {
    return ResultSchema.declared("workloads.*." + field).label();
  }

  public static StatUnit unit(String field) {
    return ResultSchema.declared("workloads.*." + field).unit();
  }

  /** The heading of a field's column. A time has its unit in each cell, since that unit varies. */
  public static String header(String field) {
    StatUnit unit = unit(field);
    return unit == StatUnit.NONE || unit == StatUnit.NS ? label(field) : unit.symbol();
  }

  /** A part of a workload's bottleneck; empty if there is no such workload or it has none. */
  public static String bottleneck(
      @Nullable WorkloadResult workload, Function<Bottleneck, String> part) {
    return workload == null || workload.bottleneck() == null
        ? ""
        : part.apply(workload.bottleneck());
  }

  public static String resource(WorkloadResult workload) {
    return bottleneck(workload, found -> Names.of(found.resource()));
  }
}
