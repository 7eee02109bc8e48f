package org.hcasim.lab.laws.draw;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.FabricSpec.TopologyKind;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.catalog.ScenarioSchema;
import org.hcasim.lab.workload.spec.message.Op;
import org.junit.jupiter.api.Test;

/** The generator leaves out no key or choice that a scenario can have. */
class RandomScenarioTest {
  private static final List<ObjectNode> DRAWN =
      LongStream.rangeClosed(1, 4000)
          .mapToObj(seed -> RandomScenario.withAnyKey(seed).json())
          .toList();

  /** What no draw sets, and why. Each also stands for the keys inside it. */
  private static final ImmutableMap<String, String> NOT_DRAWN =
      ImmutableMap.<String, String>builder()
          .put("(.*\\.)?format|\\$schema", "It names the file's format.")
          .put("(.*\\.)?(name|description)", "It is a label.")
          .put("sweep|expect", "It belongs to a study, and no run reads it.")
          .put(
              ".*adapter\\.(evidence|figures|family)",
              "Each built-in profile that is drawn has it.")
          .put(".*adapter\\.(pcie|cpu)", "It is an older place for the host's keys of that name.")
          .put(".*calibration\\.(setup|notes|fit)", "It is a record of the fit.")
          .put(".*\\.(programs|variables|metrics|part_id)", "The laws start no real program.")
          .buildOrThrow();

  @Test
  void drawsEveryDeclaredKeyAndEveryChoice() {
    List<String> missing = missing("", ScenarioSchema.json(), DRAWN);
    assertThat(missing)
        .filteredOn(path -> NOT_DRAWN.keySet().stream().noneMatch(path::matches))
        .as("keys to draw in this package")
        .isEmpty();
    NOT_DRAWN.forEach(
        (paths, why) ->
            assertThat(missing).as("a needless exception: " + why).anyMatch(p -> p.matches(paths)));
  }

  /** The schema lists no choices for a key that has several forms. */
  @Test
  void drawsEveryOpAndEveryMemoryOfEachKind() {
    assertThat(texts(each("workloads"), "/op")).containsAll(Params.constantNames(Op.class));
    for (String kind : List.of("op", "trace", "operations", "schedule")) {
      List<JsonNode> workloads = each("workloads").stream().filter(w -> w.has(kind)).toList();
      assertThat(texts(workloads, "/memory/from")).as(kind).contains("local", "far", "gpu");
      assertThat(texts(workloads, "/memory/to")).as(kind).contains("local", "far", "gpu");
    }
  }

  @Test
  void drawsEveryAdapterDriverAndTopology() {
    assertThat(texts(each("hosts"), "/adapter/profile")).containsAll(Profiles.names());
    assertThat(texts(each("hosts"), "/driver")).containsAll(Params.constantNames(DriverKind.class));
    assertThat(texts(DRAWN, "/fabric/topology"))
        .containsAll(Params.constantNames(TopologyKind.class));
    assertThat(texts(each("faults"), "/action")).contains("down", "up", "slow", "stop_polling");
  }

  @Test
  void aSeedGivesTheSameScenarioEachTime() {
    assertThat(RandomScenario.withAnyKey(1).json())
        .isEqualTo(DRAWN.get(0))
        .isNotEqualTo(DRAWN.get(1));
  }

  /**
   * The keys of a schema that none of the values has, and the choices other than a default that
   * none makes.
   */
  private static List<String> missing(String path, JsonNode schema, List<? extends JsonNode> all) {
    List<JsonNode> values = all.stream().flatMap(RandomScenarioTest::items).toList();
    if (values.isEmpty()) {
      return List.of(path);
    }
    List<String> missing = new ArrayList<>();
    schema.path("anyOf").forEach(form -> missing.addAll(missing(path, form, values)));
    if (schema.has("items")) {
      missing.addAll(missing(path, schema.get("items"), values));
    }
    if (schema.path("additionalProperties").isObject()) {
      List<JsonNode> named = values.stream().flatMap(Streams::stream).toList();
      missing.addAll(missing(path + ".*", schema.get("additionalProperties"), named));
    }
    for (Map.Entry<String, JsonNode> key : schema.path("properties").properties()) {
      List<JsonNode> given =
          values.stream().map(each -> each.get(key.getKey())).filter(Objects::nonNull).toList();
      missing.addAll(
          missing((path.isEmpty() ? "" : path + ".") + key.getKey(), key.getValue(), given));
    }
    Set<String> drawn = texts(values, "");
    Streams.stream(schema.path("enum"))
        .filter(choice -> !drawn.contains(choice.asText()) && !choice.equals(schema.get("default")))
        .forEach(choice -> missing.add(path + "=" + choice.asText()));
    return missing;
  }

  /** The value itself, or the items of a list at any depth. */
  private static Stream<JsonNode> items(JsonNode value) {
    return value.isArray()
        ? Streams.stream(value).flatMap(RandomScenarioTest::items)
        : Stream.of(value);
  }

  private static List<JsonNode> each(String key) {
    return DRAWN.stream().flatMap(scenario -> Streams.stream(scenario.path(key))).toList();
  }

  private static Set<String> texts(List<? extends JsonNode> objects, String pointer) {
    return objects.stream().map(each -> each.at(pointer).asText()).collect(Collectors.toSet());
  }
}
