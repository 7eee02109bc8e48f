package org.hcasim.lab.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.lab.importer.ToolOutputs.imported;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.importer.Cabling.Box;
import org.hcasim.lab.importer.Importer.ImportedScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Any text gives a scenario that runs, or a clear error. */
@Timeout(600)
class ImportPropertyTest {
  private static final int SEEDS = Integer.getInteger("hcasim.import.seeds", 30);
  private static final List<String> PIECES =
      List.of(
          "",
          "0",
          "99999999999999999999",
          "-1",
          ".",
          "\"",
          "'",
          "[",
          "\n",
          " ",
          ":",
          "X",
          "\0",
          "\u0663",
          "0x",
          "\ud83d");

  @Test
  void damagedOutputOfEachTool() {
    Cabling cabling = Cabling.twoTiers(true);
    for (String text :
        List.of(ToolOutputs.machine(), ToolOutputs.TOPO, cabling.blocks(), cabling.portList())) {
      int ran = 0;
      for (int seed = 0; seed < SEEDS; seed++) {
        SplittableRandom random = new SplittableRandom(seed);
        String[] devices =
            text.contains("NIC0") && random.nextBoolean() ? new String[] {"mlx5_0"} : new String[0];
        ran += runsOrIsRefused(damaged(text, random), seed, devices) ? 1 : 0;
      }
      assertThat(ran).isGreaterThan(SEEDS / 10);
    }
  }

  @Test
  void aLaneSpeedThatIsNoNumber() {
    String damaged = ToolOutputs.machine().replace(".0 Gbps", ".0.0 Gbps");
    assertThat(damaged).isNotEqualTo(ToolOutputs.machine());
    runsOrIsRefused(damaged, 0);
  }

  @Test
  void aPortUnderAnotherAdapterIsRefused() {
    String text =
        """
        Ca 1 "H-0000000000000010" # "a mlx5_0"
        [1](11) "S-0000000000000001"[1] # "edge" lid 7 4xHDR
        [1](21) "S-0000000000000001"[2] # "edge" lid 7 4xHDR
        """;
    assertThatThrownBy(() -> imported(text, "connectx-7"))
        .hasMessageContainingAll("in.txt:3", "another cable at in.txt:2");
  }

  @Test
  void anyCabling() {
    int ran = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Cabling cabling = new Cabling();
      List<Box> boxes = new ArrayList<>();
      int switches = random.nextInt(1, 5);
      for (int i = 0; i < switches; i++) {
        boxes.add(cabling.addSwitch("sw" + random.nextInt(4)));
      }
      for (int i = random.nextInt(2, 10); i > 0; i--) {
        String description = "h" + random.nextInt(4) + " HCA-" + random.nextInt(4);
        boxes.add(
            cabling.addAdapter(
                description,
                0x1017 + 4 * random.nextInt(2),
                boxes.get(random.nextInt(switches)),
                "4xEDR"));
      }
      for (int i = random.nextInt(6); i > 0; i--) {
        int a = random.nextInt(boxes.size());
        int b = random.nextInt(random.nextBoolean() ? switches : boxes.size());
        if (a != b) {
          cabling.join(boxes.get(a), boxes.get(b), "2xHDR");
        }
      }
      ran +=
          runsOrIsRefused(random.nextBoolean() ? cabling.blocks() : cabling.portList(), seed)
              ? 1
              : 0;
    }
    assertThat(ran).isGreaterThan(SEEDS / 2);
  }

  private static boolean runsOrIsRefused(String text, int seed, String... devices) {
    ImportedScenario scenario;
    try {
      scenario = imported(text, "connectx-7", devices);
    } catch (BadInputException e) {
      assertThat(e.getMessage())
          .as("seed %s", seed)
          .containsPattern("in\\.txt|--device|--adapter|ibnetdiscover");
      return false;
    }
    SubnetImportTest.assertRuns(scenario);
    return true;
  }

  private static String damaged(String text, SplittableRandom random) {
    List<String> lines = new ArrayList<>(text.lines().toList());
    for (int edits = random.nextInt(1, 8); edits > 0; edits--) {
      int at = random.nextInt(lines.size());
      String line = lines.get(at);
      int cut = random.nextInt(line.length() + 1);
      String piece = PIECES.get(random.nextInt(PIECES.size()));
      switch (random.nextInt(6)) {
        case 0 -> lines.set(at, "");
        case 1 -> lines.add(random.nextInt(lines.size()), line);
        case 2 -> Collections.swap(lines, at, random.nextInt(lines.size()));
        case 3 -> lines.set(at, line.substring(0, cut));
        case 4 ->
            lines.set(at, line.substring(0, cut) + line.substring(cut).replaceFirst("\\d+", piece));
        default -> lines.set(at, line.substring(0, cut) + piece + line.substring(cut));
      }
    }
    return String.join("\n", lines);
  }
}
