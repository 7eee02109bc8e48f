package org.hcasim.lab.laws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scenarios that once broke a law, kept because a seed's scenario changes with the generator. */
class FoundFaultsTest {
  private static final Path FOLDER =
      Path.of(
          System.getProperty("hcasim.checkout"), "sim-lab/src/test/resources/org/hcasim/lab/laws");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "callee-needs-no-gpu",
        "cqe-written-during-the-post",
        "error-after-unsignalled",
        "error-not-polled-at-the-time-limit",
        "event-before-a-batch-has-ended",
        "fence-until-a-timeout",
        "idle-host-adds-a-switch",
        "idle-host-changes-the-lookahead",
        "long-run-at-a-low-rate",
        "mixed-sizes-after-a-warm-up",
        "packet-sent-during-the-post",
        "poll-under-way-at-the-time-limit",
        "qp-fails-after-its-last-call",
        "read-after-a-write-that-has-not-landed",
        "read-counted-at-two-mtus",
        "repeat-during-an-atomic",
        "requests-ahead-of-their-replies",
        "send-queue-granted-above-its-cq",
        "solicited-cqe-behind-another-at-arming",
        "threads-post-to-one-qp",
        "uc-message-overtaken-by-its-own-end",
        "uc-requests-ahead-of-their-replies",
        "write-acked-before-it-lands"
      })
  void keepsEveryLaw(String name) throws IOException {
    JsonNode scenario = new ObjectMapper().readTree(FOLDER.resolve(name + ".json").toFile());
    Trial trial = new Trial((ObjectNode) scenario, FOLDER, Survey.LAWS);
    assertThat(trial.found.values()).allSatisfy(checks -> assertThat(checks.breaches).isEmpty());
  }
}
