package org.hcasim.core.param;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;
import org.hcasim.core.BadInputException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TIME | 50ns | 50000
          TIME | 1.5 us | 1500000
          TIME | 1.5 µs | 1500000
          TIME | 655.36 MS | 655360000000
          TIME | 0 | 0
          TIME | 1e-3s | 1000000000
          SIZE | 4KiB | 4096
          SIZE | 64K | 65536
          SIZE | 20MB | 20000000
          SIZE | 1.5 mib | 1572864
          SIZE | 64 bytes | 64
          SIZE | 0x40 | 64
          RATE | 100Gbps | 100000000000
          RATE | 100GBPS | 100000000000
          RATE | 100 Gb/s | 100000000000
          RATE | 25 gbit/s | 25000000000
          RATE | 100G | 100000000000
          RATE | hdr | 200000000000
          RATE | 100GbE | 100000000000
          RATE | 2 GB/s | 16000000000
          RATE | 1MiB/s | 8388608
          FREQUENCY | 800MHz | 800000000
          FREQUENCY | 2 Mpps | 2000000
          FRACTION | 2 % | 0.02
          NONE | 1,000,000 | 1000000
          NONE | 10_000 | 10000
          NONE | 1e6 | 1000000
          """)
  void readsEachSpellingExactly(Unit unit, String text, BigDecimal amount) {
    assertThat(unit.parse(text)).isEqualByComparingTo(amount);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TIME | 50 | without a unit
          RATE | 100 | without a unit
          RATE | 100 GB/S | bits or bytes
          TIME | 1,5us | comma
          NONE | 10,000 | comma
          SIZE | 4 ns | expected a size
          NONE | 1 2 | expected a number
          """)
  void refusesWhatIsAmbiguous(Unit unit, String text, String cause) {
    assertThatThrownBy(() -> unit.parse(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Property(seed = "1", tries = 500)
  void formattingLosesNothing(
      @ForAll Unit unit, @ForAll long digits, @ForAll @IntRange(min = -6, max = 40) int scale) {
    BigDecimal amount = BigDecimal.valueOf(digits, scale);
    assertThat(unit.parse(unit.format(amount))).isEqualByComparingTo(amount);
  }

  @Property(seed = "2", tries = 2000)
  void anyTextGivesAnAmountOrAReason(
      @ForAll Unit unit,
      @ForAll
          @StringLength(max = 8)
          @NumericChars
          @Chars({'.', ',', '-', 'e', 'x', ' ', 'K', 'i', 'B', 'n', 's', '/', '%'})
          String text) {
    try {
      BigDecimal amount = unit.parse(text);
      assertThat(text).containsPattern("\\d");
      assertThat(amount.signum() >= 0 || text.contains("-")).isTrue();
    } catch (BadInputException refusal) {
      assertThat(refusal).hasMessageMatching(".*(expected|ambiguous|could mean).*");
    }
  }
}
