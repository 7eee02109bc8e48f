package org.hcasim.lab.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.lab.importer.ToolOutputs.TOPO;
import static org.hcasim.lab.importer.ToolOutputs.bridge;
import static org.hcasim.lab.importer.ToolOutputs.devinfo;
import static org.hcasim.lab.importer.ToolOutputs.ibstat;
import static org.hcasim.lab.importer.ToolOutputs.imported;
import static org.hcasim.lab.importer.ToolOutputs.json;
import static org.hcasim.lab.importer.ToolOutputs.lspci;
import static org.hcasim.lab.importer.ToolOutputs.machine;
import static org.hcasim.lab.importer.ToolOutputs.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.importer.Importer.ImportedScenario;
import org.hcasim.lab.importer.read.Transcript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostImportTest {
  private static final String FULL = "Speed 32GT/s, Width x16";

  private static String at(String path, String text, String adapter, String... devices) {
    return json(imported(text, adapter, devices)).at(path).asText();
  }

  private static void assertRefused(String text, String adapter, String... parts) {
    assertThatThrownBy(() -> imported(text, adapter))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(parts);
  }

  private static String grep(String text, String pattern) {
    return text.lines()
        .filter(Pattern.compile(pattern).asPredicate())
        .collect(Collectors.joining("\n"));
  }

  @Test
  void fourToolsGiveOneHost() {
    ImportedScenario scenario = imported(machine(), null);

    assertThat(json(scenario).at("/hosts/node"))
        .isEqualTo(
            json(
                """
                {"count": 2, "adapter": {"profile": "connectx-7", "max_qp_rd_atom": 8},
                 "pcie": {"gen": 4, "lanes": 16, "max_payload": 512, "max_read_request": 2048, "tags": 768,
                          "relaxed_ordering": true, "upstream": {"gen": 4, "lanes": 8, "adapters": 1}},
                 "gpus": {"count": 2, "path": "pxb"}}"""));
    assertThat(json(scenario).get("fabric"))
        .isEqualTo(json("{'layer': 'ib', 'rate': '200Gbps', 'mtu': 2048}"));
    assertThat(String.join("\n", scenario.warnings()))
        .contains(
            "downgraded to Gen4 x16, from Gen5 x16",
            "reaches the CPU at Gen4 x8",
            "switch with GPU0.");
  }

  /** Each GPU's switch has a card of two ports, and a fifth port serves the storage. */
  @Test
  void theAdaptersBesideTheGpusAreCounted() {
    String topo =
        """
        \tGPU0\tGPU1\tmlx5_0\tmlx5_1\tmlx5_2\tmlx5_3\tmlx5_4\tCPU Affinity
        GPU0\t X \tNV4\tPIX\tPIX\tSYS\tSYS\tNODE\t0-7
        GPU1\tNV4\t X \tSYS\tSYS\tPIX\tPIX\tSYS\t8-15
        """;
    String secondCardDown =
        ibstat("mlx5_0", 4123, port(1, "Active", "200"))
            + ibstat("mlx5_2", 4123, port(1, "Down", "10"))
            + ibstat("mlx5_3", 4123, port(1, "Down", "10"));
    String adapters = "/hosts/node/adapters_per_host";

    assertThat(at(adapters, topo, "connectx-6", "mlx5_0")).isEqualTo("2");
    assertThat(at(adapters, topo, "connectx-6", "mlx5_4")).isEmpty();
    assertThat(at(adapters, topo + secondCardDown, "connectx-6", "mlx5_0")).isEmpty();
  }

  @Test
  void pastingChangesNothing() {
    AtomicInteger number = new AtomicInteger();
    List<UnaryOperator<String>> pastes =
        List.of(
            line -> line.replace("\t", "    ") + "\r",
            line -> line.strip().replaceAll("\\s+", " "),
            line -> line.replace('\t', '\u00a0').replace("\033", ""),
            line -> "> " + line,
            line -> "gpu07: " + line + "\ngpu08: " + line,
            line -> "2024-05-01T10:00:00Z " + line,
            line -> number.incrementAndGet() + ":" + line,
            line -> line.replace("Lnk", "\033[01;31m\033[KLnk\033[m\033[K"),
            line ->
                line.matches("hca_id.*|CA '.*|3a:.*")
                    ? "```\nroot@gpu07:~# sudo tool -v\n" + line
                    : line);
    JsonNode clean = json(imported(machine(), null));
    for (UnaryOperator<String> paste : pastes) {
      String pasted = machine().lines().map(paste).collect(Collectors.joining("\n"));
      assertThat(json(imported(pasted, null))).as(pasted).isEqualTo(clean);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "InfiniBand, 10.0 Gbps (4), ib, 40Gbps",
    "InfiniBand, 10.0 Gbps (8), ib, 41.25Gbps",
    "Ethernet, 10.0 Gbps (8), roce, 40Gbps",
    "IB, 14.0 Gbps (16), ib, 56Gbps",
    "InfiniBand, invalid speed (128), ib, 400Gbps"
  })
  void theRateIsWidthTimesSpeed(String layer, String speed, String expectedLayer, String rate) {
    JsonNode fabric =
        json(imported(devinfo("mlx5_0", 4129, layer, speed, 4096), null)).get("fabric");

    assertThat(fabric.get("layer").asText()).isEqualTo(expectedLayer);
    assertThat(Unit.RATE.parse(fabric.get("rate").asText()))
        .isEqualByComparingTo(Unit.RATE.parse(rate));
  }

  @Test
  void everyProfileIsFoundByItsPartId() {
    for (String profile : Profiles.names()) {
      assertThat(at("/hosts/node/adapter", ibstat("dev0", Profiles.named(profile).partId()), null))
          .isEqualTo(profile);
    }
  }

  @Test
  void aVirtualFunctionIsKnownByItsFirmware() {
    String text = devinfo("mlx5_9", 0x101e, "Ethernet", "25.0 Gbps (32)", 1024);

    assertThat(at("/hosts/node/adapter/profile", text, null)).isEqualTo("connectx-7");
  }

  @Test
  void adaptersThatDifferNeedAChoice() {
    String text =
        ibstat("mlx5_0", 4123, port(1, "Active", "200"))
            + ibstat("mlx5_1", 4119, port(1, "Active", "100"), port(2, "Active", "56"));

    assertRefused(text, null, "--device mlx5_0", "mlx5_1:2: ConnectX-5, InfiniBand, 56 Gb/s");
    assertThat(at("/fabric/rate", text, null, "mlx5_1:2")).isEqualTo("56Gbps");
    assertThat(at("/fabric/rate", text, "ConnectX-6")).isEqualTo("200Gbps");
    assertThatThrownBy(() -> imported(text, null, "mlx5_7"))
        .hasMessageContainingAll("--device", "mlx5_0, mlx5_1");
  }

  @Test
  void portsThatAreDownAlikeOrForManagementLeaveNoChoice() {
    String text =
        ibstat("mlx5_0", 4131, port(1, "Down", "10"))
            + ibstat("mlx5_1", 4131, port(1, "Active", "800"))
            + ibstat("mlx5_2", 4131, port(1, "Active", "800"))
            + ibstat("mlx5_3", 4131, port(1, "Initializing", "800"))
            + ibstat("smi0", 4131, port(1, "Active", "200"));

    assertThat(at("/fabric/rate", text, null)).isEqualTo("800Gbps");
    assertThat(at("/fabric/rate", text, null, "mlx5_0")).isEmpty();
    assertThat(imported(text, null).warnings())
        .containsExactly(
            "mlx5_0 is down.",
            "mlx5_3 has a link, but is not active. Is a subnet manager running?");
  }

  @Test
  void anAdapterWithoutAProfileNeedsAStandIn() {
    String text = ibstat("mlx4_0", 4099, port(1, "Active", "56"));

    assertRefused(text, null, "no profile for ConnectX-3", "--adapter connectx-4");
    assertRefused(text, "thor", "InfiniBand", "--adapter");
    assertRefused(text, "connectx-44", "--adapter", "did you mean");
    assertThat(imported(text, "connect-ib").text()).contains("connect-ib stands in for ConnectX-3");
  }

  @Test
  void slotsAreMatchedByAddressOrElseByTheUser() {
    String slots =
        "01:00.0 Ethernet controller: Intel Corporation I350\n\tLnkSta:\tSpeed 5GT/s, Width x4\n"
            + bridge(
                "1f:00.0",
                "Downstream",
                "secondary=20, subordinate=20",
                "Speed 8GT/s (downgraded), Width x4")
            + lspci("20:00.0", "ConnectX-7", FULL)
            + lspci("a0:00.0", "ConnectX-7", "Speed 32GT/s, Width x8");
    String text = ibstat("mlx5_0", 4129, port(1, "Active", "400")) + slots;

    assertRefused(text, null, "--device mlx5_0,20:00.0");
    assertThat(at("/hosts/node/pcie/lanes", text.replace("mlx5_0", "ibp160s0"), null))
        .isEqualTo("8");
    assertThat(imported(text, null, "0000:a0:00.0").warnings())
        .anyMatch(line -> line.contains("less than the port's 400"));
    assertThat(at("/hosts/node/pcie/upstream/gen", text, null, "20:00.0")).isEmpty();
    assertThat(imported(text, null, "20:00.0").warnings())
        .singleElement()
        .asString()
        .contains("a0:00.0 is downgraded");
  }

  @Test
  void whatGrepLeavesIsRead() {
    String slot = lspci("20:00.0", "ConnectX-7", "Speed 8GT/s (downgraded), Width x4 (downgraded)");
    String ports =
        ibstat("mlx5_0", 4123, port(1, "Down", "10"))
            + ibstat("mlx5_1", 4123, port(1, "Active", "100"));

    assertRefused(grep(slot, "LnkSta"), null, "--adapter");
    assertThat(json(imported(grep(slot, "LnkSta"), "connectx-6")).at("/hosts/node/pcie"))
        .isEqualTo(json("{'gen': 3, 'lanes': 4}"));
    assertThat(at("/fabric/rate", grep(ports, "State|Rate"), "connectx-6")).isEqualTo("100Gbps");
    assertThat(at("/hosts/node/gpus/path", grep(TOPO, "NIC"), "connectx-6", "mlx5_1"))
        .isEqualTo("node");
    assertThat(at("/hosts/node/gpus/path", grep(TOPO, "^GPU"), "connectx-6", "NIC0"))
        .isEqualTo("pxb");
  }

  @Test
  void aCommandThatNamesKeysIsNoOutput() {
    String text =
        "$ lspci -vv -s 20:00.0 | grep -E 'LnkCap:|LnkSta:'\n"
            + grep(lspci("20:00.0", "ConnectX-7", FULL), "LnkCap:|LnkSta:");

    assertThat(imported(text, "connectx-7", "slot1").text())
        .contains("slot1: adapter not named, Gen5 x16");
  }

  @Test
  void lspciAloneTellsTheLayer() {
    String text = lspci("20:00.0", "ConnectX-7", FULL).replace("Infiniband", "Ethernet");

    assertThat(at("/fabric/layer", text, null)).isEqualTo("roce");
    assertThat(at("/hosts/node/adapter", "20:00.0 0207: 15b3:101b\n", null))
        .isEqualTo("connectx-6");
  }

  @Test
  void anAdapterFarFromEveryGpuIsPointedOut() {
    String old = "\tGPU0\tmlx5_0\tCPU Affinity\nGPU0\t X \tSOC\t0-7\nmlx5_0\tSOC\t X \t\n";

    assertRefused(TOPO, null, "--device", "--adapter", "mlx5_2: SYS");
    assertThat(imported(TOPO, "connectx-6", "mlx5_2").warnings())
        .contains(
            "mlx5_2 is far from every GPU: the nearest is at SYS, through the CPU. Under a GPU's switch: mlx5_0.");
    assertThat(at("/hosts/node/gpus/path", old, "connectx-4")).isEqualTo("sys");
  }

  @Test
  void damageIsNamedWithItsPlace() {
    String first = ibstat("mlx5_0", 4123, port(1, "Active", "200"));

    assertRefused(TOPO.replace("\tSYS\t0-23", "\nSYS\t0-23"), "thor", "in.txt:2", "wrapped");
    assertRefused(first + first.replace("200", "100"), null, "one machine at a time", "in.txt:9");
    assertRefused("hello\n", null, "in.txt", "found no adapter");
    assertRefused("x\n".repeat(Transcript.MAX_LINES + 1), null, "limit of 500,000 lines");
    assertThat(imported(lspci("20:00.0", "ConnectX-7", "Speed 32G"), null).warnings())
        .singleElement()
        .asString()
        .startsWith("in.txt:10: cannot read");
  }
}
