package org.hcasim.lab.workload.program;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Finding;
import org.hcasim.core.param.Names;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Task;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.workload.Stage;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.wording.StallText;
import org.hcasim.lab.verdict.wording.Vocabulary;
import org.hcasim.lab.workload.meter.CriticalPath;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.OperationMeter;
import org.hcasim.lab.workload.meter.Workload;
import org.hcasim.lab.workload.meter.WorkloadEnd;

/**
 * A workload written in Java. Each send request that it posts is a message, and it has finished
 * when every one of its tasks has returned DONE. Its tasks may share state, so its run has one
 * partition.
 */
public final class JavaProgram implements Workload {
  private final Cluster cluster;
  private final MeteredQueues queues;
  private final Runnable onFinished;
  private final WorkloadEnd end;
  private final OperationMeter operations = new OperationMeter(0, 0);
  private int started;
  private int ended;

  public JavaProgram(int number, Cluster cluster, MeteredQueues queues, Runnable onFinished) {
    this.cluster = cluster;
    this.queues = queues;
    this.onFinished = onFinished;
    this.end = new WorkloadEnd(cluster.engine(), number, this::finished);
  }

  /** Opens one of the host's adapters. What is posted through the context is metered. */
  public Context open(Host host, Adapter adapter) {
    return open(host, adapter, AddressSpace.ofHost(host.memory()));
  }

  /** The same for a process with addresses of its own. */
  public Context open(Host host, Adapter adapter, AddressSpace process) {
    return queues.open(host, adapter, process);
  }

  public void start(Host host, Task task, long startPs) {
    started++;
    end.expect(1);
    Task counted =
        cpu -> {
          Task.Next next = task.step(cpu);
          if (next == Task.Next.DONE) {
            ended++;
            end.finishOne(host.scheduler().nowPs());
          }
          return next;
        };
    queues.start(host, counted, startPs);
  }

  /** Records an operation whose steps ended at these times. */
  public void recordOperation(Host host, String name, long startPs, long[] stepEndsPs) {
    long[] stepsPs = new long[stepEndsPs.length];
    Arrays.setAll(stepsPs, i -> stepEndsPs[i] - (i == 0 ? startPs : stepEndsPs[i - 1]));
    if (stepsPs.length == 0
        || startPs < 0
        || Longs.min(stepsPs) < 0
        || Longs.max(stepEndsPs) > host.processor().nowPs()) {
      throw new BadInputException(
          "the operation %s needs its start and then at least its end, in order and no later than now (%s ps), not %s and %s"
              .formatted(
                  Names.quote(name),
                  host.processor().nowPs(),
                  startPs,
                  Arrays.toString(stepEndsPs)));
    }
    operations.declare(name);
    operations
        .recorder(host)
        .end(
            name,
            CriticalPath.from(startPs).until(Longs.max(stepEndsPs), Stage.POST),
            0,
            0,
            stepsPs);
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
    return started == 0 ? 1 : (double) ended / started;
  }

  @Override
  public List<Finding> explainStall() {
    return List.of(
        queues
            .explainStuckRequest()
            .orElseGet(
                () ->
                    StallText.idleTasks(
                        meter().path(), started - ended, cluster.engine().nowPs())));
  }

  @Override
  public Vocabulary vocabulary() {
    return Vocabulary.JAVA;
  }

  @Override
  public long longestNapPs() {
    return MeteredQueues.MAX_MODERATION_PS;
  }

  @Override
  public WorkloadResult conclude() {
    long durationPs = Math.max(meter().durationPs(), operations.lastEndPs());
    WorkloadExtras.Builder extras = new WorkloadExtras.Builder();
    extras.operations = operations.results(durationPs);
    return queues.conclude(isFinished(), untilPs(), extras.build());
  }

  @Override
  public Optional<Verdict> verdict() {
    return queues.verdict();
  }

  @Override
  public List<Finding> findings() {
    return List.of();
  }

  private void finished() {
    queues.judgeOnce(untilPs());
    onFinished.run();
  }

  private long untilPs() {
    return Math.min(endPs(), cluster.engine().nowPs());
  }
}
