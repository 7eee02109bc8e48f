package org.hcasim.lab.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.hcasim.core.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostSelectorTest {
  private static final Map<String, Integer> GROUPS = Map.of("node", 100, "gpu", 2);

  @Test
  void selectsInTheOrderWritten() {
    assertThat(indices("gpu")).containsExactly(0, 1);
    assertThat(indices(" Node [ 7, 2 - 4 ] ")).containsExactly(7, 2, 3, 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nod[1] | did you mean \"node\"?",
        "node[100] | there is no node[100]",
        "node[5-3] | write 3-5",
        "node[1,0-2] | node[1] is selected twice",
        "node[] | expected hosts",
        "node[-1] | expected hosts",
        "node[99999999999] | expected hosts"
      })
  void refusesWithTheCause(String text, String cause) {
    assertThatThrownBy(() -> indices(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Property(seed = "3", tries = 200)
  void aRangeHoldsBothEndsAndSurvivesWriting(
      @ForAll @IntRange(max = 50) int first, @ForAll @IntRange(max = 49) int more) {
    HostSelector selector = HostSelector.parse("node[" + first + "-" + (first + more) + "]");

    assertThat(selector.indices(GROUPS))
        .isEqualTo(IntStream.rangeClosed(first, first + more).boxed().toList());
    assertThat(HostSelector.parse(selector.toString())).isEqualTo(selector);
  }

  @Property(seed = "4", tries = 1000)
  void anyTextGivesHostsOfTheGroupOrAReason(
      @ForAll @StringLength(max = 7) @Chars({'0', '1', '9', '-', ',', ' ', '.', ']', '['})
          String inside) {
    try {
      assertThat(indices("node[" + inside + "]"))
          .isNotEmpty()
          .doesNotHaveDuplicates()
          .allMatch(index -> index >= 0 && index < 100);
    } catch (BadInputException refusal) {
      assertThat(refusal).hasMessageMatching(".*(expected hosts|there is no|backwards|twice).*");
    }
  }

  private static List<Integer> indices(String text) {
    return HostSelector.parse(text).indices(GROUPS);
  }
}
