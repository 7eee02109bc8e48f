package org.hcasim.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.hcasim.cli.ArchitectureTest.PRODUCT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

/** Results are made and read as records, and the meter only measures. */
class ResultArchitectureTest {
  private static final String LAB = "org.hcasim.lab.";

  @Test
  void theRecordsOfAResultKnowNothingOfHowItIsMadeOrShown() {
    noClasses()
        .that()
        .resideInAPackage(LAB + "result..")
        .should()
        .dependOnClassesThat(
            resideInAPackage(LAB + ".")
                .and(not(resideInAnyPackage(LAB + "result..", LAB + "verdict", LAB + "output"))))
        .check(PRODUCT);
  }

  @Test
  void theMeterBuildsNoJsonAndJudgesNothing() {
    noClasses()
        .that()
        .resideInAPackage(LAB + "workload.meter")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "com.fasterxml..",
            LAB + "verdict.probe..",
            LAB + "verdict.judge",
            LAB + "verdict.limits",
            LAB + "verdict.review")
        .check(PRODUCT);
  }

  /**
   * A mistyped name would read as 0 or as empty text. OperationWords reads only a scenario's keys.
   */
  @Test
  void noReportLooksAFieldUpInJson() {
    noClasses()
        .that()
        .resideInAnyPackage(
            LAB + "report..", LAB + "api", LAB + "study.compare", LAB + "study.tune")
        .and()
        .doNotHaveSimpleName("OperationWords")
        .should()
        .callMethod(JsonNode.class, "path", String.class)
        .orShould()
        .callMethod(JsonNode.class, "at", String.class)
        .orShould()
        .callMethod(ObjectNode.class, "path", String.class)
        .check(PRODUCT);
  }
}
