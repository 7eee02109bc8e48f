package org.hcasim.lab.perftest.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Time;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
  private static final List<MemoryKind> IN_HOST_MEMORY =
      List.of(MemoryKind.LOCAL, MemoryKind.LOCAL);

  @Test
  void readsFlagsAsGetoptDoes() {
    Command plain = Command.parse("ib_write_bw -a -F -s 4K --report_gbits --qp 4");
    assertThat(Command.parse("/usr/bin/ib_write_bw server -aFs4K --report_gbit --qp=4"))
        .isEqualTo(plain);
    assertThat(settings("ib_write_bw -s 3M").sizes).containsExactly(3 << 20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ib_write_bw                 | 1
          ib_write_bw -s 8192         | 100
          ib_write_bw -s 8193         | 1
          ib_write_bw -a              | 100
          ib_send_bw -e               | 100
          ib_write_bw -a -t 64        | 64
          ib_write_bw -s 8 -n 10      | 10
          ib_write_bw -l 20           | 20
          ib_write_bw -l 20 -Q 5      | 5
          ib_send_lat                 | 1
          ib_send_lat -t 16           | 16
          ib_write_lat -t 16 -Q 4     | 1
          """)
  void derivesCqModeration(String line, int moderation) {
    assertThat(settings(line).cqModeration).isEqualTo(moderation);
  }

  @ParameterizedTest
  @CsvSource({
    "ib_write_lat, connectx-6, 220",
    "ib_send_lat, connectx-6, 236",
    "ib_send_lat -c UD, connectx-6, 188",
    "ib_read_lat, connectx-6, 0",
    "ib_send_bw, connectx-6, 0",
    "ib_send_lat, thor, 96",
    "ib_send_lat -I 64, infinihost-iii, 0"
  })
  void derivesTheInlineSize(String line, String adapter, int bytes) {
    assertThat(settings(line, adapter).inlineBytes).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({
    "ib_write_bw, 1",
    "ib_write_bw --write_with_imm, 512",
    "ib_send_bw -n 100, 100",
    "ib_send_bw -c UD -n 3000, 3000",
    "ib_send_bw -r 7, 8",
    "ib_send_bw -a -r 7, 7"
  })
  void derivesTheReceiveDepth(String line, int depth) {
    assertThat(settings(line).rxDepth).isEqualTo(depth);
  }

  @Test
  void lowersWhatTheDeviceCannotDoAndSaysSo() {
    Settings read = settings("ib_read_bw -m 4096 -o 64 --numa_node 1");
    assertThat(read.mtuBytes).isEqualTo(2048);
    assertThat(read.outstandingReads).isEqualTo(16);
    assertThat(String.join("\n", read.notices))
        .contains("-m 4096", "-o 64", "--numa_node has no effect");
    assertThat(settings("ib_send_bw -c UD").sizes).containsExactly(2048);
    assertThat(settings("ib_send_bw -c UD -a").sizes).hasSize(11);
    assertThat(settings("ib_write_bw -D 10").windowPs()).isEqualTo(6 * Time.S);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ib_wirte_bw                          | did you mean "ib_write_bw"
          ib_write_bw --report                 | ambiguous
          ib_write_bw --tx-dept3 4             | did you mean "--tx-depth"
          ib_write_bw -s 8 --size 8            | given twice
          ib_write_bw -s                       | needs a value
          ib_write_bw one two                  | only the server's name
          ib_write_bw -n 4                     | from 5 to
          ib_write_bw -q 1.5                   | a whole number
          ib_write_bw -s 2048M                 | from 1 to 2147483647
          ib_read_bw -c UC                     | UC has no reads
          ib_write_bw -c UD                    | UD carries only sends
          ib_send_bw -c UD -s 4096             | must fit the MTU
          ib_write_bw -c DC                    | not modelled
          ib_write_bw --gpu_touch=once         | not modelled
          ib_write_bw --use-null-mr            | not modelled
          ib_write_bw --use_old_post_send      | modelled
          ib_write_bw -T 4                     | needs -R
          ib_read_bw -I 0                      | only for sends and writes
          ib_send_bw -o 4                      | only for reads
          ib_write_bw -e                       | only for sends
          ib_atomic_bw -a                      | always 8 bytes
          ib_send_lat -b                       | only for bandwidth tests
          ib_send_lat -q 2                     | only for bandwidth tests
          ib_send_bw -H                        | only for latency tests
          ib_send_bw --output=latency          | does not suit
          ib_write_bw -l 7                     | multiple of -l
          ib_write_bw -l 10 -Q 4               | multiple of -Q
          ib_write_bw -l 200                   | nothing could be posted
          ib_write_bw -D 4 -a                  | cannot go with
          ib_write_bw -D 4 -f 2                | twice the margin
          ib_send_bw --use-srq -r 2 -q 4       | an entry for each QP
          ib_write_bw --burst_size 4           | needs --rate_limit
          ib_atomic_bw --rate_limit 1          | not for latency tests, atomics
          ib_write_bw --rate_limit 7 --rate_limit_type HW        | one of 2.5, 5, 10
          ib_write_bw --rate_limit 10 --rate_limit_type HW -z    | cannot go with -R or -z
          ib_send_bw --rate_limit 10 --rate_limit_type HW -c UD  | UD QP has no static rate
          ib_write_bw --rate_limit 10 --rate_limit_type PP       | only for raw Ethernet
          ib_write_bw -w fast                  | takes a number
          ib_write_bw -n 10K                   | a whole number
          ib_write_bw -q 08                    | a whole number
          ib_write_bw --qp= 4                  | needs a value
          ib_write_bw --gpu_touch once         | touches the buffer is not modelled
          ib_write_bw --inline_recv 64         | not modelled
          """)
  void refuses(String line, String cause) {
    assertThatThrownBy(() -> settings(line))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "0x1000, 4096, ''",
    "+64, 64, ''",
    "0x10K, 16384, ''",
    "0100, 64, is octal",
    "64k, 64, ignores \"k\"",
    "4KB, 4, ignores \"KB\"",
    "1G, 1, ignores \"G\"",
    "1.5M, 1048576, ignores \".5\""
  })
  void readsASizeAsStrtolDoesAndSaysWhenThatSurprises(String typed, int bytes, String notice) {
    Settings settings = settings("ib_write_bw -s " + typed);
    assertThat(settings.sizes).containsExactly(bytes);
    assertThat(settings.notices).hasSize(notice.isEmpty() ? 0 : 1);
    assertThat(String.join("", settings.notices)).contains(notice);
  }

  @Test
  void readsCountsInAnyBaseAndZeroAsTheDefault() {
    Settings read = settings("ib_read_bw -q 0x10 -t 010 -o 0 -m 0 --burst_size 0");
    assertThat(List.of(read.qps, read.txDepth, read.outstandingReads, read.mtuBytes))
        .containsExactly(16, 8, 16, 2048);
    assertThat(settings("ib_write_bw --inline 32").inlineBytes).isEqualTo(32);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ib_read_lat -t 16                    | -t has no effect
          ib_write_lat -Q 4                    | -Q has no effect
          ib_send_lat -Q 4                     | changes -Q 4 to 1
          ib_write_bw -t 500 -n 100            | changes -t 500 to 100
          ib_send_bw -r 7                      | changes -r 7 to 8
          ib_send_lat --cqe_poll 4             | --cqe_poll has no effect
          ib_send_lat -w 10                    | -w has no effect
          ib_send_bw --perform_warm_up         | --perform_warm_up has no effect
          ib_write_bw -R -m 1024               | -m has no effect
          ib_write_bw -R -S 3                  | -S has no effect
          ib_write_bw -c UC -u 10              | -u has no effect
          ib_write_bw -i 2                     | -i has no effect
          ib_write_bw --force-link Ethernet    | --force-link has no effect
          ib_write_bw -y 3                     | only with -w
          ib_write_bw --report-both            | --report-both has no effect
          ib_write_bw -a -b --report-both      | --report-both has no effect
          ib_write_bw -a --run_infinitely      | -a has no effect
          ib_write_bw --rate_units M           | --rate_units has no effect
          ib_write_bw --rate_limit 10 --burst_size 4 | --burst_size has no effect
          ib_write_bw --rate_limit 10 --rate_units M | as Gb/s
          ib_write_bw --rate_limit 7           | needs --rate_limit_type=SW
          ib_write_bw -w 10G                   | reads -w 10G as 10
          """)
  void saysWhatPerftestIgnoresOrOverrides(String line, String notice) {
    assertThat(settings(line).notices).anyMatch(each -> each.contains(notice));
  }

  @Test
  void rdmaCmChoosesThePath() {
    Settings settings = settings("ib_write_bw -R -m 512 -S 3");
    assertThat(List.of(settings.mtuBytes, settings.pathMtuBytes, settings.serviceLevel))
        .containsExactly(512, 2048, 0);
    assertThat(settings("ib_send_bw -R -c UD -m 512").sizes).containsExactly(512);
  }

  @ParameterizedTest
  @CsvSource({
    "ib_write_bw --rate_limit 10, IB, 10, false",
    "ib_read_lat --rate_limit 2.5, IB, 2.5, false",
    "ib_write_bw --rate_limit 10 --rate_limit_type SW, IB, 0, true",
    "ib_send_bw --rate_limit 10 -c UD, IB, 10, true",
    "ib_write_bw --rate_limit 10, ROCE, 0, true",
    "ib_atomic_bw --rate_limit 10, ROCE, 0, true",
    "ib_send_lat --rate_limit 10, ROCE, 0, false"
  })
  void choosesTheRateLimiter(String line, Layer layer, double staticGbps, boolean inSoftware) {
    assertThat(RateLimit.of(Command.parse(line), layer, notice -> {}))
        .isEqualTo(new RateLimit(staticGbps, inSoftware));
  }

  /** The file lists perftest 6.29's long options; {@code =} marks one that takes a value. */
  @ParameterizedTest
  @CsvFileSource(resources = "long-options.txt")
  void knowsEveryOptionOfPerftest(String option) {
    boolean takesValue = option.endsWith("=");
    Command command = Command.parse("ib_write_bw --" + option + (takesValue ? "1" : ""));
    Flag flag = Iterables.getOnlyElement(command.flags().keySet());
    assertThat(flag.longName + (flag.takesValue ? "=" : "")).isEqualTo(option);
  }

  @Property(seed = "7", tries = 3000)
  void anyLineIsRefusedClearlyOrReadsBackTheSame(@ForAll("lines") List<String> words) {
    try {
      Command command = Command.parse(words);
      Settings settings = new Settings(command, device("connectx-6"), IN_HOST_MEMORY);
      assertThat(settings.cqModeration).isBetween(1, settings.txDepth);
      assertThat(settings.burstGapPs(settings.sizes.get(0))).isNotNegative();
      assertThat(Command.parse(command.toString())).isEqualTo(command);
    } catch (BadInputException refusal) {
      assertThat(refusal.getMessage()).startsWith(words.get(0) + ": ");
    }
  }

  @Provide
  Arbitrary<List<String>> lines() {
    Arbitrary<String> value =
        Arbitraries.of(
            "1",
            "2",
            "10",
            "64",
            "1000",
            "4K",
            "0x20",
            "010",
            "0",
            "-1",
            "1e9",
            "NaN",
            "99999999999999999999",
            "UD",
            "é",
            "-",
            "--");
    Arbitrary<List<String>> flag =
        Arbitraries.of(Flag.class)
            .filter(each -> each.effect != Flag.Effect.NOT_MODELLED)
            .flatMap(
                each ->
                    value.map(
                        v ->
                            each.takesValue
                                ? List.of(each.toString(), v)
                                : List.of("--" + each.longName)));
    return Arbitraries.of("ib_write_bw", "ib_send_bw", "ib_send_lat", "ib_read_lat", "ib_atomic_bw")
        .flatMap(
            program ->
                flag.list()
                    .ofMaxSize(4)
                    .map(
                        flags -> {
                          List<String> words = new ArrayList<>(List.of(program));
                          flags.forEach(words::addAll);
                          return words;
                        }));
  }

  private static Settings settings(String line) {
    return settings(line, "connectx-6");
  }

  private static Settings settings(String line, String adapter) {
    return new Settings(Command.parse(line), device(adapter), IN_HOST_MEMORY);
  }

  private static DeviceInfo device(String adapter) {
    return new DeviceInfo(
        "test", Profiles.named(adapter).family().perftestEntry(), Layer.IB, 2048, 16);
  }
}
