package org.hcasim.hca.family.bnxtre;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.Params;
import org.hcasim.hca.family.bnxtre.inspect.BnxtInspector;
import org.hcasim.hca.family.bnxtre.layout.BnxtOptions;
import org.hcasim.hca.inspect.Vectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EveryOptionMattersTest {
  private static final Map<String, String> OTHER_VALUES =
      Map.of(
          "chip", "'p4'",
          "wqe_mode", "'variable'",
          "msn_table", "true",
          "pow2", "true",
          "push", "true",
          "max_sge", "1",
          "max_qp_wr", "9",
          "max_cqe", "30",
          "atomics", "false");

  static List<String> keys() {
    return Params.keyNames(BnxtOptions.class);
  }

  @ParameterizedTest
  @MethodSource("keys")
  void changesWhatIsGrantedOrWritten(String key) {
    assertThat(OTHER_VALUES).containsKey(key);
    assertThat(probe("'" + key + "': " + OTHER_VALUES.get(key))).isNotEqualTo(probe(""));
  }

  private static JsonNode probe(String device) {
    String script =
        """
        {'family': 'bnxt_re', 'device': {%s}, 'cq': {'cqe': 20},
         'qp': {'max_send_wr': 10, 'max_send_sge': 2, 'max_inline_data': 8},
         'posts': [{'queue': 'send', 'wrs': [
           {'opcode': 'SEND', 'flags': ['INLINE'], 'sg_list': [{'length': 8}]},
           {'opcode': 'ATOMIC_FETCH_AND_ADD', 'sg_list': [{'length': 8}]}]}]}
        """;
    return Vectors.run(script.formatted(device), new BnxtInspector()).json();
  }
}
