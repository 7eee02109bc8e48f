package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.param.JsonReader;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandsTest {
  private static final Path SCENARIOS = Invocation.CHECKOUT.resolve("scenarios");

  @Test
  void examplesListsAndPrintsTheScenarios() {
    assertThat(Invocation.of("examples").out())
        .contains("write-bw", "How deep must the send queue be");
    assertThat(SCENARIOS.resolve("write-bw.json"))
        .hasContent(Invocation.of("examples", "write-bw").out());
    assertThat(Invocation.of("examples", "write-wb").err()).contains("did you mean \"write-bw\"?");
  }

  @Test
  void anExampleThatReadsAFileSaysHowToGetIt(@TempDir Path folder) throws IOException {
    Invocation example = Invocation.of("examples", "trace-replay");
    Path scenario = Files.writeString(folder.resolve("x.json"), example.out());
    Files.writeString(
        folder.resolve("trace-replay.csv"), Invocation.of("examples", "trace-replay.csv").out());

    assertThat(example.err()).contains("hcasim examples trace-replay.csv > trace-replay.csv");
    assertThat(Invocation.of("run", scenario, "--out", folder).status()).isZero();
    assertThat(Invocation.of("examples", "write-bw").err()).isEmpty();
  }

  @Test
  void anAdapterStandsForItsFamilyInDecode(@TempDir Path folder) throws IOException {
    Path dump =
        Files.writeString(
            folder.resolve("cqe.txt"), "00000000 ".repeat(13) + "00008813 08000108 000079d2");

    assertThat(Invocation.of("decode", "--family", "ConnectX-5", dump).out())
        .startsWith("mlx5 CQE")
        .contains("REM_ACCESS_ERR");
  }

  @Test
  void adaptersShowsWhereNumbersCameFrom() {
    assertThat(Invocation.of("adapters").out()).contains(Profiles.names());
    assertThat(Invocation.of("adapters", "ConnectX-5").out())
        .contains("documented: ", "estimated: ", "pcie.lanes", "cpu.post_cost");
  }

  @Test
  void everyPrintedProfileIsAFileForTheSameAdapter(@TempDir Path folder) throws IOException {
    for (String name : Profiles.names()) {
      String printed = Invocation.of("adapters", name, "--json").out();
      Hardware copy =
          Profiles.named(Files.writeString(folder.resolve("copy.json"), printed).toString()).bind();

      assertThat(copy)
          .usingRecursiveComparison()
          .ignoringFields("profile")
          .isEqualTo(Profiles.named(name).bind());
      assertThat(copy.model().partId()).as(name).isEqualTo(Profiles.named(name).partId());
      assertThat(printed).as(name).doesNotContain("Given with no source");
    }
  }

  @Test
  void theSchemaTakesEveryShippedScenarioAndCatchesMistakes() throws IOException {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(Invocation.of("schema").json());
    try (Stream<Path> files = Files.walk(SCENARIOS)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).toList()) {
        assertThat(schema.validate(JsonReader.read(file).toJson())).as("%s", file).isEmpty();
        assertThat(schema.validate(ScenarioSource.read(file).check().toJson()))
            .as("%s, filled in", file)
            .isEmpty();
      }
    }
    for (String mistake :
        List.of(
            "fabric.mut=1",
            "fabric.link_delay=5",
            "hosts.client.adapter.nope=1",
            "workloads.bulk.depth=0",
            "hosts=null")) {
      JsonNode wrong =
          ScenarioSource.read(SCENARIOS.resolve("write-bw.json"))
              .withAll(List.of(mistake))
              .input()
              .toJson();
      assertThat(schema.validate(wrong)).as(mistake).isNotEmpty();
    }
  }
}
