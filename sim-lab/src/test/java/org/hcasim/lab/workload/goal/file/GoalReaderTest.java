package org.hcasim.lab.workload.goal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.SplittableRandom;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.paste.TextDamage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoalReaderTest {
  private static final String CLEAN =
      """
      num_ranks 2
      rank 0 {
      a: calc 100 cpu 2
      b: send 8b to 1 tag 4000000000 cpu 1 nic 3
      b requires a
      }
      rank 1 {
      c_1: recv 8b from -1 tag -1
      calc 5
      }
      """;

  @Test
  void readsEveryField() throws IOException {
    List<RankSchedule> ranks = read(CLEAN);
    RankSchedule first = ranks.get(0);
    assertThat(first.amount(0)).isEqualTo(100_000);
    assertThat(first.describe(1)).isEqualTo("send 8b to 1 tag 4000000000 (line 4)");
    assertThat(List.of(first.cpu(0), first.cpu(1), first.nic(1))).containsExactly(2, 1, 3);
    assertThat(first.dependencyCounts()).containsExactly(0, 1);
    assertThat(ranks.get(1).describe(0)).isEqualTo("recv 8b from any rank tag any (line 8)");
  }

  @Test
  void readsTagsAsGeneratorsWriteThem() throws IOException {
    RankSchedule rank =
        read("""
            num_ranks 1
            rank 0 {
            l1: send 8b to 0 tag 12010003100 cpu 1nic 2
            l2: recv 8b from 0 tag 012010003100
            l3: recv 8b from 0 tag 16304970396
            l4: recv 8b from 0 tag 18446744073709551615
            }
            """)
            .get(0);
    assertThat(rank.describe(0)).startsWith("send 8b to 0 tag 12010003100 ");
    assertThat(List.of(rank.cpu(0), rank.nic(0))).containsExactly(1, 2);
    // The third tag differs from the first by 2^32.
    assertThat(rank.tag(0)).isEqualTo(rank.tag(1)).isNotEqualTo(rank.tag(2));
    assertThat(rank.tag(3)).isEqualTo(RankSchedule.ANY);
  }

  @Test
  void spacingLineEndsAndCommentsChangeNothing() throws IOException {
    for (String text :
        List.of(
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace(" ", "\t\u00a0").strip(),
            CLEAN.replace("\n", "// rank 9 {\n").replace(": ", "/** a / b **/:"),
            CLEAN.replace("8b", "8 B").replace("send", "SEND"))) {
      assertThat(read(text)).usingRecursiveComparison().isEqualTo(read(CLEAN));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          num_ranks 2  | ranks 2        | 1  | expected num_ranks
          num_ranks 2  | num_ranks 3    | 10 | no block for rank 2
          rank 1       | rank 0         | 7  | has a block already
          calc 100     | calc 1.5       | 3  | a time in ns
          calc 100     | compute 100    | 3  | expected send, recv, calc
          send 8b      | send 8KB       | 4  | a size in bytes
          send 8b      | send 8         | 4  | a size in bytes
          to 1         | to 2           | 4  | from 0 to 1
          to 1         | to -1          | 4  | from 0 to 1
          cpu 1 nic 3  | nic 3 cpu 1    | 4  | in that order
          nic 3        | nic 256        | 4  | from 0 to 255
          nic 3        | nic            | 4  | the statement ends
          b: send      | a: send        | 4  | used on line 3 too
          requires a   | requires z     | 5  | no operation with the label "z"
          requires a   | irequires b    | 4  | waits for itself
          calc 5       | /* calc 5      | 9  | never closed
          """)
  void anErrorNamesItsLine(String good, String bad, int line, String cause) {
    assertThatThrownBy(() -> read(CLEAN.replace(good, bad)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("s.goal, line " + line + ":", cause);
  }

  @Test
  void anyDamageGivesAScheduleOrAnErrorWithALine() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    String[] pieces = {
      "",
      "\n",
      " ",
      "{",
      "}",
      ":",
      "/",
      "/*",
      "-",
      "9999999999999999999",
      "b",
      "\0",
      "a requires b\n",
      "rank"
    };
    int refused = 0;
    for (int i = 0; i < TextDamage.tries(3000); i++) {
      StringBuilder text = new StringBuilder(CLEAN);
      for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(4), pieces[random.nextInt(pieces.length)]);
      }
      try {
        assertThat(read(text.toString())).isNotEmpty();
      } catch (BadInputException refusal) {
        assertThat(refusal).hasMessageStartingWith("s.goal, line ");
        refused++;
      }
    }
    assertThat(refused).isBetween(TextDamage.tries(1500), TextDamage.tries(2990));
  }

  @Test
  void theBenchmarksScheduleIsReadWhole() throws IOException {
    StringWriter text = new StringWriter();
    GoalBenchmark.writeRing(text, 4, 6000);
    assertThat(read(text.toString()))
        .hasSize(4)
        .allSatisfy(rank -> assertThat(rank.size()).isEqualTo(1500));
  }

  private static List<RankSchedule> read(String text) throws IOException {
    return GoalReader.read(new StringReader(text), "s.goal");
  }
}
