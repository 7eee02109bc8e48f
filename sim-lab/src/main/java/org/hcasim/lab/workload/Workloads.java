package org.hcasim.lab.workload;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.exec.ProgramRun;
import org.hcasim.exec.process.Program;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.kind.ExchangeKind;
import org.hcasim.lab.workload.kind.Participants;
import org.hcasim.lab.workload.meter.Tracer;
import org.hcasim.lab.workload.meter.Workload;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.program.JavaProgram;
import org.hcasim.lab.workload.program.MeteredQueues;
import org.hcasim.lab.workload.program.real.ProgramPlan;
import org.hcasim.lab.workload.program.real.RealPrograms;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** The workloads of one run. Run the engine until it stops, then call {@link #finish}. */
public final class Workloads implements AutoCloseable {

  private final Cluster cluster;
  private final RunEnd end;
  private final @Nullable Tracer tracer;
  private final Map<String, WorkloadSpec> specs = new LinkedHashMap<>();
  private final Map<String, Workload> workloads = new LinkedHashMap<>();
  private final Map<MeteredQueues.Address, MeteredQueues.Owned> programFlows = new HashMap<>();
  private @Nullable ProgramRun programRun;

  /**
   * Makes the queues and starts the threads.
   *
   * @throws BadKeyException with a path from the scenario's root; its cause is a {@link
   *     RefusedException} if it is an adapter that refuses
   */
  public Workloads(Cluster cluster, Map<String, WorkloadSpec> given) {
    this.cluster = cluster;
    this.end = new RunEnd(cluster, workloads.values());
    this.tracer = cluster.trace() == null ? null : new Tracer(cluster.trace());
    List<Plan> plans = new ArrayList<>();
    long flows = 0;
    for (Map.Entry<String, WorkloadSpec> entry : given.entrySet()) {
      String name = entry.getKey();
      if (entry.getValue().programs() != null) {
        specs.put(name, entry.getValue());
        continue;
      }
      long allowed = Participants.MAX_FLOWS - flows;
      Plan plan = placing(name, () -> new Plan(name, entry.getValue(), cluster, allowed));
      specs.put(name, placing(name, plan::filled));
      flows += plan.flows();
      plans.add(plan);
    }
    for (Plan plan : plans) {
      workloads.put(plan.name(), placing(plan.name(), () -> builtIn(plan)));
    }
    addRealPrograms();
    Watchdog.watch(cluster.engine(), workloads.values(), end::giveUp);
  }

  private Workload builtIn(Plan plan) {
    return plan.kind() instanceof ExchangeKind
        ? new ExchangeWorkload(workloads.size(), plan, cluster, tracer, end::oneFinished)
        : new FlowWorkload(workloads.size(), plan, cluster, tracer, end::oneFinished);
  }

  /** Puts them among the others in the order written. */
  private void addRealPrograms() {
    Map<String, Integer> groupSizes = Maps.transformValues(cluster.groups(), List::size);
    try {
      specs.forEach(
          (name, spec) -> {
            Workload workload = workloads.get(name);
            if (workload == null) {
              workload = placing(name, () -> realPrograms(name, new ProgramPlan(spec, groupSizes)));
            }
            workloads.remove(name);
            workloads.put(name, workload);
          });
    } catch (RuntimeException refusal) {
      close();
      throw refusal;
    }
  }

  private Workload realPrograms(String name, ProgramPlan plan) {
    return new RealPrograms(
        workloads.size(), name, plan, cluster, queues(name), this::programRun, end::oneFinished);
  }

  private ProgramRun programRun() {
    if (programRun == null) {
      programRun = new ProgramRun(cluster.hosts(), cluster.fabric(), cluster.random());
    }
    return programRun;
  }

  private MeteredQueues queues(String name) {
    return new MeteredQueues(name, cluster, tracer, programFlows);
  }

  /** The real programs of all workloads, in the order of the result. */
  public List<Program> realPrograms() {
    return Streams.stream(Iterables.filter(workloads.values(), RealPrograms.class))
        .flatMap(workload -> workload.programs().stream())
        .toList();
  }

  /** Refuses too many connections, or hosts that do not exist, before any host is built. */
  public static void checkSize(Map<String, WorkloadSpec> specs, Map<String, Integer> groupSizes) {
    long flows = 0;
    for (Map.Entry<String, WorkloadSpec> entry : specs.entrySet()) {
      if (entry.getValue().programs() != null) {
        placing(entry.getKey(), () -> new ProgramPlan(entry.getValue(), groupSizes));
        continue;
      }
      long allowed = Participants.MAX_FLOWS - flows;
      flows +=
          placing(
              entry.getKey(), () -> Participants.countFlows(entry.getValue(), groupSizes, allowed));
    }
  }

  /** Adds a workload that is written in Java, before the run. */
  public JavaProgram program(String name) {
    JavaProgram program =
        new JavaProgram(workloads.size(), cluster, queues(name), end::oneFinished);
    if (workloads.putIfAbsent(name, program) != null) {
      throw new BadInputException("there is already a workload named " + Names.quote(name));
    }
    return program;
  }

  /** The built-in workloads' keys, with their defaults filled in. */
  public Map<String, WorkloadSpec> specs() {
    return Collections.unmodifiableMap(specs);
  }

  /** The share of the work that is done, from 0 to 1. */
  public double progress() {
    return workloads.values().stream().mapToDouble(Workload::progress).average().orElse(1);
  }

  /** When the run ended. A thread's step runs whole, so its last poll may return after now. */
  public long endPs() {
    return workloads.values().stream()
        .mapToLong(workload -> workload.meter().lastPolledPs())
        .reduce(cluster.engine().nowPs(), Math::max);
  }

  /** When the first warm-up ends. */
  public long firstMeasuredPs() {
    return workloads.values().stream()
        .mapToLong(each -> each.meter().measuredFromPs())
        .min()
        .orElse(0);
  }

  /** Ends every workload, after the run. */
  public RunReport finish() {
    cluster.fabric().endTrace();
    RunReport report = new RunReview(cluster, workloads, end).report();
    close();
    return report;
  }

  @Override
  public void close() {
    workloads.values().forEach(Workload::close);
    if (programRun != null) {
      programRun.close();
      programRun = null;
    }
  }

  private static <T> T placing(String name, Supplier<T> step) {
    String path = "workloads." + name;
    try {
      return step.get();
    } catch (BadKeyException e) {
      throw new BadKeyException(e.path().isEmpty() ? path : path + "." + e.path(), e.problem());
    } catch (RefusedException e) {
      BadKeyException refusal =
          new BadKeyException(path, "refused with " + e.errno() + ": " + e.getMessage());
      refusal.initCause(e);
      throw refusal;
    }
  }
}
