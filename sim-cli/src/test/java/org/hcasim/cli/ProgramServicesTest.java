package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The programs of services.c, which use threads, events and many connections together. */
class ProgramServicesTest {
  @Test
  void threadsShareACqAndItsChannel() {
    assertThat(Programs.output(null, command("shared_cq"))).isEqualTo(4 * 50 + "\n");
  }

  /** Of 48 receives, fewer than 16 are left after 33 sends, and again after each 32 more. */
  @Test
  void aThreadRefillsAnSrqAtEachLimitEvent() {
    assertThat(Programs.output(null, command("srq_limit"))).isEqualTo(1 + (200 - 33) / 32 + "\n");
  }

  @Test
  void theMessagesOfDestroyedQpsCount() {
    Invocation run = Programs.exec(null, command("reconnect 50"), "--json");

    assertThat(run.json().at("/workloads/exec/messages").asInt()).isEqualTo(2 * 50);
  }

  private static String command(String arguments) {
    return Programs.compiled("services", "-libverbs") + " " + arguments;
  }
}
