package org.hcasim.lab.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.lab.decode.Decoder.Known;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps among the other contents of a log. */
class LogDecoderTest {
  private static final String HEADING = "mlx5: node7: got completion with error:\n";
  private static final String ZEROS = "00000000 00000000 00000000 00000000\n";
  private static final String LAST_ROW = "00000000 08007806 25000321 000944d2\n";
  private static final String WORDS = ZEROS.repeat(3) + LAST_ROW;
  private static final String ZERO_BYTES = " 00".repeat(16) + "\n";
  private static final String KERNEL =
      "infiniband ib0: dump_cqe:277:(pid 0): WC error: 6, Message: memory bind operation error\n"
          + ("cqe_dump: 00000000:" + ZERO_BYTES)
          + ("cqe_dump: 00000010:" + ZERO_BYTES)
          + ("cqe_dump: 00000020:" + ZERO_BYTES)
          + "cqe_dump: 00000030: 00 00 00 00 08 00 78 06 25 00 03 21 00 09 44 d2\n";
  private static final String SUMMARY = "mlx5 MW_BIND_ERR 120 801";

  private static DecodedLog decode(String text) {
    return new LogDecoder(null, Known.NOTHING).decode(text, "log");
  }

  private static List<String> summaries(DecodedLog log) {
    return log.json().stream()
        .map(
            cqe ->
                "%s %s %s %s"
                    .formatted(
                        cqe.get("family").asText(),
                        cqe.get("status").asText(),
                        cqe.get("vendor_err"),
                        cqe.get("qpn")))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Code: 10 11 12 13 14 15 16 17 18 19 1a 1b 1c 1d 1e 1f 20 21 <0f> 0b 30 31 32 33 34 35 36 37\n",
        "Code: 10 11 12 13 14 15 16 17 18 19 1a 1b\n1c 1d 1e 1f 20 21 22 23 24 25 26 27 28 29 2a 2b\n<0f> 0b\n",
        "Code: a9bf7bfd 910003fd 97ffffe0 d503201f (d4210000)\n",
        """
        RSP: 0018:ffffb0c500003e58 EFLAGS: 00010246
        RAX: 0000000000000000 RBX: ffff9a0000001000
        CS:  0010 DS: 0000 ES: 0000 CR0: 0000000080050033
        PKRU: 55555554
        """,
        "x29: ffff800010003d00 x28: 0000000000000001\nx27: 0000000000000002 x26: 0000000000000003\n",
        "GPR00: c000000000001000 c000000000002000 0000000000000001 0000000000000002\n",
        """
        Stack:
         ffff880000001000 0000000000000001 0000000000000002 0000000000000003
         ffff880000002000 0000000000000001 0000000000000002 0000000000000004
        Call Trace:
        """,
        "Instruction dump:\n7c0802a6 fbe1fff8 f8010010 f821ffd1 7c7f1b78 60000000 e93f0010 2fa90000\n",
        "raw: 0017ffffc0000000 dead000000000100 dead000000000122 0000000000000000\n",
        "#0  0x00007f0000001000 in poll ()\n#1  0x00007f0000002000 in main ()\n",
        "We saw it on nodes 10 11 12 13 14 15 16 17 of the rack.\n",
        "---[ end trace 0123456789abcdef ]---\n"
      })
  void theHexOfACrashReportIsNoPartOfADump(String crash) {
    for (String dump : List.of(KERNEL, HEADING + WORDS, WORDS)) {
      for (String text : List.of(dump + crash, crash + "\nthen\n" + dump)) {
        for (String prefix : List.of("", "> [  812.100001] ")) {
          DecodedLog log = decode(text.replaceAll("(?m)^", prefix));
          assertThat(summaries(log)).as(text).containsExactly(SUMMARY);
          assertThat(log.notices()).as(text).isEmpty();
          assertThat(log.json().get(0).has("printed_errors")).isFalse();
        }
      }
    }
  }

  @Test
  void markdownInsideARowIsPassedOver() {
    String text = "```\n" + WORDS.replace("08007806", "**08007806**") + "```";
    assertThat(summaries(decode(text))).containsExactly(SUMMARY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[1,%d]<stderr>:", "%d: ", "[rank%d]: ", "node%d: "})
  void theMixedRowsOfTaggedRanksAreKeptApart(String tag) {
    StringBuilder text = new StringBuilder();
    (HEADING + WORDS)
        .lines()
        .forEach(
            line ->
                text.append(tag.formatted(0) + line + "\n")
                    .append(tag.formatted(1) + line.replace("7806", "8813") + "\n"));
    assertThat(summaries(decode(text.toString())))
        .containsExactly(SUMMARY, "mlx5 REM_ACCESS_ERR 136 801");
  }

  @Test
  void aBrokenDumpCostsNoOther() {
    DecodedLog log = decode(HEADING + ZEROS + ZEROS + LAST_ROW + HEADING + WORDS);
    assertThat(summaries(log)).containsExactly(SUMMARY);
    assertThat(log.notices()).singleElement().asString().startsWith("log:2: the dump has 48 bytes");
  }

  @Test
  void jsonHasOneObjectForEachDumpWhileTextCountsRepeats() {
    String flush = "Failed status 5: wr_id 1 syndrom 0xf9\n";
    DecodedLog log = decode(KERNEL + flush + KERNEL + flush);
    assertThat(summaries(log)).containsExactly(SUMMARY, SUMMARY);
    ObjectNode first = log.json().get(0);
    assertThat(first.get("printed_errors")).hasSize(1);
    assertThat(first.at("/printed_errors/0/status").asText()).isEqualTo("WR_FLUSH_ERR");
    assertThat(log.text())
        .containsOnlyOnce("mlx5 CQE")
        .contains("line 2, 2 times", "line 6, 2 times");
  }

  @Test
  void theFamilyIsAskedForOnlyWhereNeitherWordsNorBytesShowIt() {
    assertThat(decode(WORDS).text()).contains("The family comes from the bytes");
    String mthca = "00000409 00000000 00000000 00000000\n026b0000 00000000 00000142 ff100000\n";
    assertThat(decode("ib_mthca 0000:04:00.0: CQE\n" + mthca).text())
        .contains("LOC_QP_OP_ERR", "tavor or arbel");
    String wqe =
        "00000708 001a2b03 00000008 00000000\n00007f00 00001000 00001234 00000000\n"
            + "00000040 00000077 00000000 00005000\n"
            + ZEROS;
    assertThatThrownBy(() -> decode(wqe)).hasMessageContaining("give --family");
    assertThat(decode("on mlx5_0:\n" + wqe).text()).startsWith("mlx5 send WQE");
  }
}
