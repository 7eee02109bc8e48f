package org.hcasim.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.hcasim.cli.ArchitectureTest.PRODUCT;

import java.util.stream.Stream;
import org.hcasim.core.Finding;
import org.hcasim.lab.verdict.Ranking;
import org.hcasim.lab.verdict.Resource;
import org.junit.jupiter.api.Test;

/** Measuring, judging and wording stay apart. */
class VerdictArchitectureTest {
  private static final String VERDICT = "org.hcasim.lab.verdict";
  private static final String PROBE = VERDICT + ".probe";
  private static final String WORDING = VERDICT + ".wording";

  @Test
  void evidenceProbesAndWordingKnowNoWorkload() {
    usesOfLabOnly(VERDICT, VERDICT);
    usesOfLabOnly(PROBE + "..", VERDICT, "org.hcasim.lab.cluster");
    usesOfLabOnly(WORDING, VERDICT, "org.hcasim.lab.result..");
  }

  @Test
  void theRankingNamesNoResource() {
    noClasses()
        .that()
        .belongToAnyOf(Ranking.class)
        .should()
        .accessClassesThat()
        .belongToAnyOf(Resource.class)
        .check(PRODUCT);
  }

  @Test
  void onlyTheWordingMakesTheFindingsOfTheLab() {
    noClasses()
        .that()
        .resideInAPackage("org.hcasim.lab..")
        .and()
        .resideOutsideOfPackage(WORDING)
        .should()
        .callConstructor(Finding.class, Finding.Kind.class, long.class, String.class)
        .check(PRODUCT);
  }

  private static void usesOfLabOnly(String user, String... allowed) {
    String[] packages = Stream.concat(Stream.of(user), Stream.of(allowed)).toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(user)
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.hcasim.lab..").and(not(resideInAnyPackage(packages))))
        .check(PRODUCT);
  }
}
