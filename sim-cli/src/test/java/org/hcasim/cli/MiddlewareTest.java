package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** fio, libfabric, UCX and qperf, as Debian ships them. */
class MiddlewareTest {
  private static final int MTU_BYTES = 4096;

  @Test
  void fioWritesThroughItsRdmaEngine() {
    Programs.require("fio");
    String job = "fio --name=job --ioengine=rdma --port=8998 --bs=64k --size=1m";

    Invocation run =
        succeed(job + " --rw=read", job + " --rw=write --hostname=server --verb=write");

    assertThat(run.out()).contains("err= 0", "io=1024KiB");
    assertThat(dataPackets(run)).isGreaterThanOrEqualTo((1 << 20) / MTU_BYTES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"msg", "rdm", "dgram"})
  void libfabricsPingpongFindsItsDataIntact(String endpoint) {
    Programs.require("fi_pingpong");
    String command = "fi_pingpong -p verbs -c -I 20 -S 64 -e " + endpoint;

    Invocation run = succeed(command, command + " server");

    assertThat(run.out()).containsPattern("64 +20 +=20");
    assertThat(dataPackets(run)).isGreaterThanOrEqualTo(2 * 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"am_lat", "put_lat"})
  void ucxRunsOnRcVerbs(String test) {
    Programs.require("ucx_perftest");

    Invocation run =
        succeed(
            "ucx_perftest", "ucx_perftest server -d mlx5_0:1 -x rc_verbs -n 50 -w 10 -t " + test);

    assertThat(run.out()).containsPattern("Final: +50 ");
    assertThat(dataPackets(run)).isGreaterThanOrEqualTo(2 * 50);
  }

  /** The hosts are one real machine, on which UCX would also find shared memory. */
  @ParameterizedTest
  @ValueSource(strings = {"ib", "roce"})
  void ucxSendsEverythingThroughTheFabric(String link) {
    Programs.require("ucx_perftest");

    Invocation run =
        succeed("ucx_perftest", "ucx_perftest server -t tag_lat -n 50 -w 10", "--link", link);

    assertThat(dataPackets(run)).isGreaterThanOrEqualTo(2 * 50);
  }

  /** It runs for whole seconds, so the cables are long. Its server listens on an IPv6 socket. */
  @Test
  void qperfMeasuresTheCables() {
    Programs.require("qperf");
    Invocation run =
        succeed(
            "qperf",
            "qperf server -t 1 rc_lat rc_rdma_read_lat",
            "--daemon",
            "--set",
            "fabric.link_delay=1ms");

    assertThat(run.out())
        .containsPattern(
            "rc_lat:\\s+latency += +2(\\.0\\d)? ms\\s+rc_rdma_read_lat:\\s+latency += +4(\\.0\\d)? ms");
  }

  @Test
  void eachHostHasItsOwnBootId() {
    Programs.require();
    String command = "cat /proc/sys/kernel/random/boot_id";

    Invocation run = succeed(command, command);

    assertThat(run.out()).matches("[0-9a-f-]{36}\n");
    assertThat(run.err()).doesNotContain(run.out());
  }

  private static Invocation succeed(String server, String client, Object... options) {
    Invocation run = Programs.exec(server, client, options);
    assertThat(run.status()).as("%s%s", run.out(), run.err()).isZero();
    return run;
  }

  private static int dataPackets(Invocation run) {
    Matcher count = Pattern.compile("data_packets ([\\d,]+)").matcher(run.err());
    assertThat(count.find()).as(run.err()).isTrue();
    return Integer.parseInt(count.group(1).replace(",", ""));
  }
}
