package org.hcasim.lab.verdict.probe.queue;

import static org.hcasim.core.Format.wholePercent;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;

/**
 * What would shorten each stage of a message's latency. These delays use up no resource, so they
 * are never a verdict. {@code advise} tries them for a latency, and for a window that is too small.
 */
public final class StageProbe implements Probe {
  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    End source = flow.source();
    End target = flow.target();
    Optional<Remedy> nearerBuses =
        Remedy.hardware(
            keys.halve(source.key("pcie.latency"), Unit.TIME),
            keys.halve(target.key("pcie.latency"), Unit.TIME));
    Optional<Remedy> polling = flow.adjust(Adjustment.BUSY_POLLING);
    Optional<Remedy> fewer = flow.adjust(Adjustment.FEWER_IN_FLIGHT);
    Stages stages = new Stages(flow, evidence);
    stages.report(
        Resource.CPU,
        List.of("post"),
        Remedy.list(
            flow.adjust(Adjustment.SINGLE_POSTS),
            Remedy.hardware(keys.halve(source.key("cpu.post_cost"), Unit.TIME))));
    stages.report(
        Resource.BUS,
        List.of("doorbell", "wqe_fetch", "payload_dma", "cqe"),
        Remedy.list(
            flow.adjust(Adjustment.INLINE),
            Remedy.setting(
                keys.set(source.key("adapter.blueflame"), "true"),
                keys.set(source.key("adapter.prefer_blueflame"), "true")),
            Remedy.setting(keys.set(source.key("adapter.push"), "true")),
            nearerBuses));
    stages.report(Resource.WINDOW, List.of("queue", "transmit"), Remedy.list(fewer));
    stages.report(
        Resource.LINK,
        List.of("network", "ack"),
        Remedy.list(
            polling,
            fewer,
            Remedy.setting(keys.set("fabric.forwarding", "cut_through")),
            flow.adjust(Adjustment.OTHER_SERVICE_LEVEL)
                .filter(unused -> keys.count("workloads") > 1),
            Remedy.hardware(keys.halve("fabric.link_delay", Unit.TIME)),
            Remedy.hardware(keys.halve("fabric.switch_delay", Unit.TIME))));
    stages.report(
        Resource.RECEIVER,
        List.of("responder"),
        Remedy.list(
            polling,
            flow.adjust(Adjustment.FASTER_SERVICE),
            Remedy.setting(keys.set(target.key("adapter.scatter_to_cqe"), "true")),
            nearerBuses));
    stages.report(
        Resource.CPU,
        List.of("cqe", "poll"),
        Remedy.list(polling, flow.adjust(Adjustment.EVERY_SIGNAL), fewer));
  }

  private record Stages(JudgedFlow flow, Consumer<Evidence> evidence) {
    void report(Resource resource, List<String> names, List<Remedy> remedies) {
      double share = flow.workload().latencyShare(names);
      String cause =
          "%s of the mean latency is spent in %s"
              .formatted(wholePercent(share), String.join(", ", names));
      evidence.accept(
          new Evidence(resource, Role.DELAY, flow.source().atHost(), share, cause, remedies));
    }
  }
}
