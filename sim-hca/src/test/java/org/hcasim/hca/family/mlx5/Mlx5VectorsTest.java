package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.param.Input;
import org.hcasim.hca.family.mlx5.inspect.Mlx5Inspector;
import org.hcasim.hca.inspect.Vectors;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The user driver against what rdma-core's provider was recorded to write. */
class Mlx5VectorsTest {
  private static final String DRIVER_BUG = "mlx5-quirk-half-built-wqe-rung";
  private static final String RAW_ETHERNET = "mlx5-raw-tso";

  static Stream<Named<Input>> vectors() {
    return Vectors.load("vectors/mlx5.jsonl")
        .filter(vector -> !Set.of(DRIVER_BUG, RAW_ETHERNET).contains(vector.getName()));
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void writesWhatTheRealDriverWrote(Input vector) {
    Vectors.assertMatches(vector, new Mlx5Inspector());
  }

  @Test
  void afterALateRefusalRingsForTheAcceptedRequestWhereTheRealDriverDoesNot() {
    Input vector =
        Vectors.load("vectors/mlx5.jsonl")
            .filter(named -> named.getName().equals(DRIVER_BUG))
            .findAny()
            .orElseThrow()
            .getPayload();
    JsonNode recorded = vector.require("expect").toJson();

    JsonNode result = Vectors.run(vector, new Mlx5Inspector()).json();

    assertThat(result.at("/buffers/qp/blocks").findValuesAsText("hex"))
        .isEqualTo(recorded.get("memory").findValuesAsText("hex"));
    assertThat(result.requiredAt("/posts/0/mmio/0/hex")).isEqualTo(recorded.at("/memory/0/hex"));
  }
}
