package org.hcasim.lab.verdict.probe.host;

import static org.hcasim.core.Format.wholePercent;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.cpu.CpuActivity;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/** The CPU threads that post and poll at each end. */
public final class ThreadProbe implements Probe {
  private static final List<CpuActivity> WORK =
      Stream.of(CpuActivity.values()).filter(CpuActivity::isWork).toList();

  /** A remedy can raise the rate four times, which a receiving thread this busy cannot follow. */
  private static final double OUTRUN_SHARE = 0.25;

  private static final double SOON_FULL = 0.75;

  /** From this share on, a remedy may relieve a thread, as the limit or together with it. */
  private static final double SELDOM_ASLEEP = 0.65;

  private static final double MUCH_OF_RUN = 0.25;
  private static final int USUAL_WQE_BYTES = 64;

  private final Totals totals;

  public ThreadProbe(Totals totals) {
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    flow.source().threads().forEach(thread -> evidence.accept(sender(flow, thread)));
    flow.target().threads().forEach(thread -> report(flow, receiver(flow, thread), evidence));
    if (mayOversleep(flow)) {
      evidence.accept(
          new Evidence(
              Resource.UNKNOWN,
              Evidence.Role.AT_RISK,
              flow.source().atHost(),
              0,
              "A thread that goes to sleep at another time may lose more than a change gains",
              Remedy.list(flow.adjust(Adjustment.BUSY_POLLING))));
    }
    if (flow.target().threads().stream().anyMatch(thread -> busy(flow, thread) >= OUTRUN_SHARE)) {
      evidence.accept(outrun(flow, Adjustment.SHORT_RNR_WAIT));
    }
    evidence.accept(outrun(flow, Adjustment.RECEIVES_FOR_WINDOW));
  }

  private static void report(JudgedFlow flow, Evidence receiver, Consumer<Evidence> evidence) {
    if (flow.feelsReceiver()) {
      evidence.accept(receiver);
      return;
    }
    evidence.accept(receiver.as(Evidence.Role.UNFELT));
    if (flow.limits().isAnswered() && receiver.share() >= SOON_FULL) {
      evidence.accept(receiver.as(Evidence.Role.AT_RISK));
    }
  }

  /**
   * A thread that is now too busy to sleep would start to, or one more sleep is much of the run.
   */
  private boolean mayOversleep(JudgedFlow flow) {
    ScenarioKeys keys = flow.keys();
    String path = flow.workload().path();
    long sleepPs =
        keys.amount(flow.source().key("cpu.wakeup"), Unit.TIME)
            + keys.amount(path + ".cq.moderation.period", Unit.TIME);
    boolean seldomAsleep =
        flow.source().threads().stream().anyMatch(thread -> busy(flow, thread) >= SELDOM_ASLEEP);
    return keys.text(path + ".completion").equals("event")
        && ((seldomAsleep && 2 * sleepPs > flow.workload().tripPs())
            || flow.share(sleepPs) > MUCH_OF_RUN);
  }

  /** A list is not pushed with its doorbell, and a QP has one fetch of WQEs under way at a time. */
  private static boolean listsGain(JudgedFlow flow) {
    End source = flow.source();
    long wqesPerFetch =
        flow.keys().amount(source.key("adapter.fetch_batch"), Unit.SIZE) / USUAL_WQE_BYTES;
    long fetchPs = flow.keys().amount(source.key("pcie.latency"), Unit.TIME);
    double postsPerFetch =
        (double) flow.workload().messages()
            / flow.flowsOfWorkload()
            * fetchPs
            / Math.max(1, flow.workload().spanPs());
    // uDAPL has no call that posts a list.
    return !flow.keys().text(source.key("driver")).equals("udapl")
        && postsPerFetch < wqesPerFetch / 2.0;
  }

  private static Evidence outrun(JudgedFlow flow, Adjustment guard) {
    return new Evidence(
        Resource.RETRANSMIT,
        Evidence.Role.AT_RISK,
        flow.target().atHost(),
        0,
        "A faster sender may outrun the receiver, and then waits after each RNR NAK",
        Remedy.list(flow.adjust(guard)));
  }

  private Evidence sender(JudgedFlow flow, CpuThread thread) {
    End source = flow.source();
    Optional<Remedy> threads = flow.adjust(Adjustment.MORE_THREADS);
    Optional<Remedy> lists = flow.adjust(Adjustment.LONGER_LISTS);
    Optional<Remedy> signals = flow.adjust(Adjustment.FEWER_SIGNALS);
    Optional<Remedy> larger = flow.adjust(Adjustment.LARGER_MESSAGES);
    Optional<Remedy> postCost = faster(flow, source, "cpu.post_cost");
    Limit work =
        switch (mainActivity(thread)) {
          case LOCK ->
              new Limit(
                  "on locks that other threads held",
                  Remedy.list(
                      flow.adjust(Adjustment.UNSHARED_QUEUES),
                      faster(flow, source, "cpu.lock_handoff"),
                      lists));
          case COPY ->
              new Limit(
                  "copying payload and WQEs",
                  Remedy.list(
                      threads,
                      flow.adjust(Adjustment.NO_INLINE),
                      faster(flow, source, "cpu.copy_cost")));
          case POLL ->
              new Limit(
                  "polling", Remedy.list(signals, threads, faster(flow, source, "cpu.poll_cost")));
          case DOORBELL ->
              new Limit(
                  "ringing doorbells",
                  // A list holds only messages of one QP that are due together, as few of a trace's
                  // are.
                  flow.keys().has(flow.workload().path() + ".trace")
                      ? Remedy.list(postCost, threads, lists, signals)
                      : listsGain(flow)
                          ? Remedy.list(lists, threads, postCost, signals, larger)
                          : Remedy.list(threads, postCost, lists, signals, larger));
          case APPLICATION -> flow.limits().application();
          default -> new Limit("writing requests", Remedy.list(threads, postCost, signals, larger));
        };
    double busy = busy(flow, thread);
    String cause =
        "A sending thread of %s is busy %s of the time, mostly %s"
            .formatted(source.atHost().name(), wholePercent(busy), work.reason());
    return Evidence.busy(Resource.CPU, source.atHost(), busy, cause, work.remedies());
  }

  private Evidence receiver(JudgedFlow flow, CpuThread thread) {
    End target = flow.target();
    CpuActivity activity = mainActivity(thread);
    boolean serving = activity == CpuActivity.APPLICATION;
    Optional<Remedy> threads = flow.adjust(Adjustment.MORE_RECEIVER_THREADS);
    String cost =
        switch (activity) {
          case POLL -> "cpu.poll_cost";
          case POST_RECEIVE -> "cpu.recv_post_cost";
          default -> "cpu.post_cost";
        };
    List<Remedy> remedies =
        Remedy.list(
            threads, serving ? flow.adjust(Adjustment.FASTER_SERVICE) : faster(flow, target, cost));
    double busy = busy(flow, thread);
    String cause =
        "A receiving thread of %s is busy %s of the time, %s"
            .formatted(
                target.atHost().name(),
                wholePercent(busy),
                serving ? "mostly serving requests" : "polling and posting");
    return Evidence.busy(Resource.RECEIVER, target.atHost(), busy, cause, remedies);
  }

  private static Optional<Remedy> faster(JudgedFlow flow, End end, String cost) {
    return Remedy.hardware(flow.keys().halve(end.key(cost), Unit.TIME));
  }

  private double busy(JudgedFlow flow, CpuThread thread) {
    return flow.share(WORK.stream().mapToLong(each -> totals.spentPs(thread, each)).sum());
  }

  private CpuActivity mainActivity(CpuThread thread) {
    return Collections.max(WORK, Comparator.comparingLong(each -> totals.spentPs(thread, each)));
  }
}
