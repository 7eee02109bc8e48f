package org.hcasim.lab.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Primitives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Key;
import org.hcasim.core.param.TextInput;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.LinkFault;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.family.Families;
import org.hcasim.hca.profile.PortSpec;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.scenario.HostFault;
import org.hcasim.lab.scenario.ScenarioLimits;
import org.hcasim.lab.scenario.ScenarioSpec;
import org.hcasim.lab.workload.goal.file.GoalReader;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.kind.OperationsKind;
import org.hcasim.lab.workload.kind.Participants;
import org.hcasim.lab.workload.operations.script.Script;
import org.hcasim.lab.workload.program.real.ProgramPlan;
import org.hcasim.lab.workload.spec.OperationSpec;
import org.junit.jupiter.api.Test;

/** Holds the tables of {@code docs/scenario.md} to the declarations of the keys. */
class ScenarioReferenceTest {
  private static final String END_OF_PROSE = "mvn verify -->\n";
  private static final Map<Class<?>, String> SUBTITLES =
      Map.of(
          PortSpec.class,
          ": ports",
          AdapterSpec.class,
          ": pipeline and caches",
          LinkFault.class,
          ": on a link",
          HostFault.class,
          ": on hosts");

  private final StringBuilder page = new StringBuilder();

  @Test
  void thePageIsWhatTheCodeDeclares() throws IOException {
    Path file = Checkout.path("docs/scenario.md");
    String committed = Files.readString(file);
    page.append(committed, 0, committed.indexOf(END_OF_PROSE) + END_OF_PROSE.length());
    limits();
    page.append(
        "\n## Keys\n\nA default in brackets holds only where neither the adapter's profile nor the [default host](hosts.md#the-default-host) gives a value.\n`hcasim adapters NAME` prints a profile's values.\n");
    section("", ScenarioSpec.class);
    if (System.getenv("HCASIM_UPDATE_DOCS") != null) {
      Files.writeString(file, page);
    }

    assertThat(file)
        .as("rewrite it with HCASIM_UPDATE_DOCS=1 mvn verify")
        .hasContent(page.toString());
  }

  private void limits() {
    page.append(
        "\n## Limits\n\nInput past a limit is refused before the run. Each key's own range is in the tables below.\n\n| What | At most |\n|---|---|\n");
    row("A JSON file", Unit.SIZE.format(TextInput.MAX_BYTES));
    row("Values in a JSON file", JsonReader.MAX_VALUES);
    row("Levels of nesting", JsonReader.MAX_NESTING);
    row("Hosts", ScenarioLimits.MAX_HOSTS);
    row("Ports of all hosts", ScenarioLimits.MAX_PORTS);
    row("Host groups", ScenarioLimits.MAX_HOST_GROUPS);
    row("Workloads", ScenarioLimits.MAX_WORKLOADS);
    row("Connections (pairs of QPs) of all workloads", Participants.MAX_FLOWS);
    row("Faults", ScenarioLimits.MAX_FAULTS);
    row("Named `operations` of a workload", OperationSpec.MAX_NAMES);
    row("Steps of an operation", OperationSpec.MAX_STEPS);
    row(
        "Actions of an operation: its steps, each counted once for every host that does it and every target",
        Script.MAX_MOVES);
    row(
        "Actions of all operations of a workload, summed over its pairs of hosts",
        OperationsKind.MAX_MOVES);
    row(
        "Actions of all operations that begin at once, if the workload has no `arrival`",
        OperationsKind.MAX_MOVES);
    row("Operations in a GOAL schedule", GoalReader.MAX_OPERATIONS);
    row("Dependencies in a GOAL schedule", GoalReader.MAX_DEPENDENCIES);
    row("The number of a `cpu` or `nic` in a GOAL schedule", GoalReader.MAX_INDEX);
    row("`messages_per_qp` of a collective", CollectiveKind.MAX_ITERATIONS);
    row("`qps` of a collective", CollectiveKind.MAX_QPS);
    row("Programs that a workload starts", ProgramPlan.MAX_PROGRAMS);
    row(
        "Characters in a program's `command` and `env`, with the variables filled in",
        ProgramPlan.MAX_CHARACTERS);
    row("`metrics` of a workload", ProgramPlan.MAX_METRICS);
    row("Characters in the name of a group, workload or operation", ScenarioLimits.MAX_NAME_LENGTH);
  }

  private void section(String path, Class<?> record) {
    if (Key.allOf(record).isEmpty()) {
      return;
    }
    page.append("\n### ")
        .append(path.isEmpty() ? "Top level" : "`" + path + "`")
        .append(subtitle(record));
    page.append("\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n");
    for (Key key : Key.allOf(record)) {
      row("`" + key.name() + "`", value(key), byDefault(key), key.param().doc());
    }
    for (Key key : Key.allOf(record)) {
      Class<?> raw = Key.rawClass(key.type());
      String each =
          List.class.isAssignableFrom(raw)
              ? "[N]"
              : Map.class.isAssignableFrom(raw)
                  ? (key.name().equals("hosts") ? ".GROUP" : ".NAME")
                  : "";
      KeyForms.inside(key)
          .forEach(inner -> section((path.isEmpty() ? "" : path + ".") + key.name() + each, inner));
    }
  }

  private static String subtitle(Class<?> record) {
    List<String> families =
        Families.all().stream()
            .filter(family -> family.optionsType() == record)
            .map(Family::name)
            .toList();
    return families.isEmpty()
        ? SUBTITLES.getOrDefault(record, "")
        : ": " + String.join(" and ", families) + " only";
  }

  private static String value(Key key) {
    Class<?> element = Primitives.wrap(KeyForms.element(key.type()));
    List<String> parts = new ArrayList<>();
    if (List.class.isAssignableFrom(Key.rawClass(key.type()))) {
      parts.add("list");
    }
    if (element.isEnum()) {
      parts.add(key.choices(element).stream().collect(Collectors.joining("`, `", "`", "`")));
    } else if (element == Boolean.class) {
      parts.add("`true`, `false`");
    } else if (element == String.class) {
      parts.add("text");
    } else if (Number.class.isAssignableFrom(element)) {
      Unit unit = key.param().unit();
      parts.add(unit == Unit.NONE && element != Double.class ? "integer" : unit.noun());
    } else if (!KeyForms.inside(key).isEmpty()) {
      parts.add("see below");
    }
    if (!key.range().isEmpty()) {
      parts.add(key.range());
    }
    return String.join(", ", parts);
  }

  private static String byDefault(Key key) {
    String value = key.param().byDefault();
    if (value.isEmpty() || value.equals("{}")) {
      return key.required() && !KeyForms.isFromProfile(key) ? "required" : "";
    }
    return KeyForms.isFromProfile(key) ? "(`" + value + "`)" : "`" + value + "`";
  }

  private void row(Object... cells) {
    for (Object cell : cells) {
      page.append("| ").append(cell.toString().replace("|", "\\|")).append(' ');
    }
    page.append("|\n");
  }
}
