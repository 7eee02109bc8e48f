package org.hcasim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** libibverbs as programs see it. The cases of verbs.c say what each one checks. */
class LibibverbsTest {
  @ParameterizedTest
  @CsvSource({
    "connectx-6, ib:200",
    "connectx-5, roce:100",
    "thor, roce:100",
    "infinihost, ib:8",
    "infinihost-iii, ib:8"
  })
  void everyFamilyKeepsThePromises(String adapter, String link) {
    Programs.output(null, verbs("on_any_adapter"), "--adapter", adapter, "--link", link);
  }

  @Test
  void mlx5HasTimestampsAndSharesXrcBetweenProcesses() {
    Programs.output(null, verbs("on_mlx5"));
  }

  @Test
  void whatIsRefusedOrNotModelledIsToldOnce() {
    Invocation run = Programs.exec(null, verbs("not_modelled"), "--json");

    assertThat(run.status()).isZero();
    assertThat(Programs.findings(run.json()))
        .satisfiesExactlyInAnyOrder(
            text -> assertThat(text).contains("ibv_attach_mcast"),
            text -> assertThat(text).contains("ibv_alloc_null_mr"),
            text -> assertThat(text).contains("EINVAL from ibv_create_cq", "1 to 4194303"));
  }

  @Test
  void aStalledRunEndsWhenItsLastProgramBeginsToWait() {
    JsonNode result = Programs.exec(null, verbs("stalls_after_traffic"), "--json").json();

    assertThat(result.path("outcome").asText()).isEqualTo("stalled");
    // It sleeps for 200 ms, and its few verbs calls take less than 1 ms.
    assertThat(result.path("simulated_ns").asDouble()).isBetween(200e6, 201e6);
  }

  @Test
  void aBadPointerToInlineDataEndsOnlyItsProgram() {
    Invocation run = Programs.exec(null, verbs("bad_inline_pointer"), "--json");

    assertThat(run.status()).isEqualTo(3);
    assertThat(Programs.findings(run.json())).anyMatch(text -> text.contains("SIGSEGV"));
  }

  @ParameterizedTest
  @CsvSource({
    "connectx-6, ib:200, 1",
    "connectx-5, roce:100, 2",
    "thor2, roce:200, 3",
    "infinihost, ib:8, 4",
    "infinihost-iii, ib:8, 5"
  })
  void randomCallsGetResultsOrErrors(String adapter, String link, int seed) {
    String command = Programs.compiled("careless", "-libverbs") + " calls " + seed;

    String outcomes = Programs.output(null, command, "--adapter", adapter, "--link", link);

    assertThat(outcomes.split(" ")).allMatch(count -> Integer.parseInt(count) >= 10).hasSize(2);
  }

  @Test
  void noPublicEntryPointLeadsToTheRealLibraries(@TempDir Path folder) throws IOException {
    Programs.require("nm");
    String libraries = "/usr/lib/x86_64-linux-gnu/lib";
    Process nm =
        new ProcessBuilder(
                "nm",
                "--dynamic",
                "--defined-only",
                libraries + "ibverbs.so.1",
                libraries + "mlx5.so.1",
                libraries + "mlx4.so.1",
                libraries + "efa.so.1")
            .start();
    List<String> names =
        new String(nm.getInputStream().readAllBytes(), UTF_8)
            .lines()
            .filter(line -> line.contains(" T ") && !line.contains("PRIVATE"))
            .map(line -> line.split("[ @]", -1)[2])
            .toList();
    assumeTrue(!names.isEmpty(), "the libraries are not where Debian has them");
    Path file = Files.write(folder.resolve("names"), names);

    assertThat(names).contains("ibv_reg_mr", "mlx5dv_create_qp");
    assertThat(Programs.output(null, verbs("entry_points") + " " + file)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "connectx-6, ib:200, mlx5_0, 4123, 4X, 50.0 Gbps, fe80:0000:0000:0000:0000:0000:0000:0001",
    "connect-ib, ib:fdr, mlx5_0, 4113, 4X, 14.0 Gbps, InfiniBand",
    "bcm57414, roce:25, bnxt_re0, 5847, 1X, 25.0 Gbps, '::ffff:10.0.0.1, RoCE v2'",
    "infinihost, ib:8, mthca0, 23108, 4X, 2.5 Gbps, InfiniBand"
  })
  void devinfoDescribesTheAdapter(
      String adapter,
      String link,
      String name,
      String part,
      String width,
      String speed,
      String more) {
    Programs.require("ibv_devinfo");

    String text = Programs.output(null, "ibv_devinfo -v", "--adapter", adapter, "--link", link);

    assertThat(text.replaceAll("\\s+", " "))
        .contains(
            "hca_id: " + name,
            "vendor_part_id: " + part,
            "state: PORT_ACTIVE",
            "active_width: " + width,
            "active_speed: " + speed,
            more);
  }

  @Test
  void aScriptCanReadEachPortInSysfs() {
    Programs.require("sh");
    String script = "sh -c 'cd /sys/class/infiniband && cat */ports/1/rate mlx5_1/ports/1/gids/3'";

    String text =
        Programs.output(
            null, script, "--link", "roce:100", "--set", "hosts.client.ports_per_adapter=2");

    assertThat(text.lines())
        .containsExactly(
            "100 Gb/sec (4X EDR)",
            "100 Gb/sec (4X EDR)",
            "0000:0000:0000:0000:0000:ffff:0a00:0002");
  }

  @Test
  void registeredMemoryCanLieInAGpu() {
    Programs.require("ib_write_bw");
    String command = "ib_write_bw -n 100 --report_gbits";

    String table =
        Programs.output(
            command, command + " server", "--memory", "gpu", "--set", "gpus.read_rate=40Gbps");

    String row = table.lines().filter(line -> line.startsWith(" 65536")).findAny().orElseThrow();
    assertThat(Double.parseDouble(row.strip().split("\\s+", -1)[3])).isBetween(38.0, 40.0);
  }

  private static String verbs(String name) {
    return Programs.compiled("verbs", "-libverbs") + " " + name;
  }
}
