package org.hcasim.lab.importer.subnet;

import static org.hcasim.lab.importer.subnet.UsableSubnet.isSwitch;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.topology.CableList;
import org.hcasim.lab.importer.draft.Remarks;
import org.hcasim.lab.importer.draft.ScenarioDraft;
import org.hcasim.lab.importer.read.AdapterProduct;
import org.hcasim.lab.importer.read.CableSpeed;
import org.hcasim.lab.importer.read.Subnet;
import org.hcasim.lab.importer.read.Subnet.CableEnd;
import org.hcasim.lab.importer.read.Subnet.NodeRole;
import org.hcasim.lab.importer.read.Subnet.SubnetCable;
import org.jspecify.annotations.Nullable;

/** Writes a subnet's hosts, its cables and a workload that crosses it into a scenario. */
public final class SubnetDraft {
  static final String GROUP = "node";

  /** The workload has about this many messages, so that a first run takes seconds. */
  private static final int MESSAGES = 20_000;

  private static final int FEWEST_MESSAGES_PER_QP = 16;
  private static final int MOST_MESSAGES_PER_QP = 2_000;

  private record HostShape(String profile, int adapters, int portsPerAdapter) {
    int ports() {
      return adapters * portsPerAdapter;
    }
  }

  private record NamedGroup(String name, HostShape shape, List<SubnetHost> hosts) {}

  private final ScenarioDraft draft;
  private final Remarks remarks;
  private final UsableSubnet usable;
  private final SwitchNames switches;

  public SubnetDraft(Subnet subnet, ScenarioDraft draft) {
    this.draft = draft;
    remarks = draft.remarks;
    List<SubnetCable> cables =
        subnet.cables().stream().filter(SubnetDraft::carriesTraffic).toList();
    List<CableEnd> adapterPorts = UsableSubnet.ends(cables).filter(end -> !isSwitch(end)).toList();
    usable = UsableSubnet.of(cables, HostGrouping.hosts(adapterPorts, remarks), remarks);
    switches =
        new SwitchNames(
            UsableSubnet.ends(usable.cables())
                .filter(UsableSubnet::isSwitch)
                .map(CableEnd::node)
                .distinct()
                .toList());
    if (switches.count() > CableList.MOST_SWITCHES) {
      throw new BadInputException(
          "the subnet's %s switches are past the limit of %s"
              .formatted(switches.count(), CableList.MOST_SWITCHES));
    }
    describe(subnet);
    new CableReview(usable, switches, remarks).review();
  }

  private static boolean carriesTraffic(SubnetCable cable) {
    return !cable.a().node().guid().equals(cable.b().node().guid())
        && UsableSubnet.ends(List.of(cable))
            .allMatch(end -> isSwitch(end) || end.node().role() == NodeRole.ADAPTER);
  }

  private void describe(Subnet subnet) {
    remarks.read(
        "A subnet of %s, %s %s and %s."
            .formatted(
                Format.count(usable.hosts().size(), "host"),
                Format.count(switches.count()),
                switches.count() == 1 ? "switch" : "switches",
                Format.count(usable.cables().size(), "cable")));
    leftOut(
        count(subnet, NodeRole.AGGREGATION),
        "aggregation node",
        "Reduction in switches (SHARP) is not modelled.");
    leftOut(count(subnet, NodeRole.ROUTER), "router port", "Routers are not modelled.");
    leftOut(
        subnet.cables().stream().filter(cable -> cable.a().node().equals(cable.b().node())).count(),
        "cable",
        "Both ends are on one node.");
    if (subnet.uncabledPorts() > 0) {
      remarks.read(Format.count(subnet.uncabledPorts(), "port") + " without a link.");
    }
  }

  private static long count(Subnet subnet, NodeRole role) {
    return UsableSubnet.ends(subnet.cables()).filter(end -> end.node().role() == role).count();
  }

  private void leftOut(long count, String noun, String reason) {
    if (count > 0) {
      remarks.read("Left out: " + Format.count(count, noun) + ". " + reason);
    }
  }

  /** The adapter of each host; null where the text does not name it. */
  public List<@Nullable AdapterProduct> products() {
    List<@Nullable AdapterProduct> products = new ArrayList<>();
    usable.hosts().forEach(host -> products.add(productOf(host)));
    return products;
  }

  private static @Nullable AdapterProduct productOf(SubnetHost host) {
    return CableReview.usual(productsOf(host), Comparator.comparing(AdapterProduct::name))
        .orElse(null);
  }

  private static List<AdapterProduct> productsOf(SubnetHost host) {
    return host.ports().stream()
        .map(port -> port.node().product())
        .filter(Objects::nonNull)
        .toList();
  }

  /**
   * Adds the groups, the links and the workload.
   *
   * @param profileOf the profile of a host with this adapter
   * @param keysOf the keys of a group with this profile
   */
  public void write(
      Function<@Nullable AdapterProduct, String> profileOf, Function<String, ObjectNode> keysOf) {
    List<NamedGroup> groups = groups(profileOf);
    Map<CableEnd, String> portNames = new LinkedHashMap<>();
    for (NamedGroup group : groups) {
      addGroup(group, keysOf.apply(group.shape().profile()));
      for (int host = 0; host < group.hosts().size(); host++) {
        List<CableEnd> ports = group.hosts().get(host).ports();
        for (int port = 0; port < ports.size(); port++) {
          portNames.put(
              ports.get(port),
              group.name() + "[" + host + "]" + (ports.size() == 1 ? "" : ":" + port));
        }
      }
    }
    addLinks(portNames);
    addWorkload(groups);
  }

  /** Hosts of one shape form a group. The one with most ports comes first. */
  private List<NamedGroup> groups(Function<@Nullable AdapterProduct, String> profileOf) {
    ListMultimap<HostShape, SubnetHost> byShape =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    List<String> mixed = new ArrayList<>();
    for (SubnetHost host : usable.hosts()) {
      int perAdapter = host.portsPerAdapter();
      byShape.put(
          new HostShape(
              profileOf.apply(productOf(host)), host.ports().size() / perAdapter, perAdapter),
          host);
      if (productsOf(host).stream().distinct().count() > 1) {
        mixed.add(host.name());
      }
    }
    if (!mixed.isEmpty()) {
      remarks.assume(
          "A host has adapters of one kind, so these have only their most common: "
              + Remarks.list(mixed)
              + ".");
    }
    List<HostShape> shapes = new ArrayList<>(byShape.keySet());
    shapes.sort(Comparator.comparing(shape -> -shape.ports() * byShape.get(shape).size()));
    List<NamedGroup> groups = new ArrayList<>();
    for (HostShape shape : shapes) {
      groups.add(
          new NamedGroup(
              groups.isEmpty() ? GROUP : GROUP + (groups.size() + 1), shape, byShape.get(shape)));
    }
    return groups;
  }

  private void addGroup(NamedGroup group, ObjectNode keys) {
    ObjectNode json = draft.hosts.putObject(group.name()).put("count", group.hosts().size());
    json.setAll(keys);
    if (group.shape().adapters() > 1) {
      json.put("adapters_per_host", group.shape().adapters());
    }
    if (group.shape().portsPerAdapter() > 1) {
      json.put("ports_per_adapter", group.shape().portsPerAdapter());
    }
    ArrayNode labels = json.putArray("labels");
    group.hosts().forEach(host -> labels.add(host.label()));
  }

  private void addLinks(Map<CableEnd, String> portNames) {
    draft.fabric.put("layer", "ib").put("topology", "links");
    CableSpeed usual = CableReview.usualSpeed(usable.cables()).orElse(null);
    if (usual != null) {
      draft.fabric.put("rate", Unit.RATE.format(usual.bitsPerSecond()));
    }
    long unknown = usable.cables().stream().filter(cable -> cable.speed() == null).count();
    if (unknown > 0) {
      remarks.assume(
          "The text gives no speed for %s, so %s holds."
              .formatted(
                  Format.count(unknown, "cable"), usual == null ? "the adapters' rate" : usual));
    }
    remarks.assume(
        "The text has no lengths and no routes. Cables are 2 m long, and routes are balanced by destination.");

    // The order is that of the names, so that it does not depend on where the scan started.
    Map<CableEnd, Integer> rank = new HashMap<>();
    portNames.keySet().forEach(port -> rank.put(port, rank.size()));
    Comparator<CableEnd> order =
        Comparator.<CableEnd>comparingInt(end -> rank.getOrDefault(end, rank.size()))
            .thenComparing(end -> switches.of(end.node()))
            .thenComparingInt(CableEnd::port);
    Function<CableEnd, String> name = end -> portNames.getOrDefault(end, switches.of(end.node()));
    usable.cables().stream()
        .map(
            cable ->
                order.compare(cable.a(), cable.b()) < 0
                    ? cable
                    : new SubnetCable(cable.b(), cable.a(), cable.speed()))
        .sorted(Comparator.comparing(SubnetCable::a, order))
        .forEach(
            cable -> {
              ObjectNode link =
                  ScenarioDraft.object()
                      .put("from", name.apply(cable.a()))
                      .put("to", name.apply(cable.b()));
              if (cable.speed() != null && !cable.speed().equals(usual)) {
                link.put("rate", Unit.RATE.format(cable.speed().bitsPerSecond()));
              }
              draft.link(link, comment(cable.a()) + " to " + comment(cable.b()));
            });
  }

  private static String comment(CableEnd end) {
    return isSwitch(end)
        ? "port " + end.port()
        : UsableSubnet.label(end) + (end.port() == 1 ? "" : " port " + end.port());
  }

  private void addWorkload(List<NamedGroup> groups) {
    NamedGroup from = groups.get(0);
    int count = from.hosts().size();
    NamedGroup to = count > 1 ? from : groups.get(1);
    ObjectNode workload = draft.workloads.putObject("bulk").put("from", from.name());
    if (count > 1) {
      workload.put("to", to.name()).put("shift", count / 2);
    } else {
      workload.put("to", to.name() + "[0]");
    }
    int qps = Math.min(from.shape().ports(), to.shape().ports());
    int messages =
        Math.max(FEWEST_MESSAGES_PER_QP, Math.min(MOST_MESSAGES_PER_QP, MESSAGES / (count * qps)));
    workload
        .put("op", "write")
        .put("size", "64KiB")
        .put("qps", qps)
        .put("depth", 16)
        .put("messages_per_qp", messages);
    if (draft.hosts.path(from.name()).has("gpus") && draft.hosts.path(to.name()).has("gpus")) {
      workload.put("memory", "gpu");
    }
    remarks.assume(
        "The workload is an example: each host of "
            + from.name()
            + " writes to one other, on every port.");
  }
}
