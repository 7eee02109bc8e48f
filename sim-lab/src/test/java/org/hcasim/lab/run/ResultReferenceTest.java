package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Stat.Better;
import org.hcasim.core.stat.StatField;
import org.hcasim.core.stat.StatField.Shape;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generates the field tables of {@code docs/results.md}, and holds the declarations to a run. */
class ResultReferenceTest {
  private static final String START = "<!-- Generated from @Stat: begin -->\n";
  private static final String END = "<!-- Generated from @Stat: end -->\n";
  private static final Map<String, String> PLACEHOLDERS =
      Map.of(
          "workload",
          "NAME",
          "host group",
          "GROUP",
          "status",
          "STATUS",
          "resource",
          "RESOURCE",
          "host",
          "HOST",
          "metric",
          "METRIC",
          "operation",
          "NAME");
  private static final String EVERYTHING =
      """
      {"verify_data": true, "time_limit": "300us", "fabric": {"watch": ["node[0]"]},
       "hosts": {"node": {"count": 4, "adapter": "connectx-6"}},
       "workloads": {
         "incast": {"from": "node[1-3]", "to": "node[0]", "size": "256KiB", "messages_per_qp": 4, "depth": 3},
         "datagrams": {"from": "node[0]", "to": "node[1]", "op": "send", "size": 64, "messages_per_qp": 9,
                       "qp": {"type": "ud"}, "receiver": {"srq": true, "srq_limit": 4}},
         "fails": {"from": "node[1]", "to": "node[2]", "op": "send", "size": 64, "qp": {"rnr_retry": 0},
                   "receiver": {"depth": 1, "repost_delay": "1s"}},
         "unfinished": {"from": "node[2]", "to": "node[3]", "size": 64, "depth": 1},
         "protocol": {"from": "node[0]", "to": "node[1]", "messages_per_qp": 2,
                      "operations": {"get": {"steps": [{"op": "read", "size": 8}]}}},
         "nccl": {"from": "node", "pattern": "collective", "size": "1KiB", "messages_per_qp": 1},
         "goal": {"from": "node", "pattern": "goal", "schedule": "SCHEDULE"},
         "ring": {"from": "node", "pattern": "ring_allreduce", "size": "64KiB", "messages_per_qp": 1}}}
      """;

  private static final Result RESULT =
      Runner.run(
          ScenarioSource.parse(
                  EVERYTHING.replace(
                      "SCHEDULE", Runs.SCENARIOS.resolve("halo-exchange.goal").toString()))
              .check());

  @Test
  void thePageIsWhatTheDeclarationsGive() throws IOException {
    Path file = Checkout.path("docs/results.md");
    String page = Files.readString(file);
    StringBuilder generated =
        new StringBuilder(page.substring(0, page.indexOf(START))).append(START);
    sections(generated, "", ResultSchema.ROOT);
    generated.append('\n').append(page.substring(page.indexOf(END)));
    if (System.getenv("HCASIM_UPDATE_DOCS") != null) {
      Files.writeString(file, generated);
    }
    assertThat(Files.readString(file))
        .as("run this test with HCASIM_UPDATE_DOCS=1")
        .isEqualTo(generated.toString());
  }

  @Test
  void theDeclaredFieldsAreThoseThatARunWrites() {
    Set<String> written = new TreeSet<>();
    collect("", ResultSchema.ROOT, RESULT.json(), written);
    written.add(Result.REVISION);
    // ProgramScenarioTest sees these written, on a machine that can run real programs. RangeTest
    // sees the range.
    leaves("", ResultSchema.ROOT)
        .filter(path -> path.matches("workloads\\.NAME\\.(programs|metrics|range)\\b.*"))
        .forEach(written::add);

    assertThat(written)
        .containsExactlyInAnyOrderElementsOf(leaves("", ResultSchema.ROOT).distinct().toList());
  }

  @Test
  void aStoredResultIsReadBackIntoTheSameRecords() {
    Result stored = Result.read(JsonReader.read(RESULT.text(), "result.json"));

    assertThat(stored.fields().workloads()).isEqualTo(RESULT.fields().workloads());
    assertThat(Result.of(stored.fields(), Map.of(), Map.of(), Map.of()).text())
        .isEqualTo(RESULT.text());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "mpps":          | "mbps":               | workloads.incast: the field "mpps" is missing
          "posted": 12,    | "posted": null,       | workloads.incast.posted
          "posted": 12,    | "posted": "many",     | workloads.incast.posted
          "kind": "failure" | "kind": "failur"     | did you mean "failure"?
          """)
  void aDamagedStoredResultIsRefusedWithThePlace(String good, String bad, String message) {
    Input file = JsonReader.read(RESULT.text().replace(good, bad), "result.json");

    assertThatThrownBy(() -> Result.read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  /**
   * Names end in their unit, as the page says. An older result must be able to lack a new field.
   */
  @Test
  void everyDeclarationKeepsTheRules() {
    check(ResultSchema.ROOT, ResultSchema.ROOT);
  }

  private static void check(StatField field, StatField parent) {
    Map.of(
            "_ns",
            StatUnit.NS,
            "gbps",
            StatUnit.GBPS,
            "mpps",
            StatUnit.MPPS,
            "bytes",
            StatUnit.BYTES)
        .forEach(
            (suffix, unit) ->
                assertThat(!field.name().endsWith(suffix) || field.unit() == unit)
                    .as(field.name())
                    .isTrue());
    if (field.since() > parent.since() && field.shape() != Shape.NUMBER) {
      assertThat(field.required()).as("%s must be @Nullable", field.name()).isFalse();
    }
    field.children().forEach(child -> check(child, field));
  }

  private static void collect(String path, StatField field, JsonNode json, Set<String> paths) {
    if (field.children().isEmpty()) {
      assertThat(json.isValueNode()).as(path).isEqualTo(field.shape() != Shape.JSON);
      paths.add(path);
    } else if (field.shape() == Shape.OBJECT) {
      json.forEachEntry(
          (name, value) -> {
            assertThat(field.childNames()).contains(name);
            collect(below(path, field, field.child(name)), field.child(name), value, paths);
          });
    } else {
      StatField item = field.children().get(0);
      json.forEach(value -> collect(below(path, field, item), item, value, paths));
    }
  }

  private static Stream<String> leaves(String path, StatField field) {
    return field.children().isEmpty()
        ? Stream.of(path)
        : field.children().stream().flatMap(child -> leaves(below(path, field, child), child));
  }

  private static String below(String path, StatField parent, StatField child) {
    return switch (parent.shape()) {
      case LIST -> path + "[N]";
      case MAP -> path + "." + PLACEHOLDERS.get(parent.keys());
      default -> {
        String step =
            parent.keys().equals("field") ? child.name() : PLACEHOLDERS.get(parent.keys());
        yield path.isEmpty() ? step : path + "." + step;
      }
    };
  }

  /**
   * A table of an object's fields, then one for each object in it. Fields without a description of
   * their own, such as the items of a list of numbers, get no table.
   */
  private static void sections(StringBuilder page, String path, StatField field) {
    List<StatField> rows = field.children().stream().filter(child -> !hasTable(child)).toList();
    if (field.shape() == Shape.OBJECT && !rows.isEmpty()) {
      page.append("\n### ").append(path.isEmpty() ? "Top level" : "`" + path + "`").append("\n\n");
      page.append(field.doc().isEmpty() ? "" : field.doc() + "\n\n");
      page.append("| Field | Unit | Better | Meaning |\n|---|---|---|---|\n");
      rows.forEach(row -> page.append(row(row)));
    }
    for (StatField child : field.children()) {
      if (hasTable(child)) {
        sections(page, below(path, field, child), child);
      }
    }
  }

  private static boolean hasTable(StatField field) {
    return field.children().stream()
        .anyMatch(
            child -> field.shape() == Shape.OBJECT ? !child.doc().isEmpty() : hasTable(child));
  }

  private static String row(StatField field) {
    String name = field.children().isEmpty() ? field.name() : below(field.name(), field, field);
    String better = field.better() == Better.NEITHER ? "" : Names.of(field.better());
    String since = field.since() == 1 ? "" : " Since revision " + field.since() + ".";
    return "| `%s` | %s | %s | %s |\n"
        .formatted(name, field.unit().symbol(), better, field.doc() + since);
  }
}
