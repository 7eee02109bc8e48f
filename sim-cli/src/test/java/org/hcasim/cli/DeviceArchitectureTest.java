package org.hcasim.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.hcasim.cli.ArchitectureTest.PRODUCT;

import java.util.Arrays;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.send.Requester;
import org.hcasim.hca.device.transport.Transports;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each stage of the adapter may use. */
class DeviceArchitectureTest {
  private static final String DEVICE = "org.hcasim.hca.device";
  private static final String STAGES =
      "wire pipeline qp memory completion port send receive transport control doorbell";

  @ParameterizedTest
  @CsvSource({
    "spec, ''",
    "key, ''",
    "format, ''",
    "observe, ''",
    "wire, ''",
    "pipeline, ''",
    "qp, wire",
    "memory, wire pipeline",
    "completion, pipeline qp memory",
    "port, wire qp",
    "send, wire pipeline qp memory completion port",
    "receive, wire pipeline qp memory completion port",
    "transport, wire pipeline qp memory port send receive",
    "doorbell, qp completion receive control"
  })
  void aPackageUsesOnlyTheStagesListed(String name, String allowed) {
    ArchitectureTest.assertUsesOnly(DEVICE + ".", STAGES, name, allowed);
  }

  @Test
  void driversAndTheLabReachNoStage() {
    noClasses()
        .that()
        .resideOutsideOfPackages(DEVICE + "..", "org.hcasim.hca.node")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Arrays.stream(STAGES.split(" ")).map(s -> DEVICE + "." + s).toArray(String[]::new))
        .check(PRODUCT);
  }

  @Test
  void onlyTransportsTestsTheTypeOfAQp() {
    noClasses()
        .that()
        .resideInAPackage(DEVICE + "..")
        .and()
        .haveNameNotMatching(Transports.class.getName() + ".*")
        .and()
        .resideOutsideOfPackage(DEVICE + ".format")
        .should()
        .accessClassesThat()
        .belongToAnyOf(QpType.class)
        .check(PRODUCT);
  }

  @Test
  void onlyControlAndTheTransportsChangeTheStateOfAQp() {
    noClasses()
        .that()
        .resideOutsideOfPackages(DEVICE + ".control", DEVICE + ".transport")
        .should()
        .callMethod(QpCore.class, "setState", QpState.class)
        .check(PRODUCT);
  }

  @Test
  void aTransportCannotDriveTheRequester() {
    noClasses()
        .that()
        .resideInAPackage(DEVICE + ".transport")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Requester.class)
        .check(PRODUCT);
  }
}
