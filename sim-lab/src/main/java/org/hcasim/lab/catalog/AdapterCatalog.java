package org.hcasim.lab.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.profile.Basis;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.hca.profile.HostValues;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.hca.profile.SourcedValues;
import org.hcasim.lab.output.Columns;

/** The profiles, with where each of their numbers came from. */
public final class AdapterCatalog {
  private static final Source MODEL_DEFAULT =
      new Source(
          Basis.ESTIMATED, "The model's default; nothing particular to this adapter is known.");
  private static final Source UNSTATED = new Source(Basis.ESTIMATED, "Given with no source.");

  private record Source(Basis basis, String text) {}

  private record Value(String path, JsonNode json) {}

  private AdapterCatalog() {}

  public static String listText() {
    Columns table = new Columns();
    table.add("NAME", "FAMILY", "LAYERS", "RATE", "BUS", "MEASUREMENTS", "DESCRIPTION");
    for (String name : Profiles.names()) {
      Hardware hardware = Profiles.named(name).bind();
      Profile profile = hardware.profile();
      table.add(
          name,
          profile.family().name(),
          hardware.port().layers().stream().map(Names::of).collect(Collectors.joining(",")),
          Unit.RATE.format(hardware.port().nominalBitsPerSecond()),
          bus(hardware.pcie()),
          Names.of(profile.evidence().level()),
          profile.description());
    }
    return table.toString();
  }

  public static JsonNode listJson() {
    ArrayNode all = JsonNodeFactory.instance.arrayNode();
    Profiles.names().forEach(name -> all.add(json(Profiles.named(name))));
    return all;
  }

  public static String text(Profile profile) {
    StringBuilder text = new StringBuilder();
    text.append(
            Names.printable(
                profile.name() + " (" + profile.family().name() + "): " + profile.description()))
        .append('\n');
    text.append(
            Names.printable(
                "Measurements behind it: "
                    + Names.of(profile.evidence().level())
                    + ". "
                    + profile.evidence().note()))
        .append('\n');
    bySource(profile, true)
        .forEach(
            (source, values) -> {
              text.append('\n')
                  .append(Names.of(source.basis()))
                  .append(": ")
                  .append(Names.printable(source.text()))
                  .append('\n');
              Columns table = new Columns();
              values.forEach(value -> table.add("", value.path(), JsonText.bare(value.json())));
              text.append(table);
            });
    return text.toString();
  }

  /** A complete profile file, to be edited into a new adapter. It leaves out the default host. */
  public static JsonNode json(Profile profile) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("format", 1).put("name", profile.name()).put("description", profile.description());
    json.put("family", profile.family().name()).put("part_id", profile.partId());
    json.set("evidence", Params.toJson(profile.evidence()));
    ArrayNode figures = json.putArray("figures");
    bySource(profile, !HostValues.areDefaultIn(profile))
        .forEach(
            (source, values) -> {
              ObjectNode group =
                  figures
                      .addObject()
                      .put("basis", Names.of(source.basis()))
                      .put("source", source.text())
                      .putObject("values");
              for (Value value : values) {
                List<String> steps = KeyPath.steps(value.path());
                ObjectNode holder =
                    steps.size() == 1 ? group : group.withObjectProperty(steps.get(0));
                holder.set(steps.get(steps.size() - 1), value.json());
              }
            });
    return json;
  }

  private static Map<Source, List<Value>> bySource(Profile profile, boolean withHost) {
    Map<Source, List<Value>> groups =
        new TreeMap<>(Comparator.comparing(Source::basis).thenComparing(Source::text));
    for (Value value : values(profile.bind())) {
      if (!withHost && HostValues.includes(value.path())) {
        continue;
      }
      SourcedValues stated = profile.sources().get(value.path());
      Source fallback = profile.values().at(value.path()).isNull() ? MODEL_DEFAULT : UNSTATED;
      Source source = stated == null ? fallback : new Source(stated.basis(), stated.source());
      groups.computeIfAbsent(source, unused -> new ArrayList<>()).add(value);
    }
    return groups;
  }

  private static List<Value> values(Hardware hardware) {
    List<Value> values = new ArrayList<>();
    add(values, "", hardware.adapterValues());
    add(values, Profile.PCIE + ".", Params.toJson(hardware.pcie()));
    add(values, Profile.CPU + ".", Params.toJson(hardware.cpu()));
    return values;
  }

  private static void add(List<Value> values, String prefix, JsonNode object) {
    object
        .properties()
        .forEach(each -> values.add(new Value(prefix + each.getKey(), each.getValue())));
  }

  private static String bus(PcieSpec pcie) {
    return pcie.pcixClockHz() == null
        ? "PCIe " + pcie.generation() + "x" + pcie.lanes()
        : "PCI-X " + Unit.FREQUENCY.format(pcie.pcixClockHz());
  }
}
