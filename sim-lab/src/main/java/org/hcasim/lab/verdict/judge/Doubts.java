package org.hcasim.lab.verdict.judge;

import java.util.Optional;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.lab.verdict.Doubt;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.WorkloadFacts;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.RunFlows;
import org.hcasim.lab.verdict.probe.Totals;
import org.hcasim.lab.verdict.probe.fabric.LinkKeys;

/** The runs from which the effect of a change cannot be foretold. Their verdict names no values. */
record Doubts(Verdict verdict, JudgedFlow flow, Fabric fabric, Totals totals, RunFlows flows) {
  /** With fewer, the rate depends more on the first and the last message than on any resource. */
  private static final int FEW_MESSAGES = 30;

  private static final int FEW_TRIPS = 3;

  /**
   * The first trip finds the caches cold, and the last drains the window. A change may halve them.
   */
  private static final int FEW_TRIPS_OF_STREAM = 6;

  /** From this chance of loss on, a run is likely to lose a packet that only a timeout recovers. */
  private static final double LIKELY_LOSS = 0.001;

  /** Messages that spend less of their latency than this in queues lose little to other traffic. */
  private static final double NOTABLE_QUEUEING = 0.2;

  /** A remedy can raise the rate four times. */
  private static final double NO_ROOM_TO_GROW = 0.25;

  private static final double SATURATED = 0.95;

  Optional<Doubt> find() {
    if (flow.workload().messages() == 0
        || verdict.remedies().stream().allMatch(each -> each.changes().isEmpty())) {
      return Optional.empty();
    }
    return ofChance()
        .or(this::ofOtherTraffic)
        .map(reason -> new Doubt(reason, Optional.empty()))
        .or(() -> ofLength().map(reason -> new Doubt(reason, flow.limits().longerRun())))
        .or(() -> ofDiscards().map(reason -> new Doubt(reason, Optional.empty())));
  }

  private Optional<String> ofChance() {
    Evidence limit = verdict.limit();
    ScenarioKeys keys = flow.keys();
    if (limit.resource() != Resource.RETRANSMIT && losesPackets() && flow.limits().isAnswered()) {
      return Optional.of(
          "Any change would also change which packets are lost, and that may outweigh it");
    }
    boolean ofFault =
        verdict.remedies().get(0).changes().stream()
            .anyMatch(each -> each.path().startsWith("faults"));
    // A fault at time 0 that drops nothing only shapes the fabric.
    boolean struck =
        keys.items("faults").stream()
            .filter(
                fault ->
                    keys.amount(fault + ".at", Unit.TIME) > 0
                        || !keys.has(fault + ".link")
                        || fabric.hasDropped())
            .anyMatch(fault -> keys.amount(fault + ".at", Unit.TIME) <= fabric.engine().nowPs());
    if (struck && !ofFault && limit.role() != Role.RETRYING) {
      return Optional.of("Any change would also change what is under way when the faults strike");
    }
    if (limit.resource() != Resource.RETRANSMIT && reordersIntoRetries()) {
      return Optional.of(
          "Any change would also change which packets overtake others and are sent again");
    }
    return Optional.empty();
  }

  private Optional<String> ofOtherTraffic() {
    Evidence limit = verdict.limit();
    if (hasDcqcn() && limit.resource() != Resource.CONGESTION && !isAlone()) {
      return Optional.of(
          "Any change would also change how DCQCN shares the links with other workloads");
    }
    if (hasDcqcn() && limit.role() == Role.STARVED && fabric.counters().ecnMarks() > 0) {
      return Optional.of(
          "DCQCN already slows some flows, and more in flight would bring more marks");
    }
    if (hasDcqcn()
        && limit.resource() != Resource.LINK
        && limit.resource() != Resource.CONGESTION
        && mayOverloadItsPath()) {
      return Optional.of(
          "No answer paces this sender, so a faster one may overload its path and set off DCQCN");
    }
    boolean ofHost =
        limit.resource() == Resource.BUS
            || limit.resource() == Resource.MEMORY
            || limit.role() == Role.BACKED_UP;
    if (ofHost && othersUseItsHosts()) {
      return Optional.of("Other workloads may use it too, and may take all that a change adds");
    }
    if (!isAlone()
        && limit.role() == Role.BUSY
        && limit.resource() != Resource.CPU
        && flow.workload().queueingShare() < NOTABLE_QUEUEING) {
      return Optional.of("Its messages hardly queue, so that load may be another workload's");
    }
    return Optional.empty();
  }

  /**
   * A message that finds no receive does not cross the receiver's bus, which a remedy at most
   * doubles.
   */
  private Optional<String> ofDiscards() {
    String path = flow.workload().path();
    if (flow.limits().isAnswered()
        || !verdict.remedies().get(0).changes(path + ".receiver.depth")) {
      return Optional.empty();
    }
    long dropped =
        flows
            .activeSince(0)
            .filter(each -> each.workload().equals(path))
            .map(each -> each.target().view())
            .distinct()
            .mapToLong(QpView::droppedMessages)
            .sum();
    double kept = 1 - JudgedFlow.share(dropped, flow.workload().messages());
    double busiest =
        verdict.evidence().stream()
            .filter(
                each ->
                    each.role() == Role.BUSY
                        && each.resource() == Resource.BUS
                        && flow.target().has(each.where()))
            .mapToDouble(Evidence::share)
            .reduce(unfeltShare(), Math::max);
    return dropped > 0 && busiest > 2 * kept
        ? Optional.of(
            "The receiver keeps up only because it drops messages; with more receives, it would hold the sender back")
        : Optional.empty();
  }

  private Optional<String> ofLength() {
    Evidence limit = verdict.limit();
    WorkloadFacts workload = flow.workload();
    if (hasDcqcn() && unfeltShare() >= SATURATED) {
      return Optional.of(
          "Switch buffers hold what the receiver cannot take, so the run is too short to show the rate that DCQCN would allow");
    }
    Remedy first = verdict.remedies().get(0);
    if (first.changes(workload.path() + ".messages_per_qp")
        || first.changes(workload.path() + ".duration")) {
      return Optional.of("One burst can be faster or slower than the rate that lasts");
    }
    if (limit.role() == Role.RETRYING && verdict.busiestShare() < SATURATED) {
      return Optional.empty();
    }
    if (limit.role() != Role.OFFERING && flow.limits().carriedShare().orElse(0) >= 1) {
      return Optional.of(
          "It carries about the load that is offered, and the run is too short to show whether its backlog would last");
    }
    boolean full = limit.role() == Role.BUSY && limit.share() >= SATURATED && isAlone();
    if (workload.messages() < FEW_MESSAGES && !full) {
      return Optional.of(
          "With %s measured, the run is too short to show what would help"
              .formatted(Format.count(workload.messages(), "message")));
    }
    boolean hardwareIsFull = full && limit.resource() != Resource.CPU;
    if (hasFewTrips()
        && limit.role() != Role.RETRYING
        && limit.resource() != Resource.BUFFER
        && !hardwareIsFull) {
      return Optional.of(
          "The run lasts only a few times a message's latency, which is too short to show what would help");
    }
    return Optional.empty();
  }

  private boolean hasFewTrips() {
    WorkloadFacts workload = flow.workload();
    // A run of a set duration ends by draining its window, however long that takes.
    if (flow.keys().has(workload.path() + ".duration")
        && workload.spanPs() < FEW_TRIPS * workload.medianLatencyPs()) {
      return true;
    }
    // A trace or a program is as long as it is, so its start and end belong to it.
    return flow.limits().longerRun().filter(each -> !each.changes().isEmpty()).isPresent()
        && !flow.limits().flowsWaitForEachOther()
        && verdict.remedies().get(0).kind() != Remedy.Kind.MEASUREMENT
        && workload.spanPs() < FEW_TRIPS_OF_STREAM * workload.tripPs();
  }

  /** The busiest of the receiver's hardware, if the sender has not had to wait for it. */
  private double unfeltShare() {
    return verdict.evidence().stream()
        .filter(each -> each.role() == Role.UNFELT)
        .filter(each -> each.resource() != Resource.RECEIVER && each.resource() != Resource.LINK)
        .mapToDouble(Evidence::share)
        .max()
        .orElse(0);
  }

  private boolean mayOverloadItsPath() {
    return !flow.limits().isAnswered()
        && (unfeltShare() >= NO_ROOM_TO_GROW
            || new LinkKeys(fabric, flow.keys())
                .path(flow.source(), flow.target()).stream()
                    .anyMatch(link -> flow.share(totals.busyPs(link)) >= NO_ROOM_TO_GROW));
  }

  private boolean isAlone() {
    return flow.keys().count("workloads") <= 1;
  }

  private boolean othersUseItsHosts() {
    return !isAlone()
        && flows
            .activeSince(fabric.engine().nowPs() - flow.workload().spanPs())
            .filter(other -> !other.workload().equals(flow.workload().path()))
            .flatMap(other -> Stream.of(other.source(), other.target()))
            .map(qp -> qp.site().host())
            .anyMatch(
                host ->
                    host.equals(flow.source().site().host())
                        || host.equals(flow.target().site().host()));
  }

  private boolean hasDcqcn() {
    return flow.keys().text("fabric.congestion_control").equals("dcqcn");
  }

  private boolean reordersIntoRetries() {
    return flow.keys().text("fabric.routing").equals("spray")
        && flow.source().qp().retransmittedPackets() + flow.target().qp().retransmittedPackets()
            > 0;
  }

  private boolean losesPackets() {
    ScenarioKeys keys = flow.keys();
    return keys.text("fabric.flow_control").equals("none")
        || Stream.concat(Stream.of("fabric"), keys.items("fabric.links").stream())
            .anyMatch(owner -> keys.number(owner + ".loss", Unit.FRACTION) >= LIKELY_LOSS);
  }
}
