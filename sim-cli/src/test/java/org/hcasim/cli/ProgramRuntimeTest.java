package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.cli.Programs.compiled;
import static org.hcasim.cli.Programs.output;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real program finds of time, threads, processes and sockets. The C cases say more. */
class ProgramRuntimeTest {
  @ParameterizedTest
  @CsvSource({
    "sleeps, 34002",
    "timeouts, 3230",
    "clock_loop, 100",
    "tsc, 50",
    "interrupted, 3000",
    "restarted, 5000",
    "interval, 42",
    "suspended, 2000",
    "timer_fd, 40",
    "closed_timer_fd, 35",
    "computing, 0"
  })
  void timeIsSimulated(String name, String milliseconds) {
    assertThat(output(null, compiled("clocks") + " " + name)).isEqualTo(milliseconds);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "conditions",
        "spin_locks",
        "flags",
        "cancel",
        "forks",
        "kills",
        "execs",
        "own_handlers",
        "closes_all"
      })
  void threadsAndProcessesTakeTurns(String name) {
    Invocation run = Programs.exec(null, compiled("tasks") + " " + name, "--json");

    assertThat(Programs.findings(run.json())).isEmpty();
    assertThat(run.status()).isZero();
  }

  @Test
  void aSpinThatCountsEndsWithAWarning() {
    Invocation run = Programs.exec(null, compiled("tasks") + " counting_spin", "--json");

    assertThat(run.status()).isZero();
    assertThat(Programs.findings(run.json())).singleElement().asString().contains("also counts");
  }

  @Test
  void idsTimesAndRandomBytesRepeatAndFollowTheSeed() {
    String command = compiled("tasks") + " identity";
    String first = output(null, command);

    assertThat(first.lines()).hasSize(4).doesNotHaveDuplicates();
    assertThat(output(null, command)).isEqualTo(first);
    assertThat(output(null, command, "--set", "seed=2")).isNotEqualTo(first);
  }

  @Test
  void runsSideBySideUseTheSamePort() {
    Path sockets = compiled("sockets");

    assertThat(
            IntStream.range(0, 3)
                .parallel()
                .mapToObj(run -> Programs.exec(sockets + " serve", sockets + " call")))
        .allSatisfy(run -> assertThat(run.status()).as(run.err()).isZero());
  }

  @Test
  void datagramsAndPortsWork() {
    Path sockets = compiled("sockets");

    assertThat(output(sockets + " echo", sockets + " ping")).isEmpty();
    assertThat(output(null, sockets + " ports")).isEmpty();
    assertThat(output(null, sockets + " dual_stack")).isEmpty();
  }

  @Test
  void noSocketReachesTheRealMachine() throws IOException {
    try (ServerSocketChannel real = ServerSocketChannel.open()) {
      real.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .configureBlocking(false);

      output(null, compiled("sockets") + " real_loopback " + real.socket().getLocalPort());

      assertThat(real.accept()).isNull();
    }
  }

  @Test
  void eachPortIsAnInterface() {
    String command = compiled("sockets") + " interfaces";

    assertThat(output(null, command, "--link", "ib")).isEqualTo("lo 127.0.0.1\nib0 10.0.0.1\n");
    assertThat(output(null, command, "--link", "roce", "--set", "hosts.client.ports_per_adapter=2"))
        .isEqualTo("lo 127.0.0.1\neth0 10.0.0.1\neth1 10.0.0.2\n");
  }
}
