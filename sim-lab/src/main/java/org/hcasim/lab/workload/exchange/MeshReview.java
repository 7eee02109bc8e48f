package org.hcasim.lab.workload.exchange;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.hca.host.cpu.CpuActivity;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.verdict.review.QueueFacts;
import org.hcasim.lab.verdict.review.Stall;
import org.hcasim.lab.verdict.wording.StallText;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Worker;

/** What a verdict and a stall report need to know of a {@link Mesh} that has connections. */
public record MeshReview(Mesh mesh) {
  /** The most kinds of connection that a verdict looks at. */
  private static final int JUDGED_KINDS = 8;

  private record Side(String group, Reactor.Duty duty) {
    static Side of(Duplex end) {
      return new Side(end.site.groupPath(), end.thread.duty);
    }
  }

  /** The first connection stands for all in what was granted. */
  public QueueFacts facts() {
    Mesh.Ends first = mesh.connections().get(0);
    return new QueueFacts(
        mesh.threads().stream()
            .filter(thread -> thread.duty != Reactor.Duty.SERVES)
            .mapToInt(thread -> thread.ends.size())
            .max()
            .orElse(0),
        mesh.mostThreads(Reactor.Duty.SERVES),
        first.near().parts.endpoint().qp.granted(),
        first.far().parts.endpoint().qp.granted(),
        mesh.spec.depth(),
        first.near().thread.cqs.get(0).queue.grantedEntries(),
        false,
        false);
  }

  /**
   * Both directions of the connections most likely to hold the limit. For each two groups of hosts,
   * those are the one whose QPs were least idle, and the one whose threads computed most.
   */
  public List<FlowMeter> judgedFlows() {
    Map<List<Side>, List<Mesh.Ends>> kinds = new LinkedHashMap<>();
    for (Mesh.Ends ends : mesh.connections()) {
      kinds
          .computeIfAbsent(
              List.of(Side.of(ends.near()), Side.of(ends.far())), k -> new ArrayList<>())
          .add(ends);
    }
    return kinds.values().stream()
        .limit(JUDGED_KINDS)
        .flatMap(
            kind -> Stream.of(most(kind, MeshReview::activity), most(kind, MeshReview::computedPs)))
        .distinct()
        .flatMap(ends -> Stream.of(ends.near().meter(), ends.far().meter()))
        .toList();
  }

  public Set<Worker> servingThreads() {
    return mesh.threads().stream()
        .filter(thread -> thread.duty == Reactor.Duty.SERVES)
        .flatMap(thread -> thread.workers.stream())
        .collect(Collectors.toSet());
  }

  /** Present if requests waited for room in some send queue for most of the time. */
  public Optional<WorkloadLimits.Limit> fullSendQueue(long untilPs) {
    String key = mesh.meter.path() + ".qp.max_send_wr";
    return mesh.ends()
        .filter(end -> 2 * end.fullPs(untilPs) > Math.max(0, untilPs - mesh.spec.startPs()))
        .max(Comparator.comparingLong(end -> end.fullPs(untilPs)))
        .map(
            end ->
                new WorkloadLimits.Limit(
                    "requests wait for the %s entries of the send queue of %s"
                        .formatted(end.capacity(), end.meter().name()),
                    Remedy.list(
                        Remedy.software(
                            KeyChange.to(key, Unit.NONE, end.capacity(), 4L * end.capacity())))));
  }

  /** The cause of a stall, if it lies in a QP, a CQ, the fabric or a host that has stopped. */
  public Optional<Stall> stall() {
    boolean holdsEvents = mesh.plan.holdsEvents();
    StallText.Because unpolled =
        holdsEvents
            ? StallText.Because.moderation(mesh.spec.cq().moderation().count())
            : StallText.Because.CQ_EXHAUSTED;
    StallText.Because noReceives =
        mesh.spec.receiver().depth() == 0
            ? StallText.Because.NO_RECEIVES
            : holdsEvents ? unpolled : StallText.Because.NO_MORE_RECEIVES;
    return mesh.ends()
        .sorted(
            Comparator.comparing(end -> end.meter().source().view().rnrNaksSinceProgress() == 0))
        .flatMap(end -> Stall.ofQpOrHost(end.meter(), noReceives).stream())
        .findFirst()
        .or(
            () ->
                mesh.ends()
                    .filter(Duplex::awaitsPoll)
                    .findFirst()
                    .map(end -> new Stall(end.meter(), StallText.poll(unpolled))));
  }

  private static Mesh.Ends most(List<Mesh.Ends> connections, ToLongFunction<Duplex> measure) {
    return Collections.max(
        connections,
        Comparator.comparingLong(
            ends -> Math.max(measure.applyAsLong(ends.near()), measure.applyAsLong(ends.far()))));
  }

  private static long activity(Duplex end) {
    QpView qp = end.meter().source().view();
    return Stream.of(Wait.values())
        .filter(wait -> wait != Wait.IDLE && wait != Wait.NOT_READY)
        .mapToLong(qp::waitedPs)
        .sum();
  }

  private static long computedPs(Duplex end) {
    return end.thread.workers.get(0).thread().spentPs(CpuActivity.APPLICATION);
  }
}
