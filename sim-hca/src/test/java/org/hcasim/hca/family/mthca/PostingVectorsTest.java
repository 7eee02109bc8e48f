package org.hcasim.hca.family.mthca;

import java.util.stream.Stream;
import org.hcasim.core.param.Input;
import org.hcasim.hca.inspect.Vectors;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the real library wrote, byte for byte. */
class PostingVectorsTest {
  /** The library's broken chain would lose requests, and is not copied. */
  static Stream<Named<Input>> vectors() {
    return Vectors.load("vectors/mthca.jsonl")
        .filter(
            line -> {
              Input quirk = line.getPayload().get("quirk");
              return quirk == null || !quirk.text().equals("broken-chain");
            });
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void matches(Input vector) {
    Vectors.assertMatches(vector, Stack.TAVOR.inspector(), Stack.ARBEL.inspector());
  }
}
