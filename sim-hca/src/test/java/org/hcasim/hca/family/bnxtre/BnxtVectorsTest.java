package org.hcasim.hca.family.bnxtre;

import java.util.stream.Stream;
import org.hcasim.core.param.Input;
import org.hcasim.hca.family.bnxtre.inspect.BnxtInspector;
import org.hcasim.hca.inspect.Vectors;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The driver against what the real user-space provider wrote and read. */
class BnxtVectorsTest {
  static Stream<Named<Input>> vectors() {
    return Vectors.load("vectors/bnxt_re.jsonl");
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void matchesTheRealDriver(Input vector) {
    Vectors.assertMatches(vector, new BnxtInspector());
  }
}
