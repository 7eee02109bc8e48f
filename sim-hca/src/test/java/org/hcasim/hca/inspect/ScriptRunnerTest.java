package org.hcasim.hca.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import org.hcasim.core.BadInputException;
import org.hcasim.hca.family.Families;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptRunnerTest {
  private static final String SEND = "{'queue': 'send', 'wrs': [{'opcode': 'SEND'}]}";

  private static JsonNode run(String script) {
    return Vectors.run(script, Families.inspectors().toArray(Inspector<?>[]::new)).json();
  }

  private static String script(String family, String steps) {
    return "{'family': '%s', 'qp': {'max_send_wr': 4, 'max_recv_wr': 4}, 'posts': [%s]}"
        .formatted(family, steps);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tavor", "arbel", "mlx5", "bnxt_re"})
  void everyFamilyAnswersInOneFormAndRetiringMakesRoom(String family) {
    String five = "{'queue': 'send', 'repeat': 5, 'wrs': [{'opcode': 'SEND'}]}";
    JsonNode result =
        run(script(family, five + ", {'retire': {'queue': 'send', 'count': 3}}, " + five));
    assertThat(result.fieldNames())
        .toIterable()
        .containsSubsequence("id", "create", "caps", "sq", "rq", "posts", "buffers");
    assertThat(result.get("sq").fieldNames())
        .toIterable()
        .containsExactly("entries", "stride", "offset");
    assertThat(result.at("/posts/0").fieldNames())
        .toIterable()
        .containsExactly("result", "posted", "mmio", "doorbell_record");
    assertThat(result.get("posts").findValuesAsText("result"))
        .containsExactly("ENOMEM", "OK", "ENOMEM");
    assertThat(result.get("posts").findValuesAsText("posted")).containsExactly("4", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mlx5", "bnxt_re"})
  void aKernelScriptCanRegisterPages(String family) {
    String register = "{'opcode': 'REG_MR', 'reg_mr': {'length': 5000, 'pages': [36864, 12288]}}";
    String script = script(family, "{'queue': 'send', 'wrs': [" + register + "]}");
    assertThat(
            run(script.replace("'qp'", "'driver': 'kernel', 'qp'")).at("/posts/0/posted").asInt())
        .isEqualTo(1);
    assertThatThrownBy(() -> run(script)).hasMessageContaining("set driver to kernel");
  }

  @Test
  void aRefusalIsAnAnswer() {
    JsonNode result = run("{'id': 'x', 'input': {'family': 'bnxt_re', 'qp': {'type': 'xrc'}}}");
    assertThat(result.toString())
        .isEqualTo(
            "{\"id\":\"x\",\"create\":\"EINVAL\","
                + "\"reason\":\"bnxt_re has no XRC; its QP types are rc and ud\"}");
  }

  @Test
  void namesMayBeSpeltAsInLibibverbsAndNumbersInAnyBase() {
    String plain = "{'opcode': 'RDMA_WRITE', 'flags': ['SIGNALED'], 'rkey': 4096}";
    String typed =
        "{'opcode': 'ibv_wr_rdma_write', 'flags': ['IBV_SEND_SIGNALED'], 'rkey': '0x1000'}";
    assertThat(run(script("mlx5", "{'queue': 'send', 'wrs': [" + typed + "]}")))
        .isEqualTo(run(script("mlx5", "{'queue': 'send', 'wrs': [" + plain + "]}")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'queue': 'send', 'wr': []} | posts[0].wr: unknown key "wr"; did you mean "wrs"?
          {'queue': 'srq', 'wrs': []} | the script has no "srq"
          {'queue': 'send', 'wrs': [{'opcode': 'WRITE'}]} | unknown opcode "WRITE"
          {'queue': 'send', 'wrs': [{'opcode': 'SEND', 'avid': 1}]} | unknown key "avid"
          {'queue': 'send', 'wrs': [{'opcode': 'SEND', 'rkey': '0x123456789'}]} | does not fit in 32 bits
          {'queue': 'send', 'wrs': [{'opcode': 'SEND', 'rkey': -1}]} | rkey
          {'queue': 'send', 'wrs': [{'opcode': 'BIND_MW'}]} | "bind_mw" is required
          {'queue': 'recv', 'wrs': [{'opcode': 'SEND'}]} | unknown key "opcode"
          {'queue': 'recv', 'repeat': 262144, 'wrs': [{}, {}]} | at most 262144 requests
          {'queue': 'recv', 'repeat': 0, 'wrs': [{}]} | must be from 1 to
          {'retire': {'queue': 'send', 'count': 1}} | cannot retire 1; the adapter holds 0
          {'retire': {'queue': 'send', 'slots': [0]}} | slots of an SRQ
          {'reset': true, 'arm': {}} | a step is a post
          {'poll': {'cqes': [{'index': 0, 'hex': '00'}]}} | expected 64 bytes as 128 hex digits
          {'poll': {'cqes': [{'index': 512, 'hex': '00'}]}} | must be from 0 to 511
          """)
  void aBadStepIsNamedWithItsCause(String step, String message) {
    assertThatThrownBy(() -> run(script("mlx5", step)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("posts[0]")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'qp': {}} | needs "adapter" or "family"
          {'family': 'mlx4', 'qp': {}} | did you mean "mlx5"
          {'family': 'mlx5'} | "qp" is required
          {'format': 2, 'family': 'mlx5', 'qp': {}} | needs a newer hcasim
          {'family': 'mlx5', 'pdn': 7, 'qp': {}} | unknown key "pdn"
          {'family': 'mlx5', 'driver': 'udapl', 'qp': {}} | mlx5 has no udapl driver
          {'family': 'bnxt_re', 'page_size': 5000, 'qp': {}} | a power of two
          {'family': 'bnxt_re', 'device': {'max_sge': 7}, 'qp': {}} | at most 6 SGEs
          {'family': 'bnxt_re', 'qp': {'path_mtu': 1500}} | one of 256, 512
          """)
  void aBadScriptIsRefusedWithItsCause(String script, String message) {
    assertThatThrownBy(() -> run(script))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void stepsAreCheckedEvenIfTheQueueIsRefused() {
    String script = "{'family': 'bnxt_re', 'qp': {'type': 'UC'}, 'posts': [%s, {'rest': true}]}";
    assertThatThrownBy(() -> run(script.formatted(SEND))).hasMessageContaining("posts[1].rest");
  }
}
