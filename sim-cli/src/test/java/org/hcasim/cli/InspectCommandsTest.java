package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.TextInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InspectCommandsTest {

  @TempDir Path folder;

  private static Invocation inspect(String flags) {
    return Invocation.of((Object[]) ("inspect " + flags).split(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "mthca", "bnxt_re"})
  void takesThePostingVectorsAsTheyStand(String name) {
    Path file =
        Invocation.CHECKOUT.resolve("sim-hca/src/test/resources/vectors/" + name + ".jsonl");
    Invocation run = Invocation.of("inspect", file, "--json");
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
    List<Input> vectors = JsonReader.readAll(TextInput.read(file), name);
    List<String> lines = run.out().lines().toList();
    assertThat(lines).hasSameSizeAs(vectors);
    for (int i = 0; i < lines.size(); i++) {
      JsonNode vector = vectors.get(i).toJson();
      JsonNode answer = JsonReader.read(lines.get(i), name).toJson();
      boolean raw = vector.at("/input/qp/type").asText().equals("RAW_PACKET");
      assertThat(answer.get("id")).isEqualTo(vector.get("id"));
      assertThat(answer.get("create").asText())
          .isEqualTo(raw ? "EOPNOTSUPP" : vector.at("/expect/create").asText());
    }
  }

  @Test
  void aFlagThatSetReplacesIsNamed() {
    Invocation run = inspect("--adapter connectx-5 --max-send-wr 8 --set qp.max_send_wr=64");

    assertThat(run.out()).isEqualTo(inspect("--adapter connectx-5 --max-send-wr 64").out());
    assertThat(run.err()).contains("--set qp.max_send_wr=64 replaces the 8 that a flag gave");
  }

  @Test
  void flagsSayWhatIsGranted() {
    // 192 + 4 + 128 bytes round to 384, and 1,000 of those to 512 KiB.
    JsonNode answer =
        inspect("--adapter connectx-5 --max-send-wr 1000 --max-inline-data 128 --json").json();
    assertThat(answer.at("/caps/max_send_wr").asInt()).isEqualTo(1365);
    assertThat(answer.at("/caps/max_inline_data").asInt()).isEqualTo(188);
    assertThat(answer.at("/buffers/qp/length").asInt()).isEqualTo(512 << 10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          connectx-5 --max-send-wr 8192 --max-inline-data 128 | {"qp.max_send_wr":5461,"qp.max_inline_data":60}
          infinihost-iii --max-recv-wr 20000 | {"qp.max_recv_wr":16384}
          thor2 --cqe 9000000 | {"cq.cqe":8388607}
          thor --srq-max-wr 10 --srq-max-sge 7 | {"srq.max_sge":6}
          thor --qp-type uc | {}
          """)
  void aRefusalIsAnAnswerThatSaysWhatWouldFit(String flags, String wouldFit) {
    Invocation run = inspect("--json --adapter " + flags);
    assertThat(run.status()).isZero();
    assertThat(run.json().get("create").asText()).isEqualTo("EINVAL");
    assertThat(run.json().get("would_fit").toString()).isEqualTo(wouldFit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --max-send-wr 4 | --adapter NAME
          --adapter thr | did you mean "thor"
          --adapter thor --max-send-wr many | max_send_wr
          --adapter thor --driver udapl | bnxt_re has no udapl driver
          --adapter thor --set device.pushh=true | did you mean "push"
          script.json --adapter thor | --adapter does not go with a script
          missing.json | no such file
          """)
  void badInputIsNamed(String flags, String message) {
    Invocation run = inspect(flags);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }
}
