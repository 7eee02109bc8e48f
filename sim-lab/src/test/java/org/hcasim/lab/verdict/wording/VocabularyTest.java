package org.hcasim.lab.verdict.wording;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hcasim.core.Finding;
import org.hcasim.fabric.report.Deadlock;
import org.hcasim.hca.verbs.QpAttributes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VocabularyTest {
  private static final Pattern LITERAL = Pattern.compile("\"[^\"\n]*\"");
  private static final Pattern KEY = Pattern.compile("(?<![\\w.])(qp|cq|receiver)\\.[a-z_]+");

  /** The names in C are those of {@code struct ibv_qp_attr}. */
  @ParameterizedTest
  @CsvSource({
    "path_mtu, path_mtu",
    "sl, ah_attr.sl",
    "static_rate, ah_attr.static_rate",
    "timeout, timeout",
    "retry_cnt, retry_cnt",
    "rnr_retry, rnr_retry",
    "min_rnr_timer, min_rnr_timer",
    "max_rd_atomic, max_rd_atomic"
  })
  void aKeyBecomesAnAttributeThatTheProgramCanSet(String key, String inC) {
    String inJava = Vocabulary.JAVA.reword("qp." + key);

    assertThat(QpAttributes.class.getFields())
        .extracting(Field::getName)
        .contains(inJava.replace("the QP's ", ""));
    assertThat(Vocabulary.LIBIBVERBS.reword("qp." + key))
        .isEqualTo(Vocabulary.LIBIBVERBS.reword(inJava))
        .isEqualTo("the QP's " + inC);
  }

  @Test
  void aFindingOfTheFabricSpeaksToEachKindOfWorkloadInTheRun() {
    Finding deadlock = new Deadlock(List.of("s0", "s1"), 0, 0).finding();

    assertThat(Vocabulary.KEYS.reword(deadlock)).isEqualTo(deadlock);
    assertThat(Vocabulary.reword(deadlock, Set.of(Vocabulary.values())).text())
        .endsWith(
            "with the QP's ah_attr.sl (the QP's serviceLevel in a Java workload, qp.sl in a built-in workload).");
  }

  @Test
  void everyKeyThatTheFabricOrAnAdapterNamesHasAnotherNameInAProgram() throws IOException {
    List<String> keys = new ArrayList<>();
    for (String module : List.of("sim-fabric", "sim-hca")) {
      try (Stream<Path> files =
          Files.walk(Path.of(System.getProperty("hcasim.checkout"), module, "src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          matches(LITERAL, Files.readString(file))
              .flatMap(text -> matches(KEY, text))
              .forEach(keys::add);
        }
      }
    }

    assertThat(keys)
        .contains("cq.entries")
        .noneMatch(key -> Vocabulary.JAVA.reword(key).equals(key));
  }

  private static Stream<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(MatchResult::group);
  }
}
