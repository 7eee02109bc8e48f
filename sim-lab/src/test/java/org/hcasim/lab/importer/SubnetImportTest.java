package org.hcasim.lab.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.lab.importer.ToolOutputs.imported;
import static org.hcasim.lab.importer.ToolOutputs.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.lab.api.Simulation;
import org.hcasim.lab.importer.Cabling.Box;
import org.hcasim.lab.importer.Importer.ImportedScenario;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;

class SubnetImportTest {
  static void assertRuns(ImportedScenario scenario) {
    assertThat(
            Simulation.fromJson(scenario.text())
                .with("workloads.bulk.messages_per_qp", 1)
                .run()
                .number("workloads.bulk.gbps"))
        .as(scenario.text())
        .isPositive();
  }

  private static JsonNode unlabelledHosts(ImportedScenario scenario) {
    JsonNode hosts = json(scenario).path("hosts");
    hosts.forEach(group -> ((ObjectNode) group).remove("labels"));
    return hosts;
  }

  @Test
  void aVerdictNamesTheSlowCableAsTheSubnetDoes() {
    String text = imported(Cabling.twoTiers(true).blocks(), null).text();
    ScenarioSource source =
        ScenarioSource.parse(text).with("workloads.bulk.messages_per_qp", "100");

    assertThat(Runner.run(source.check()).at("workloads.bulk.bottleneck.explanation").asText())
        .contains("edge0", "node[0]:0 (gpu8 mlx5_2)");
  }

  @Test
  void aSoundSubnetHasNoWarning() {
    ImportedScenario scenario = imported(Cabling.twoTiers(false).blocks(), null);

    assertThat(scenario.warnings()).isEmpty();
    assertThat(unlabelledHosts(scenario))
        .isEqualTo(json("{'node': {'count': 4, 'adapter': 'connectx-6', 'adapters_per_host': 2}}"));
    assertThat(json(scenario).at("/fabric/links")).hasSize(4 * 2 + 4 * 6);
    assertThat(scenario.text())
        .contains(
            "4 aggregation nodes",
            "{\"from\": \"node[2]:1\", \"to\": \"edge2\"}, // gpu10 mlx5_10 to port 7");
    assertRuns(scenario);
  }

  @Test
  void slowAndMissingCablesAreNamed() {
    ImportedScenario scenario = imported(Cabling.twoTiers(true).blocks(), null);

    assertThat(scenario.warnings())
        .containsExactly(
            "Slow cable: top1 port 7 to edge3 port 3 runs at 4xEDR; the usual between switches is 4xHDR.",
            "Slow cable: edge0 port 8 to gpu8 mlx5_2 port 1 runs at 1xHDR; the usual to ConnectX-6 is 4xHDR.",
            "Missing cable: edge1 has 1 to top0, where switches like it have 2.",
            "Missing cable: edge2 has none to top2, where switches like it have 2.");
    assertThat(json(scenario).at("/fabric/links").findValuesAsText("rate"))
        .containsExactly("50Gbps", "100Gbps");
  }

  @Test
  void bothFormsAndTheirPastesGiveTheSame() {
    Cabling cabling = Cabling.twoTiers(true);
    JsonNode expected = json(imported(cabling.blocks(), null));

    for (String text :
        List.of(
            cabling.portList(),
            cabling.portList().replace(" - ", " \u2013 ").replace('\'', '\u2019'),
            cabling.blocks() + cabling.portList(),
            cabling.portList() + cabling.blocks(),
            cabling.blocks().replaceAll("[ \t]+", " ").replace("\n", "\r\n> "))) {
      assertThat(json(imported(text, "connectx-6"))).isEqualTo(expected);
    }
    assertThatThrownBy(() -> imported(cabling.portList(), null)).hasMessageContaining("--adapter");
  }

  @Test
  void anAdapterThatDoesNotTellItsHostIsAHost() {
    Cabling cabling = new Cabling();
    Box only = cabling.addSwitch("Quantum Mellanox Technologies");
    for (String description :
        List.of(
            "MT4123 ConnectX6 Mellanox Technologies",
            "localhost mlx5_0",
            "localhost mlx5_1",
            "ubuntu mlx5_0",
            "ubuntu mlx5_0")) {
      cabling.addAdapter(description, 0x101b, only, "4xHDR");
    }
    cabling.join(cabling.addAdapter("store HCA-1", 0x1003, only, "4xFDR"), only, "4xFDR");

    assertThatThrownBy(() -> imported(cabling.blocks(), null))
        .hasMessageContainingAll("ConnectX-3", "--adapter");
    ImportedScenario scenario = imported(cabling.blocks(), "connect-ib");
    assertThat(json(scenario).at("/hosts/node/labels").findValuesAsText("host"))
        .doesNotHaveDuplicates()
        .hasSize(5)
        .allMatch(label -> label.matches("((localhost|ubuntu) mlx5_[01] )?0x\\p{XDigit}+"));
    assertThat(json(scenario).at("/hosts/node2/labels"))
        .isEqualTo(json("[{'host': 'store', 'ports': ['HCA-1', 'HCA-1 port 2']}]"));
    assertThat(unlabelledHosts(scenario))
        .isEqualTo(
            json(
                "{'node': {'count': 5, 'adapter': 'connectx-6'}, 'node2': {'count': 1, 'adapter': 'connect-ib', 'ports_per_adapter': 2}}"));
    assertThat(scenario.warnings())
        .containsExactly("These names each belong to several machines: ubuntu.");
    assertRuns(scenario);
  }

  @Test
  void separateRailsAreKeptAndWhatIsCutOffIsNot() {
    Cabling cabling = new Cabling();
    for (int rail = 0; rail < 2; rail++) {
      Box leaf = cabling.addSwitch("rail" + rail);
      cabling.addAdapter("a mlx5_" + rail, 0x1021, leaf, "4xNDR");
      cabling.addAdapter("b mlx5_" + (1 - rail), 0x1021, leaf, "4xNDR");
      cabling.join(leaf, cabling.addSwitch("spare" + rail), "4xNDR");
    }
    cabling.addAdapter("c mlx5_0", 0x1021, cabling.addSwitch("alone"), "4xNDR");
    ImportedScenario scenario = imported(cabling.blocks(), null);

    assertThat(json(scenario).at("/fabric/links").findValuesAsText("to"))
        .containsExactly("rail0", "rail1", "rail0", "rail1");
    assertThat(String.join("\n", scenario.warnings())).contains("c mlx5_0", "spare0, spare1");
    assertRuns(scenario);
  }

  @Test
  void aHostsOwnToolsDescribeTheHostsOfTheSubnet() {
    String subnet = Cabling.twoTiers(false).portList();
    ImportedScenario scenario = imported(ToolOutputs.machine() + subnet, null);

    assertThat(json(scenario).at("/hosts/node/adapter/profile").asText()).isEqualTo("connectx-7");
    assertThat(json(scenario).at("/hosts/node/gpus/path").asText()).isEqualTo("pxb");
    assertThat(json(scenario).at("/fabric/mtu").asInt()).isEqualTo(2048);
    assertRuns(scenario);
    assertThat(imported(ToolOutputs.machine() + Cabling.twoTiers(false).blocks(), null).warnings())
        .anyMatch(line -> line.contains("not on this subnet"));
  }

  @Test
  void descriptionsAndFileNamesStayText() {
    Cabling cabling = new Cabling();
    Box first = cabling.addSwitch("Node");
    Box second = cabling.addSwitch("node[0] */ \"}, // \u202e\007");
    cabling.join(first, second, "4xEDR");
    cabling.addAdapter("a\"},{\u2028 HCA-1", 0x1017, first, "4xEDR");
    cabling.addAdapter("}, // $1 HCA-1", 0x1017, second, "4xEDR");
    Importer importer = new Importer(List.of(), null);
    importer.add("x\n{\"seed\": 2}\r", cabling.blocks());
    ImportedScenario scenario = importer.finish();

    assertThat(scenario.text()).doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}&&[^\n]]");
    assertThat(json(scenario).fieldNames())
        .toIterable()
        .containsExactly("format", "hosts", "workloads", "fabric");
    assertThat(json(scenario).at("/fabric/links")).hasSize(3);
    assertRuns(scenario);
  }

  @Test
  void twoScansThatDisagreeAreRefused() {
    String text = Cabling.twoTiers(false).blocks() + Cabling.twoTiers(true).blocks();

    assertThatThrownBy(() -> imported(text, null)).hasMessageContainingAll("in.txt:", "one scan");
  }
}
