package org.hcasim.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.hcasim.cli.ArchitectureTest.PRODUCT;

import org.hcasim.lab.workload.kind.WorkloadKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each part of the built-in workloads may use. */
class WorkloadArchitectureTest {
  private static final String WORKLOAD = "org.hcasim.lab.workload.";
  private static final String PARTS =
      "endpoint spec kind plan verify send receive registration setup stream ring rpc trace trace.file exchange operations operations.script goal goal.file collective collective.nccl";

  @ParameterizedTest
  @CsvSource({
    "endpoint, ''",
    "spec, ''",
    "spec.message, ''",
    "trace.file, spec",
    "operations.script, spec",
    "goal.file, spec",
    "collective.nccl, spec",
    "kind, spec trace.file operations.script goal.file collective.nccl",
    "collective, spec collective.nccl kind plan exchange",
    "exchange, endpoint spec kind plan verify setup",
    "operations, spec operations.script kind plan stream exchange",
    "goal, spec goal.file kind plan exchange",
    "plan, endpoint spec kind",
    "verify, endpoint spec kind plan",
    "send, endpoint spec plan verify",
    "receive, endpoint spec verify",
    "registration, endpoint send",
    "setup, endpoint spec kind plan verify send receive registration",
    "stream, spec kind plan send setup",
    "ring, spec kind plan send receive setup stream",
    "trace, spec trace.file kind plan send receive setup",
    "rpc, endpoint spec kind plan verify send receive setup"
  })
  void aPackageUsesOnlyThePartsListed(String name, String allowed) {
    ArchitectureTest.assertUsesOnly(WORKLOAD, PARTS, name, allowed);
  }

  @Test
  void theCodeThatAllKindsShareNamesNoKind() {
    for (Class<?> kind : WorkloadKind.class.getPermittedSubclasses()) {
      noClasses()
          .that()
          .resideInAnyPackage(WORKLOAD + "send", WORKLOAD + "receive", WORKLOAD + "setup")
          .should()
          .dependOnClassesThat()
          .belongToAnyOf(kind)
          .check(PRODUCT);
    }
  }
}
