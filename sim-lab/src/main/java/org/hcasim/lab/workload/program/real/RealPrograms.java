package org.hcasim.lab.workload.program.real;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.exec.ProgramRun;
import org.hcasim.exec.process.Program;
import org.hcasim.exec.process.ProgramOwner;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.host.Placement;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.Task;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.output.PrintedFiles;
import org.hcasim.lab.result.workload.ProgramResult;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.review.OrderReview;
import org.hcasim.lab.verdict.wording.RealProgramText;
import org.hcasim.lab.verdict.wording.RealProgramText.Unfinished;
import org.hcasim.lab.verdict.wording.Vocabulary;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.Workload;
import org.hcasim.lab.workload.meter.WorkloadEnd;
import org.hcasim.lab.workload.program.MeteredQueues;
import org.hcasim.lab.workload.spec.MemoryKind;

/**
 * A workload of real programs. It ends when all but the daemons have exited, or soon after one has
 * failed. Their exit statuses decide whether it failed; an error completion is their own affair.
 */
public final class RealPrograms implements Workload, ProgramOwner {
  /** Those that are left get this long to notice, and to print what they have to say. */
  private static final long GRACE_PS = 10 * Time.MS;

  private final Cluster cluster;
  private final ProgramPlan plan;
  private final MeteredQueues queues;
  private final TrafficJudging judging;
  private final WorkloadEnd end;
  private final List<StartedProgram> programs = new ArrayList<>();
  private final Map<Program, MemoryKind> memories = new HashMap<>();
  private final ProgramFindings wording;
  private final List<Finding> remarks = new ArrayList<>();
  private final Map<String, String> printed = new LinkedHashMap<>();
  private boolean isEnding;
  private boolean hasExplainedStall;

  /** Plans the programs' starts. {@code run} is asked for only once their files are found. */
  public RealPrograms(
      int number,
      String name,
      ProgramPlan plan,
      Cluster cluster,
      MeteredQueues queues,
      Supplier<ProgramRun> run,
      Runnable onFinished) {
    this.cluster = cluster;
    this.plan = plan;
    this.queues = queues;
    this.wording = new ProgramFindings(new RealProgramText(queues.meter().path()), programs);
    this.end = new WorkloadEnd(cluster.engine(), number, onFinished);
    end.expect(1);
    this.judging = queues.judgeBy(TrafficJudging::new);
    queues.retransmitBy(plan.qp.retransmit());
    for (ProgramPlan.Copy copy : plan.copies(cluster)) {
      String fileStem = PrintedFiles.stem(name, programs.size());
      Program program = run.get().add(copy.launch(), this);
      memories.put(program, copy.memory());
      programs.add(new StartedProgram(program, copy.isDaemon(), fileStem));
    }
  }

  /** For showing their output while they run. In the order of the result's {@code programs}. */
  public List<Program> programs() {
    return programs.stream().map(StartedProgram::program).toList();
  }

  @Override
  public Context open(Program program, Adapter adapter, AddressSpace process) {
    Host host = program.launch().host();
    Placement placement = Objects.requireNonNull(memories.get(program)).placement(host, adapter);
    return queues.open(host, adapter, host.place(process, placement));
  }

  @Override
  public CpuThread start(Host host, Task task, long startPs) {
    return queues.start(host, task, startPs).thread();
  }

  @Override
  public void delayed(CpuThread thread, long durationPs) {
    judging.delayed(thread, durationPs);
  }

  @Override
  public void ended(Program program) {
    boolean hasFailed = program.ending().orElseThrow().exitStatus() != 0;
    boolean allEnded = programs.stream().allMatch(StartedProgram::hasEnded);
    if (hasFailed || programs.stream().allMatch(each -> each.hasEnded() || each.isDaemon())) {
      Host host = program.launch().host();
      long atPs = host.processor().nowPs() + (allEnded ? 0 : GRACE_PS);
      if (allEnded || !isEnding) {
        host.scheduler().schedule(unused -> finish(atPs), 0, atPs);
      }
      isEnding = true;
    }
  }

  private void finish(long nowPs) {
    if (!isFinished()) {
      remarks.addAll(wording.unfinished(nowPs, Unfinished.AFTER_FAILURE));
      queues.judgeOnce(meter().lastPolledPs());
      programs.forEach(each -> each.program().stop());
      end.finishOne(nowPs);
    }
  }

  @Override
  public Meter meter() {
    return queues.meter();
  }

  @Override
  public long endPs() {
    return end.timePs();
  }

  @Override
  public double progress() {
    long done = programs.stream().filter(StartedProgram::hasEnded).count();
    return isFinished() ? 1 : (double) done / programs.size();
  }

  @Override
  public List<Finding> explainStall() {
    hasExplainedStall = true;
    List<Finding> stalls =
        new ArrayList<>(wording.unfinished(cluster.engine().nowPs(), Unfinished.STALLED));
    queues.explainStuckRequest().map(vocabulary()::reword).ifPresent(stalls::add);
    return stalls;
  }

  @Override
  public Vocabulary vocabulary() {
    return Vocabulary.LIBIBVERBS;
  }

  @Override
  public long longestNapPs() {
    return MeteredQueues.MAX_MODERATION_PS;
  }

  @Override
  public WorkloadResult conclude() {
    long nowPs = cluster.engine().nowPs();
    List<ProgramResult> results = new ArrayList<>();
    for (StartedProgram each : programs) {
      each.program().abandon();
      ProgramResult result = each.result();
      results.add(result);
      printed.put(result.stdout(), each.output());
      printed.put(result.stderr(), each.errors());
    }
    Map<String, Double> metrics =
        plan.metrics.in(
            List.copyOf(printed.values()),
            problem -> remarks.add(wording.text().noMetric(problem, nowPs)));
    WorkloadExtras.Builder extras = new WorkloadExtras.Builder();
    extras.programs = results;
    extras.metrics = metrics.isEmpty() ? null : metrics;
    WorkloadResult result =
        queues.conclude(
            isFinished(), isFinished() ? meter().lastPolledPs() : nowPs, extras.build());
    noteErrorCompletions(result);
    return result;
  }

  /** Programs flush their QPs as they close them, which is not worth a finding. */
  private void noteErrorCompletions(WorkloadResult result) {
    List<String> usual = List.of(Status.SUCCESS.name(), Status.WR_FLUSH_ERR.name());
    if (!usual.containsAll(result.statuses().keySet())) {
      meter().failures().forEach(each -> remarks.add(RealProgramText.asWarning(each)));
    }
  }

  @Override
  public boolean judgesOverrunOf(AdapterView adapter, int cqn) {
    return queues.hasMadeCq(adapter, cqn);
  }

  @Override
  public Map<String, String> printed() {
    return printed;
  }

  @Override
  public List<Finding> failures() {
    return wording.failures();
  }

  @Override
  public List<Finding> findings() {
    List<Finding> all = new ArrayList<>(remarks);
    if (!isFinished() && !hasExplainedStall) {
      all.addAll(wording.unfinished(cluster.engine().nowPs(), Unfinished.OUT_OF_TIME));
    }
    all.addAll(wording.notices());
    if (cluster.verifyData()) {
      all.add(wording.text().unverified());
    }
    all.addAll(queues.retransmissionMismatches());
    all.addAll(OrderReview.of(plan.qp, meter(), cluster.fabric()));
    plan.variables.unused().forEach(name -> all.add(wording.text().unusedVariable(name)));
    return all;
  }

  @Override
  public Optional<Verdict> verdict() {
    return queues.verdict();
  }
}
