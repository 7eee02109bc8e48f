package org.hcasim.lab.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.core.param.Params;
import org.hcasim.core.stat.Counters;
import org.hcasim.fabric.report.WatchedLink;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.host.bus.BusUse;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.HostLabels;
import org.hcasim.lab.result.FindingEntry;
import org.hcasim.lab.result.HostGroupResult;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.RunResult;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.workload.RunReport;
import org.hcasim.lab.workload.WorkloadReport;
import org.hcasim.lab.workload.Workloads;
import org.hcasim.lab.workload.spec.Pattern;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** Gathers what each part reports into {@code result.json}. */
final class ResultBuilder {
  private ResultBuilder() {}

  static Result build(Scenario scenario, Cluster cluster, Workloads started) {
    RunReport report = started.finish();
    ObjectNode filled = scenario.toJson().set("workloads", keysOf(started));
    HostLabels labels = new HostLabels(filled);
    RunResult fields =
        new RunResult(
            Result.FORMAT,
            report.outcome(),
            Time.toNs(Math.min(started.endPs(), scenario.spec().timeLimitPs())),
            Result.revisionField(),
            mapValues(report.workloads(), each -> each.result().reworded(labels::addedTo)),
            mapValues(cluster.groups(), ResultBuilder::counters),
            cluster.fabric().report().with(watched(cluster, report, started)),
            findings(scenario, cluster, report).stream()
                .map(each -> each.reworded(labels::addedTo))
                .toList(),
            filled);
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    Map<String, String> printed = new LinkedHashMap<>();
    report
        .workloads()
        .forEach(
            (name, workload) -> {
              workload.verdict().ifPresent(verdict -> verdicts.put(name, verdict));
              printed.putAll(workload.printed());
            });
    return Result.of(
        fields, mapValues(report.workloads(), WorkloadReport::latencyNs), verdicts, printed);
  }

  private static ObjectNode keysOf(Workloads started) {
    ObjectNode all = (ObjectNode) Params.toJson(started.specs());
    for (JsonNode keys : all) {
      if (keys.has("programs")) {
        ((ObjectNode) keys)
            .retain(WorkloadSpec.KEYS_OF_PROGRAMS)
            .withObjectProperty("qp")
            .retain("retransmit");
      }
    }
    return all;
  }

  private static List<WatchedLink> watched(Cluster cluster, RunReport report, Workloads started) {
    Set<String> named =
        report.workloads().values().stream()
            .map(workload -> workload.result().bottleneck())
            .filter(Objects::nonNull)
            .map(Bottleneck::where)
            .filter(where -> where.contains(" -> "))
            .collect(Collectors.toSet());
    return cluster.fabric().watch().report(named, started.firstMeasuredPs());
  }

  private static <A, B> ImmutableMap<String, B> mapValues(Map<String, A> map, Function<A, B> f) {
    return ImmutableMap.copyOf(Maps.transformValues(map, f::apply));
  }

  private static HostGroupResult counters(List<Host> group) {
    AdapterCounters sums = new AdapterCounters();
    long readBytes = 0;
    long writeBytes = 0;
    for (Host host : group) {
      for (Adapter adapter : host.adapters()) {
        Counters.add(sums, adapter.view().counters());
        BusUse bus = adapter.view().busUse();
        readBytes += bus.dmaReadBytes();
        writeBytes += bus.dmaWriteBytes();
      }
    }
    return new HostGroupResult(new HostGroupResult.Totals(sums, readBytes, writeBytes));
  }

  private static AdapterWork workOf(List<Host> hosts) {
    AdapterWork work = new AdapterWork();
    hosts.forEach(host -> host.adapters().forEach(adapter -> work.add(adapter.view().work())));
    return work;
  }

  private static boolean runsCollective(Scenario scenario, String group) {
    return scenario.spec().workloads().values().stream()
        .filter(workload -> workload.pattern() == Pattern.COLLECTIVE)
        .anyMatch(
            workload ->
                requireNonNull(workload.from()).groupIn(scenario.hosts().keySet()).equals(group));
  }

  /** The most serious come first. */
  private static List<FindingEntry> findings(Scenario scenario, Cluster cluster, RunReport report) {
    List<Finding> all = new ArrayList<>(report.findings());
    List<Verdict> verdicts =
        report.workloads().values().stream().flatMap(each -> each.verdict().stream()).toList();
    for (HostGroup group : scenario.hosts().values()) {
      CeilingReview.of(group, scenario.fabric(), verdicts).ifPresent(all::add);
    }
    all.addAll(ScenarioReview.of(scenario, cluster.engine().nowPs()));
    Map<HostGroup, List<Host>> groups =
        Maps.toMap(
            scenario.hosts().values(), group -> requireNonNull(cluster.groups().get(group.name())));
    groups.forEach(
        (group, hosts) ->
            all.addAll(HostReview.of(group, hosts, runsCollective(scenario, group.name()))));
    List<WorkloadResult> results =
        report.workloads().values().stream().map(WorkloadReport::result).toList();
    groups.forEach(
        (group, hosts) ->
            all.addAll(FitReview.of(group, workOf(hosts), scenario.fabric(), results)));
    // A program can use the adapter in ways that the review does not follow.
    if (!scenario.hasPrograms()
        && scenario.spec().workloads().keySet().containsAll(report.workloads().keySet())) {
      groups.forEach((group, hosts) -> all.addAll(AdapterKeyReview.of(group, workOf(hosts))));
    }
    return all.stream()
        .distinct()
        .sorted(Comparator.comparing(Finding::kind))
        .map(FindingEntry::of)
        .toList();
  }
}
