package org.hcasim.lab.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The survey on scenarios that it once drew. They are stored, since each new key changes what a
 * seed draws. Most are named for a reason why the plain advice gains nothing on them.
 */
class StoredAdviceTest {
  static Stream<Path> scenarios() throws IOException, URISyntaxException {
    Path folder = Path.of(Resources.getResource(StoredAdviceTest.class, "followed").toURI());
    return MoreFiles.listFiles(folder).stream()
        .filter(file -> file.toString().endsWith(".json"))
        .sorted();
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void adviceIsGivenAndGains(Path file) {
    AdviceSurvey survey = new AdviceSurvey(file.getParent());
    survey.follow(0, ScenarioSource.read(file));

    assertThat(survey.followed).singleElement().matches(AdviceSurvey.Followed::gained);
  }

  @ParameterizedTest
  @CsvSource({
    "neighbour-fills-the-transmit-buffer, Other workloads may use it too",
    "receiver-drops-what-its-bus-cannot-carry, only because it drops messages",
    "full-receiver-drops-most-messages, only because it drops messages",
    "faster-uc-sets-off-dcqcn, set off DCQCN",
    "dcqcn-slows-read-responses, DCQCN already slows"
  })
  void adviceThatWouldLoseIsWithheld(String name, String reason) throws URISyntaxException {
    Path file =
        Path.of(
            Resources.getResource(StoredAdviceTest.class, "withheld/" + name + ".json").toURI());
    AdviceSurvey survey = new AdviceSurvey(file.getParent());
    survey.follow(0, ScenarioSource.read(file));

    assertThat(survey.withheld)
        .singleElement()
        .matches(AdviceSurvey.Followed::lostMuch)
        .asString()
        .contains(reason);
  }
}
