package org.hcasim.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FormatTest {
  @Test
  void timesTakeTheLargestUnitThatFits() {
    assertThat(Format.time(0)).isEqualTo("0 ns");
    assertThat(Format.time(1)).isEqualTo("0.001 ns");
    assertThat(Format.time(-Time.US)).isEqualTo("-1 us");
    assertThat(Format.time(655_364_999_999L)).isEqualTo("655.36 ms");
    assertThat(Format.time(3600 * Time.S)).isEqualTo("3600 s");
    assertThat(Format.nanoseconds(22_654.9)).isEqualTo("22.65 us");
    assertThat(Format.nanoseconds(Double.NaN)).isEqualTo("-");
  }

  @Test
  void numbersAndRatesAreRounded() {
    assertThat(Format.number(123_456.7)).isEqualTo("123500");
    assertThat(Format.digits(123_456.7)).isEqualTo("123,457");
    assertThat(Format.digits(92.592)).isEqualTo("92.59");
    assertThat(Format.count(1, "point")).isEqualTo("1 point");
    assertThat(Format.count(2000, "point")).isEqualTo("2,000 points");
    assertThat(Format.rate(56.25e9 * 64 / 66)).isEqualTo("54.545 Gb/s");
  }

  @Test
  void wrappingFillsEachLineAndKeepsWordsWhole() {
    assertThat(Format.wrap("a: ", "bb ccc d eeeeeeee f", 9))
        .isEqualTo("a: bb ccc\n   d\n   eeeeeeee\n   f");
  }

  @Test
  void percentages() {
    assertThat(Format.percent(0.5)).isEqualTo("50%");
    assertThat(Format.percent(0.000_042)).isEqualTo("0.004%");
    assertThat(Format.wholePercent(0.126)).isEqualTo("13%");
    assertThat(Format.fixedPercent(0.5)).isEqualTo("50.0%");
    assertThat(Format.signedPercent(0.5)).isEqualTo("+50.0%");
    assertThat(Format.change(8, 9)).isEqualTo("+12.5%");
    assertThat(Format.change(0, 9)).isEmpty();
  }

  @Test
  void aCommaInsideAnItemOfAListStays() {
    assertThat(Format.listed(List.of("a", "b", "1,024 QPs"))).isEqualTo("a, b and 1,024 QPs");
    assertThat(Format.listed(List.of("slow, old"))).isEqualTo("slow, old");
    assertThat(Format.listed(List.of())).isEmpty();
  }
}
