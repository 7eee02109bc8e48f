package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The verdict on a real program is about its traffic, or is {@code unknown}. */
class ProgramVerdictTest {
  @Test
  void aFewMessagesShowNoLimit() {
    JsonNode verdict = verdict("phases 3 1 8 1");

    assertThat(verdict.path("resource").asText()).isEqualTo("unknown");
    assertThat(verdict.path("explanation").asText()).contains("3 send requests", "too short");
  }

  /** The 4,096 receives that it posts at the end take longer than all its writes. */
  @Test
  void workAfterTheLastCompletionIsLeftOut() {
    JsonNode verdict = verdict("phases 30 1 8 1");

    assertThat(verdict.path("resource").asText()).isEqualTo("window");
    assertThat(verdict.requiredAt("/utilization/cpu").asDouble()).isLessThan(0.25);
  }

  @Test
  void pausesAreNotTakenForANarrowWindow() {
    assertThat(verdict("phases 40 8 65536 1").path("resource").asText()).isEqualTo("bus");

    JsonNode verdict = verdict("phases 40 8 65536 3");
    assertThat(verdict.path("resource").asText()).isEqualTo("unknown");
    assertThat(verdict.path("explanation").asText()).contains("in pauses too long");
  }

  @Test
  void aControlQpDoesNotStandForTheProgramAndAttributesHaveTheirNamesInC() {
    JsonNode verdict = verdict("control");

    assertThat(verdict.path("resource").asText()).isEqualTo("read_limit");
    assertThat(verdict.path("explanation").asText())
        .contains("the QP's max_rd_atomic")
        .doesNotContain("workloads.");
  }

  @Test
  void aFindingOfTheFabricNamesTheAttributeInC() {
    Programs.require("ibv_rc_pingpong");
    String pingpong = "ibv_rc_pingpong -n 1 -m 4096";
    JsonNode result =
        Programs.exec(pingpong, pingpong + " server", "--set", "fabric.mtu=1024", "--json").json();

    assertThat(String.join(" ", Programs.findings(result)))
        .contains("Lower the QP's path_mtu, or raise fabric.mtu")
        .doesNotContain("qp.");
  }

  /** A server that works for 2 us on each call answers 16 of them in no less than 32 us. */
  @Test
  void aServerThatIsFullOfItsOwnWorkIsNotTakenForANarrowWindow() {
    String rpc = Programs.compiled("rpc", "-lrdmacm", "-libverbs").toString();
    assertThat(Programs.exec(rpc + " serve", rpc + " call 1").err()).contains("window: Too little");

    Invocation deep = Programs.exec(rpc + " serve", rpc + " call 16");
    assertThat(deep.err()).contains("unknown: A thread that posts");
    assertThat(new Scanner(deep.out()).nextLong()).as("median ns").isBetween(32_000L, 40_000L);
  }

  /** A write takes 1 to 2 us, so no more than one is ever due. */
  @ParameterizedTest
  @ValueSource(
      strings = {"clock 3000", "polling 3000", "polling 20000", "timerfd 20000", "timeout 20000"})
  void aProgramThatPacesItselfIsNotTakenForANarrowWindow(String pace) {
    JsonNode verdict = verdict("paced " + pace);
    assertThat(verdict.path("resource").asText()).isEqualTo("unknown");
    assertThat(verdict.path("explanation").asText()).contains("pace may set the rate");
  }

  @Test
  void watchingTheClockForATimeoutIsNoPacing() {
    assertThat(verdict("wary").path("resource").asText()).isEqualTo("window");
  }

  private static JsonNode verdict(String arguments) {
    String command = Programs.compiled("services", "-libverbs") + " " + arguments;
    return Programs.exec(null, command, "--json").json().at("/workloads/exec/bottleneck");
  }
}
