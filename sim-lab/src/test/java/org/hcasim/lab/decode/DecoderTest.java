package org.hcasim.lab.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.TextInput;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.script.ScriptResult;
import org.hcasim.hca.inspect.script.StepResult;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.decode.Decoder.Known;
import org.hcasim.lab.decode.Descriptor.Kind;
import org.hcasim.lab.inspect.Scripts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecoderTest {
  private static final String HEADING = "mlx5: node7: got completion with error:\n";
  private static final String ZEROS = "00000000 00000000 00000000 00000000\n";

  /** Retry exceeded, vendor code 0x81, on a write of QP 0x1a2b with counter 7. */
  private static final String LAST_ROW = "00000000 00008115 08001a2b 000744d2\n";

  private static final String CQE = ZEROS + ZEROS + ZEROS + LAST_ROW;

  private static List<JsonNode> decode(String family, String text, Known known) {
    return List.copyOf(new LogDecoder(family, known).decode(text, "log").json());
  }

  private static JsonNode one(String family, String text) {
    List<JsonNode> found = decode(family, text, Known.NOTHING);
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  private static List<Input> vectors(String name) throws IOException {
    Path file = Checkout.path("sim-hca/src/test/resources/vectors/" + name + ".jsonl");
    return Scripts.read(TextInput.read(file), name);
  }

  @ParameterizedTest
  @ValueSource(strings = {CQE, HEADING + CQE, ZEROS + ZEROS + ZEROS + ZEROS + CQE})
  void anMlx5ErrorCqe(String text) {
    assertThat(one("mlx5", text).toString())
        .contains(
            "\"kind\":\"cqe\",\"status\":\"RETRY_EXC_ERR\",\"vendor_err\":129,\"qpn\":6699,"
                + "\"opcode\":\"RDMA_WRITE\",\"wqe_counter\":7,\"queue\":\"send\"",
            "No acknowledgement came");
  }

  @Test
  void eachDumpOfALogIsDecoded() {
    String second = CQE.replace("8115", "f905");
    assertThat(decode("mlx5", HEADING + CQE + second + "bye\n" + HEADING + CQE, Known.NOTHING))
        .extracting(cqe -> cqe.get("status").asText())
        .containsExactly("RETRY_EXC_ERR", "WR_FLUSH_ERR", "RETRY_EXC_ERR");
  }

  @Test
  void anInfiniHostCqeWithAWordOnEachLine() {
    JsonNode cqe =
        one(
            "tavor",
            """
            local QP operation err (QPN 000409, WQE @ 00000142, CQN 000083, index 3)
              [ 0] 00000409
              [ 4] 00000000
              [ 8] 00000000
              [ c] 00000000
              [10] 026b0000
              [14] 00000000
              [18] 00000142
              [1c] ff100000
            """);
    assertThat(cqe.toString())
        .contains(
            "\"status\":\"LOC_QP_OP_ERR\",\"vendor_err\":107,\"qpn\":1033,\"queue\":\"send\"");
  }

  @Test
  void infiniHostCqesGiveWhatTheRealDriverRead() throws IOException {
    int checked = 0;
    for (Input vector : vectors("mthca-cqe")) {
      JsonNode input = vector.toJson().get("input");
      JsonNode expect = vector.toJson().get("expect");
      if (input.has("cqe_hex") && expect.has("status")) {
        JsonNode cqe = one(input.get("family").asText(), input.get("cqe_hex").asText());
        assertThat(cqe.get("status")).isEqualTo(expect.get("status"));
        assertThat(cqe.get("qpn").asInt()).isEqualTo(expect.get("qp_num").asInt());
        assertThat(cqe.get("vendor_err").asInt()).isEqualTo(expect.path("vendor_err").asInt());
        checked++;
      }
    }
    assertThat(checked).isGreaterThan(10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "8877665544332211010000000000000000000000000000000107000000000000",
        "88776655 44332211 01000000 00000000\n00000000 00000000 01070000 00000000",
        "0x7f10: 0x55667788 0x11223344 0x00000001 0x00000000\n"
            + "0x7f20: 0x00000000 0x00000000 0x00000701 0x00000000",
        "1122334455667788 0000000000000001 0000000000000000 0000000000000701"
      })
  void aBnxtCqeHasNoQpNumberAndMayBePrintedAsNumbers(String text) {
    assertThat(one("bnxt_re", text).toString())
        .contains(
            "\"status\":\"REM_ACCESS_ERR\",\"vendor_err\":7,\"qpn\":null,\"wqe_counter\":1",
            "\"handle\":\"0x1122334455667788\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "bnxt_re"})
  void aSendWqeThatADriverWroteIsToldFromACqe(String family) throws IOException {
    int checked = 0;
    for (Input vector : vectors(family)) {
      if (vector.toString().contains("\"repeat\":8192")) {
        continue;
      }
      ScriptResult result = Scripts.runner(Path.of("")).run(vector);
      for (StepResult step : result.steps()) {
        for (StepResult.Wqe wqe : step.wqes()) {
          Annotation written = wqe.annotation();
          if (wqe.queue() == QueueKind.SEND && written.problems().isEmpty()) {
            Known type = new Known(null, result.bench().qp().type(), null, null);
            String hex = written.bytesAsHex(0, written.lengthBytes());
            JsonNode decoded = decode(family, hex, type).get(0);
            assertThat(decoded.get("kind").asText()).as(hex).isEqualTo("send");
            assertThat(decoded.get("opcode").asText()).isEqualTo(written.facts().get("opcode"));
            checked++;
          }
        }
      }
    }
    assertThat(checked).isGreaterThan(50);
  }

  @Test
  void aWqeThatFollowsItsCqeInAKernelLogIsReadToo() {
    String wqe =
        "WQE DUMP: WQ size 1024, WQE index 0x7, len: 64\n00000708 001a2b03 00000008 00000000\n"
            + "00007f00 00001000 00001234 00000000\n00000040 00000077 00000000 00005000\n"
            + ZEROS;
    assertThat(
            decode(
                "mlx5",
                HEADING + CQE + wqe + wqe.replace("WQE DUMP", "its completion failed"),
                Known.NOTHING))
        .extracting(each -> each.get("kind").asText() + " " + each.get("opcode").asText())
        .containsExactly("cqe RDMA_WRITE", "send RDMA_WRITE", "send RDMA_WRITE");
  }

  @Test
  void anInfiniHostWqeTakesItsOpcodeFromTheUser() {
    String wqe =
        """
        00000000 00000000 00000009 00000000
        00007f00 00001000 00001234 00000000
        00000040 00000077 00000000 00005000
        """;
    JsonNode decoded = decode("arbel", wqe, new Known(null, null, Opcode.RDMA_READ, null)).get(0);
    assertThat(decoded.get("fields").toString()).contains("\"rkey\",\"value\":\"0x1234\"");
  }

  @Test
  void aReceiveWqeIsReadOnRequest() {
    String wqe =
        "80000300000000000500000000000000" + "00".repeat(16) + "0050000000000000770000004000000";
    JsonNode decoded = decode("bnxt_re", wqe + "0", new Known(Kind.RECV, null, null, null)).get(0);
    assertThat(decoded.get("fields").toString()).contains("\"tag\",\"value\":\"5\"", "\"64\"");
  }

  @Test
  void whatIsAmbiguousOrIncompleteIsRefusedWithItsCause() {
    assertRefused("mlx5", "it broke", "log: found no hex dump");
    assertRefused("mlx5", HEADING + ZEROS + ZEROS + LAST_ROW, "log:2: the dump has 48 bytes");
    assertRefused("mlx5", ZEROS + ZEROS + LAST_ROW, "a row may be missing");
    assertRefused(
        "mlx5",
        HEADING + HEADING + ZEROS.repeat(6) + LAST_ROW + LAST_ROW,
        "the rows of several processes may be mixed");
    assertRefused(
        "mlx5", ZEROS.repeat(3) + "00000000 15810000 2b1a0008 d2440790\n", "give --words little");
    assertRefused("bnxt_re", CQE, "check --family");
    assertRefused("mlx4", CQE, "did you mean \"mlx5\"");
  }

  private static void assertRefused(String family, String text, String message) {
    assertThatThrownBy(() -> decode(family, text, Known.NOTHING)).hasMessageContaining(message);
  }
}
