package org.hcasim.hca.family.mthca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.Vectors;
import org.hcasim.hca.inspect.script.ScriptResult;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class AnnotationTest {
  static Stream<Named<Input>> polledCqes() {
    return CompletionVectorsTest.vectors()
        .filter(line -> line.getPayload().require("expect").get("status") != null);
  }

  @ParameterizedTest
  @MethodSource("polledCqes")
  void aCqeIsExplainedAsTheLibraryReadIt(Input vector) {
    Annotation cqe =
        annotation(HexFormat.of().parseHex(vector.require("input").require("cqe_hex").text()));
    Stack.TAVOR.inspector().annotator().completion(cqe);
    Input expect = vector.require("expect");
    assertThat(cqe.problems()).isEmpty();
    assertThat(cqe.facts().get("qpn")).hasToString(expect.require("qp_num").text());
    for (String key : List.of("status", "vendor_err", "byte_len")) {
      if (expect.get(key) != null) {
        assertThat(cqe.facts().get(key)).hasToString(expect.require(key).text());
      }
    }
  }

  @Test
  void aScriptShowsEachSegmentAndTheLinkToTheNext() {
    ScriptResult result =
        run(
            "'posts': [{'queue': 'send', 'repeat': 2, 'wrs': [{'opcode': 'ATOMIC_CMP_AND_SWP',"
                + " 'flags': ['FENCE', 'SIGNALED'], 'rkey': 7, 'swap': 9, 'compare_add': 5,"
                + " 'sg_list': [{'length': 8, 'lkey': 3}]}]}]");
    assertThat(result.steps().get(0).wqes().get(0).annotation().fields())
        .map(field -> field.segment() + " " + field.name() + " " + field.value())
        .contains(
            "next next_offset 0x140",
            "next next_opcode 0x11 ATOMIC_CMP_AND_SWP",
            "next next_size 4 (64 bytes)",
            "next next_fence 1",
            "next flags 0x9 SIGNALED",
            "remote rkey 0x7",
            "atomic swap 0x9",
            "atomic compare 0x5",
            "data 0 lkey 0x3");
  }

  @Test
  void aScriptCanMakeUdaplsOwnCalls() {
    String posts =
        "'posts': [{'queue': 'send', 'wrs': [{'opcode': 'SEND', 'wr_id': 5}]},"
            + " {'notify_after': 2}, {'peek': true}, {'poll_one': true}, {'flush_srq': true}]";
    var answers = run("'driver': 'udapl', " + posts).json().get("posts");
    assertThat(answers.at("/1/mmio/0/hex").asText()).isEqualTo("0500000100000002");
    assertThat(answers.at("/2/completions").asText()).isEqualTo("0");
    assertThat(answers.at("/3/result").asText()).isEqualTo("QUEUE_EMPTY");
    assertThatThrownBy(() -> run(posts))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("udapl");
  }

  @ParameterizedTest
  @EnumSource(names = {"TAVOR", "ARBEL"})
  void randomBytesAreAProblemAndNeverAnException(Stack stack) {
    Annotator annotator = stack.inspector().annotator();
    Random random = new Random(1);
    List<QpType> types = List.of(QpType.values());
    List<Opcode> opcodes = List.of(Opcode.values());
    for (int i = 0; i < 500; i++) {
      byte[] bytes = new byte[random.nextInt(140)];
      random.nextBytes(bytes);
      Annotator.Hints hints =
          new Annotator.Hints(types.get(i % types.size()), opcodes.get(i % opcodes.size()), false);
      Annotation send = annotation(bytes);
      Annotation receive = annotation(bytes);
      annotator.send(send, hints);
      annotator.receive(receive, hints);
      annotator.completion(annotation(bytes));
      annotator.store(annotation(bytes), 8 * (i % 6));
      assertThat(send.problems()).isNotEmpty();
      assertThat(receive.problems()).isNotEmpty();
    }
  }

  private static ScriptResult run(String keys) {
    return Vectors.run(
        "{'family': 'tavor', 'qp': {'max_send_wr': 4, 'max_recv_wr': 4}, " + keys + "}",
        Stack.TAVOR.inspector());
  }

  private static Annotation annotation(byte[] bytes) {
    return new Annotation(bytes, ByteOrder.BIG_ENDIAN);
  }
}
