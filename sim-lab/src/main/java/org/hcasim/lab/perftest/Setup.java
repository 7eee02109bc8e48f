package org.hcasim.lab.perftest;

import static org.hcasim.lab.perftest.loop.Testbed.HOSTS;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.jspecify.annotations.Nullable;

/**
 * The two hosts, {@code client} and {@code server}, and the link between them. A null component
 * takes its default, from the adapter's profile where that has one.
 *
 * @param hops switches between the hosts
 * @param assignments each {@code PATH=VALUE}; a host's key without {@code hosts.NAME} sets both
 */
public record Setup(
    @Nullable String adapter,
    @Nullable Link link,
    @Nullable Slot slot,
    @Nullable Integer hops,
    @Nullable Calibration calibration,
    List<String> assignments,
    Buffers buffers) {
  public static final Setup UNSTATED = new Setup(null, null, null, null, null, List.of());
  public static final int MAX_HOPS = 16;
  private static final String DEFAULT_ADAPTER = "connectx-6";
  private static final List<String> HOST_KEYS =
      List.of(
          "adapter",
          "cpu",
          "pcie",
          "driver",
          "page_size",
          "path_delay",
          "memory_rate",
          "socket_link",
          "iommu",
          "gpus",
          "jitter");

  /** A link layer and a nominal rate; without a rate, the adapter's. */
  public record Link(Layer layer, @Nullable Long bitsPerSecond) {
    /** Reads {@code ib:100}, {@code roce:25}, {@code ib:HDR} or a layer alone. */
    public static Link parse(String text) {
      String[] parts = text.strip().split("\\s*:\\s*", 2);
      Layer layer = layerNamed(parts[0]);
      if (layer == null) {
        throw new BadInputException(
            "--link: expected a layer and Gb/s, such as ib:100 or roce:25, not "
                + Names.quote(text));
      } else if (parts.length == 1) {
        return new Link(layer, null);
      }
      String rate = parts[1].matches("[0-9.]+") ? parts[1] + "Gbps" : parts[1];
      return new Link(
          layer, JsonReader.argument(rate, "--link", "rate").amount(Unit.RATE).longValue());
    }

    public static @Nullable Layer layerNamed(String name) {
      if (Names.match(name, List.of("ib", "infiniband")) != null) {
        return Layer.IB;
      }
      return Names.match(name, List.of("roce", "rocev2", "ethernet")) == null ? null : Layer.ROCE;
    }

    @Override
    public String toString() {
      return Names.of(layer)
          + (bitsPerSecond == null ? "" : ":" + Format.plain(BigDecimal.valueOf(bitsPerSecond, 9)));
    }
  }

  /** A PCIe generation and width. */
  public record Slot(int generation, int lanes) {
    private static final Pattern FORM =
        Pattern.compile("(?i)(?:gen)?\\s*(\\d)(?:\\.0)?\\s*x\\s*(\\d\\d?)");

    public static Slot parse(String text) {
      Matcher form = FORM.matcher(text.strip());
      if (!form.matches()) {
        throw new BadInputException(
            "--pcie: expected a generation and lanes, such as 3x16, not " + Names.quote(text));
      }
      return new Slot(Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2)));
    }

    @Override
    public String toString() {
      return generation + "x" + lanes;
    }
  }

  public Setup {
    if (hops != null && (hops < 0 || hops > MAX_HOPS)) {
      throw new BadInputException("--hops: must be from 0 to " + MAX_HOPS + ", not " + hops);
    }
  }

  /** A setup that leaves the place of the buffers to the command. */
  public Setup(
      @Nullable String adapter,
      @Nullable Link link,
      @Nullable Slot slot,
      @Nullable Integer hops,
      @Nullable Calibration calibration,
      List<String> assignments) {
    this(adapter, link, slot, hops, calibration, assignments, Buffers.UNSTATED);
  }

  public Setup with(Buffers placed) {
    return new Setup(adapter, link, slot, hops, calibration, assignments, placed);
  }

  /** This setup, with each null component taken from {@code below}. */
  public Setup over(Setup below) {
    Link merged = link == null ? below.link : link;
    if (link != null && link.bitsPerSecond() == null && below.link != null) {
      merged = new Link(link.layer(), below.link.bitsPerSecond());
    }
    List<String> all = new ArrayList<>(below.assignments);
    all.addAll(assignments);
    return new Setup(
        adapter == null ? below.adapter : adapter,
        merged,
        slot == null ? below.slot : slot,
        hops == null ? below.hops : hops,
        calibration == null ? below.calibration : calibration,
        all,
        buffers.over(below.buffers));
  }

  /** With one more {@code PATH=VALUE}, which outranks the others. */
  public Setup setting(String assignment) {
    List<String> all = Stream.concat(assignments.stream(), Stream.of(assignment)).toList();
    return new Setup(adapter, link, slot, hops, calibration, all, buffers);
  }

  public Setup calibrated(Calibration fitted) {
    return new Setup(adapter, link, slot, hops, fitted, assignments, buffers);
  }

  /** The {@code --link} and {@code --hops} options that give this setup. Neither may be null. */
  public String fabricOptions() {
    return "--link " + link + " --hops " + hops;
  }

  /** The adapter that was named, or that the calibration was made for. */
  public @Nullable String statedAdapter() {
    return adapter != null || calibration == null ? adapter : calibration.profile();
  }

  /** Hosts and fabric that no flag of perftest's has changed, with no workload. */
  public ScenarioSource hostsAndFabric() {
    return scenario(Command.parse(List.of("ib_write_bw")));
  }

  /** Hosts and fabric for this command, with no workload. */
  ScenarioSource scenario(Command command) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("name", command.program().name());
    ObjectNode hosts = json.putObject("hosts");
    for (int end = 0; end < HOSTS.size(); end++) {
      describeHost(hosts.putObject(HOSTS.get(end)), command, buffers.ends().get(end));
    }
    describeFabric(json.putObject("fabric"), command);
    json.putObject("workloads");
    ScenarioSource source = ScenarioSource.of(json, "setup", Path.of(""));
    for (String assignment : assignments) {
      source = source.withAll(forBothHosts(assignment));
    }
    return source;
  }

  /** Adds those that are stated to the keys of a host group. */
  public void describeCalibrationAndSlot(ObjectNode host) {
    if (calibration != null) {
      host.set("calibration", Params.toJson(calibration));
    }
    if (slot != null) {
      host.putObject("pcie").put("gen", slot.generation()).put("lanes", slot.lanes());
    }
  }

  /** Adds what is stated of the link to the keys of a fabric. */
  public void describeLink(ObjectNode fabric) {
    if (link != null) {
      fabric.put("layer", Names.of(link.layer()));
      if (link.bitsPerSecond() != null) {
        fabric.put("rate", Unit.RATE.format(link.bitsPerSecond()));
      }
    }
  }

  private void describeHost(ObjectNode host, Command command, Buffers.End end) {
    String stated = statedAdapter();
    host.put("adapter", stated == null ? DEFAULT_ADAPTER : stated);
    describeCalibrationAndSlot(host);
    if (command.has(Flag.DISABLE_PCIE_RELAXED)) {
      host.withObjectProperty("pcie").put("relaxed_ordering", false);
    }
    if (end.gpuPath() != null) {
      host.putObject("gpus").put("path", Names.of(end.gpuPath()));
    } else if (end.memoryFor(command) == MemoryKind.GPU) {
      host.putObject("gpus");
    }
    if (command.has(Flag.USE_HUGEPAGES)) {
      host.put("page_size", "2MiB");
    }
    if (command.has(Flag.DUALPORT)) {
      host.put("ports_per_adapter", 2);
    }
  }

  private void describeFabric(ObjectNode fabric, Command command) {
    describeLink(fabric);
    int switches = hops == null ? 1 : hops;
    boolean twoPorts = command.has(Flag.DUALPORT);
    if (switches == 1 || (switches == 0 && !twoPorts)) {
      fabric.put("topology", switches == 0 ? "direct" : "star");
      return;
    }
    ArrayNode links = fabric.put("topology", "links").putArray("links");
    for (int port = 0; port < (twoPorts ? 2 : 1); port++) {
      String from = HOSTS.get(0);
      for (int hop = 0; hop <= switches; hop++) {
        String to = hop == switches ? HOSTS.get(1) : "switch" + (port * switches + hop);
        links.addObject().put("from", from).put("to", to);
        from = to;
      }
    }
  }

  private static List<String> forBothHosts(String assignment) {
    String first = assignment.split("[.=]", 2)[0].strip();
    if (Names.match(first, HOST_KEYS) != null) {
      return HOSTS.stream().map(host -> "hosts." + host + "." + assignment).toList();
    } else if (Names.match(first, List.of("hosts", "fabric", "seed")) == null) {
      throw new BadInputException(
          "--set: "
              + Names.quote(assignment)
              + " is no part of the setup; a path starts with fabric, hosts.client, hosts.server"
              + " or, for both hosts, "
              + String.join(", ", HOST_KEYS));
    }
    return List.of(assignment);
  }
}
