package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Key;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.report.run.LatencyLog;
import org.hcasim.lab.report.run.Summary;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.HostGroupSpec;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.junit.jupiter.api.Assertions;

/** Whatever is typed, a scenario gives a result or a sentence: no other exception, and no hang. */
class MutatedScenarioTest {
  private static final Duration HANG = Duration.ofMinutes(1);
  private static final String TEXT =
      """
      {"time_limit": "2ms", "hosts": {"node": {"count": 4, "adapter": "connectx-6"}},
       "workloads": {"w": {"from": "node[0-1]", "to": "node[2-3]", "size": "6KiB", "messages_per_qp": 20}},
       "expect": {"workloads.w.gbps": {"min": 1}}}
      """;
  private static final List<String> NONSENSE =
      List.of(
          "null",
          "-1",
          "2.5",
          "1e30",
          "9223372036854775807",
          "",
          "x",
          "[]",
          "{}",
          "[{}]",
          "true",
          "1ps",
          "5 Gb/s",
          "node[9]");

  /** Their greatest values are sound, and make a run large rather than odd. */
  private static final List<String> SCALE_KEYS =
      List.of(
          "count",
          "qps",
          "k",
          "leaves",
          "spines",
          "threads",
          "depth",
          "memory_regions",
          "adapters_per_host",
          "max_send_wr",
          "entries");

  @Property(seed = "5", tries = 400)
  void soundValuesInOddCompany(@ForAll("soundAssignments") List<String> assignments) {
    givesAResultOrAReason(() -> ScenarioSource.parse(TEXT).withAll(assignments));
  }

  @Property(seed = "6", tries = 400)
  void nonsenseInAnyKey(@ForAll("nonsenseAssignment") String assignment) {
    givesAResultOrAReason(() -> ScenarioSource.parse(TEXT).withAll(List.of(assignment)));
  }

  @Property(seed = "7", tries = 400)
  void aDamagedByte(@ForAll @IntRange(max = 10_000) int position, @ForAll byte damage) {
    byte[] bytes = TEXT.getBytes(StandardCharsets.UTF_8);
    bytes[position % bytes.length] = damage;
    givesAResultOrAReason(
        () ->
            new ScenarioSource(
                JsonReader.read(new String(bytes, StandardCharsets.UTF_8), "scenario"),
                Path.of(""),
                "damaged"));
  }

  private static void givesAResultOrAReason(Supplier<ScenarioSource> source) {
    Assertions.assertTimeoutPreemptively(
        HANG,
        () -> {
          try {
            Scenario scenario = source.get().check();
            Result result = Runner.run(scenario);
            JsonNode reread = JsonReader.read(result.text(), "result").toJson();
            assertThat(reread.path("simulated_ns").asDouble(-1))
                .isBetween(0.0, scenario.spec().timeLimitPs() / 1e3);
            assertThat(Summary.of(result, Judgement.of(result, scenario.expectations())))
                .doesNotContain("NaN", "Infinity");
            assertThat(LatencyLog.text(result)).contains("Tag=");
          } catch (BadInputException refusal) {
            assertThat(refusal.getMessage())
                .matches("(scenario|--set|profile )[^\\n]+")
                .doesNotContain("Exception", "jackson");
          }
        });
  }

  @Provide
  Arbitrary<List<String>> soundAssignments() {
    List<String> all = new ArrayList<>();
    paths()
        .forEach(
            each -> soundValues(each.key()).forEach(value -> all.add(each.path() + "=" + value)));
    return Combinators.combine(
            Arbitraries.of(Profiles.names()),
            Arbitraries.of(Params.constantNames(Op.class)),
            Arbitraries.of(all).list().ofMaxSize(4))
        .as(
            (adapter, op, more) ->
                Stream.concat(
                        Stream.of("hosts.node.adapter=" + adapter, "workloads.w.op=" + op),
                        more.stream())
                    .toList());
  }

  @Provide
  Arbitrary<String> nonsenseAssignment() {
    List<String> paths = new ArrayList<>(paths().stream().map(KeyAt::path).toList());
    paths.addAll(
        List.of(
            "name",
            "seed",
            "hosts",
            "fabric",
            "workloads",
            "faults",
            "sweep",
            "expect",
            "expect.outcome"));
    return Combinators.combine(Arbitraries.of(paths), Arbitraries.of(NONSENSE))
        .as((path, value) -> path + "=" + value);
  }

  private record KeyAt(String path, Key key) {}

  private static List<KeyAt> paths() {
    List<KeyAt> paths = new ArrayList<>();
    add(paths, "hosts.node.", HostGroupSpec.class);
    add(paths, "hosts.node.adapter.", AdapterSpec.class);
    add(paths, "hosts.node.pcie.", PcieSpec.class);
    add(paths, "hosts.node.cpu.", CpuSpec.class);
    add(paths, "fabric.", FabricSpec.class);
    add(paths, "workloads.w.", WorkloadSpec.class);
    return paths;
  }

  private static void add(List<KeyAt> paths, String prefix, Class<?> record) {
    for (Key key : Key.allOf(record)) {
      paths.add(new KeyAt(prefix + key.name(), key));
      if (Key.declaredBy(Key.rawClass(key.type()))) {
        add(paths, prefix + key.name() + ".", Key.rawClass(key.type()));
      }
    }
  }

  private static List<String> soundValues(Key key) {
    Class<?> type = Key.rawClass(key.type());
    if (type.isEnum()) {
      return Params.constantNames(type);
    }
    if (type == boolean.class || type == Boolean.class) {
      return List.of("true", "false");
    }
    String max = SCALE_KEYS.contains(key.name()) ? "6" : key.param().max();
    return Stream.of(key.param().min(), max).filter(bound -> !bound.isEmpty()).toList();
  }
}
