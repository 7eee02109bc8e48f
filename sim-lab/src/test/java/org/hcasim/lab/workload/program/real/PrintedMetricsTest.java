package org.hcasim.lab.workload.program.real;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Numbers as programs print them. */
class PrintedMetricsTest {
  private final List<String> problems = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "([0-9.]+) Gb/s | ESC[32m94.1ESC[0m Gb/s | 94.1",
        "rate (\\S+)\\n | rate 94.1 | 94.1",
        "(\\S+) Gb/s | 1,234.5 Gb/s | 1234.5",
        "(\\S+) ops | 1,234,567 ops | 1234567",
        "(\\S+) ops | 1.5e+03 ops | 1500",
        "^64,(\\d+), | 64,120,5 | 120",
        "([0-9.]+) us | 64,1.25 us | 1.25",
        "^64,([0-9.]+) | 64,1.25,3.50 | 1.25",
        "(?<=^(\\d{3})) us | 125 us | 125",
        "(\\d+) ops | 3-12 ops | 12",
        "took (\\d+) | It took 12. | 12"
      })
  void aWholeNumberIsRead(String expression, String line, double expected) {
    assertThat(read(expression, line)).isEqualTo(expected);
    assertThat(problems).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "([0-9.]+) Gb/s | 1,234.5 Gb/s | only part of \"1,234.5\"",
        "([0-9.]+) Gb/s | 94,1 Gb/s | only part of \"94,1\"",
        "([0-9.]+) ops | 1.5e+03 ops | only part of \"1.5e+03\"",
        "([0-9.]+) us | skew -3.5 us | only part of \"-3.5\"",
        ".*(\\d+) ops | 125 ops | only part of \"125\"",
        "^64,(\\d+) | 64,1.25,3.50 | only part of \"1.25\"",
        "^([0-9.]+) | 1.234,5 | only part of \"1.234,5\"",
        "p99 (\\d+) | p99 4.75 | only part of \"4.75\"",
        "(\\S+) ops | 1,234 ops | may be a decimal one",
        "up (\\S+) | up 12d | not a number",
        "p99 (\\S*) | p99 nan | not a number"
      })
  void anyOtherGivesNoValue(String expression, String line, String cause) {
    assertThat(read(expression, line)).isNaN();
    assertThat(problems).singleElement().asString().startsWith("metrics.m ").contains(cause);
  }

  private double read(String expression, String line) {
    return new Metrics(Map.of("m", expression))
        .in(List.of(line.replace("ESC", "\033") + "\r\n"), problems::add)
        .get("m");
  }
}
