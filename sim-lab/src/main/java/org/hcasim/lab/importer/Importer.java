package org.hcasim.lab.importer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.importer.draft.Remarks;
import org.hcasim.lab.importer.draft.ScenarioDraft;
import org.hcasim.lab.importer.host.ChosenAdapter;
import org.hcasim.lab.importer.host.DeviceChooser;
import org.hcasim.lab.importer.host.HostKeys;
import org.hcasim.lab.importer.host.MachineInventory;
import org.hcasim.lab.importer.host.MachineReview;
import org.hcasim.lab.importer.read.AdapterProduct;
import org.hcasim.lab.importer.read.Subnet;
import org.hcasim.lab.importer.read.Transcript;
import org.hcasim.lab.importer.subnet.SubnetDraft;
import org.hcasim.lab.scenario.ScenarioSource;
import org.jspecify.annotations.Nullable;

/** One import: {@link #add} each text, then {@link #finish}. */
public final class Importer {
  private static final String TOOLS =
      "ibv_devinfo -v, ibstat, lspci -vv, nvidia-smi topo -m or ibnetdiscover";

  /**
   * The text of a scenario file.
   *
   * @param warnings what looks wrong; the scenario's comments say the same
   */
  public record ImportedScenario(String text, List<String> warnings) {}

  private final List<String> devices;
  private final @Nullable String adapter;
  private final Transcript transcript = new Transcript();
  private final ScenarioDraft draft = new ScenarioDraft();
  private final Remarks remarks = draft.remarks;
  private final List<String> sources = new ArrayList<>();

  /**
   * Checks the profile at once, before any text is read.
   *
   * @param devices the values of {@code --device}: names of one adapter in the different tools
   * @param adapter the value of {@code --adapter}: a profile's name or file
   */
  public Importer(List<String> devices, @Nullable String adapter) {
    this.devices = devices;
    this.adapter = adapter == null ? null : checkedProfile(adapter);
  }

  private static String checkedProfile(String typed) {
    String builtIn = Names.match(typed, Profiles.names());
    if (builtIn != null) {
      return builtIn;
    }
    Profiles.read(Input.of(TextNode.valueOf(typed), "--adapter"), Path.of("")).bind();
    // A scenario finds files relative to itself, and it may be saved anywhere.
    return Path.of(typed).toAbsolutePath().normalize().toString();
  }

  public void add(String source, String text) {
    sources.add(Remarks.plain(source));
    List<String> tools = namingWrappedLines(() -> transcript.add(source, text));
    if (tools.isEmpty()) {
      remarks.warn(source + " holds no output of " + TOOLS + ".");
    } else {
      remarks.read(source + ": " + String.join(", ", tools) + ".");
    }
  }

  public ImportedScenario finish() {
    transcript.wrapped().forEach(sentence -> remarks.warn(sentence + "."));
    return namingWrappedLines(this::scenario);
  }

  /** A wrapped line may be the cause of any refusal. */
  private <T> T namingWrappedLines(Supplier<T> step) {
    try {
      return step.get();
    } catch (BadInputException e) {
      throw transcript.wrapped().isEmpty()
          ? e
          : new BadInputException(e.getMessage() + "\n" + transcript.wrapped().get(0), e);
    }
  }

  private ImportedScenario scenario() {
    MachineInventory machine = MachineInventory.of(transcript);
    Subnet subnet = transcript.subnet();
    List<String> unreadable = transcript.unreadable();
    if (machine.isEmpty() && subnet == null) {
      throw new BadInputException(
          unreadable.isEmpty()
              ? Remarks.list(sources) + ": found no adapter; give the output of " + TOOLS
              : unreadable.get(0));
    }
    remarks.warnOfEach(unreadable.stream().map(line -> line + ".").toList(), "unreadable line");
    ChosenAdapter chosen =
        new DeviceChooser(
                machine,
                devices,
                adapter,
                subnet != null,
                adapter == null && subnet == null,
                remarks)
            .choose();
    new MachineReview(machine, chosen, remarks).review();
    HostKeys keys = new HostKeys(machine, chosen, remarks);
    if (subnet == null) {
      writePair(keys);
    } else {
      writeSubnet(new SubnetDraft(subnet, draft), keys);
    }
    remarks.assume(
        "The CPU and the slot's latency are those of a typical host. hcasim calibrate fits yours.");
    String text = draft.text();
    try {
      ScenarioSource.parse(text).check();
    } catch (BadInputException e) {
      throw new BadInputException(
          "the text gives a scenario that hcasim cannot run: " + e.getMessage(), e);
    }
    return new ImportedScenario(text, remarks.warnings());
  }

  /** Two such machines on one switch. */
  private void writePair(HostKeys keys) {
    AdapterProduct product = keys.chosen().product();
    String profile =
        new ProfileChooser(Collections.singletonList(product), product, adapter, remarks)
            .of(product);
    requireLayer(profile, keys.chosen().port() == null ? null : keys.chosen().port().layer());
    ObjectNode group = draft.hosts.putObject("node").put("count", 2);
    group.setAll(keys.group(profile));
    int adapters = keys.machine().adaptersLike(keys.chosen());
    if (adapters > 1) {
      group.put("adapters_per_host", adapters);
    }
    draft.fabric.setAll(keys.fabric(profile));
    assumeOfFabric("layer", "rate", "mtu");
    ObjectNode workload =
        draft.workloads.putObject("bulk").put("from", "node[0]").put("to", "node[1]");
    workload.put("op", "write").put("size", "64KiB").put("depth", 32).put("messages_per_qp", 2000);
    if (group.has("gpus")) {
      workload.put("memory", "gpu");
    }
    remarks.assume(
        adapters == 1
            ? "Two such hosts, with this one adapter each, share a switch. The workload is an example."
            : "Two such hosts share a switch. Each has "
                + adapters
                + " such adapters, going by their paths to the GPUs. The workload is an example, and uses one.");
  }

  /** What the host's own tools showed holds for every host of the subnet with that adapter. */
  private void writeSubnet(SubnetDraft subnet, HostKeys keys) {
    AdapterProduct local = keys.chosen().product();
    List<@Nullable AdapterProduct> products = subnet.products();
    ProfileChooser profiles = new ProfileChooser(products, local, adapter, remarks);
    boolean onEthernet = keys.chosen().port() != null && keys.chosen().port().layer() == Layer.ROCE;
    boolean onSubnet = local == null || products.contains(local) || products.contains(null);
    boolean applies = !keys.machine().isEmpty() && onSubnet && !onEthernet;
    AdapterProduct likeLocal =
        local == null ? products.get(0) : products.contains(local) ? local : null;
    String localProfile = applies ? profiles.of(likeLocal) : "";
    ObjectNode localKeys = applies ? keys.group(localProfile) : ScenarioDraft.object();
    if (applies) {
      draft.fabric.setAll(keys.fabric(localProfile).retain("mtu"));
      remarks.assume(
          "Every host with " + localProfile + " is built like the one whose tools were read.");
    } else if (keys.machine().isEmpty()) {
      remarks.assume(
          "Adapters are in their usual slots. Add the output of sudo lspci -vv for yours.");
    } else {
      remarks.warn(
          "The adapter that the host's own tools show is not on this subnet, so only ibnetdiscover was used.");
    }
    subnet.write(
        profiles::of,
        profile -> {
          requireLayer(profile, Layer.IB);
          return profile.equals(localProfile)
              ? localKeys
              : ScenarioDraft.object().put("adapter", profile);
        });
    assumeOfFabric("mtu");
  }

  private void assumeOfFabric(String... keys) {
    List<String> missing = List.of(keys).stream().filter(key -> !draft.fabric.has(key)).toList();
    if (!missing.isEmpty()) {
      remarks.assume(
          "Taken from the adapter's profile: fabric."
              + String.join(", fabric.", missing)
              + ". Add the output of ibv_devinfo -v for yours.");
    }
  }

  private static void requireLayer(String profile, @Nullable Layer layer) {
    if (layer != null && !Profiles.named(profile).bind().port().layers().contains(layer)) {
      throw new BadInputException(
          "the link is %s, which %s does not have; give another profile with --adapter"
              .formatted(layer == Layer.IB ? "InfiniBand" : "RoCE", profile));
    }
  }
}
