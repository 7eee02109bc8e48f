package org.hcasim.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.Internal;
import org.hcasim.core.Scheduler;
import org.hcasim.exec.call.Call;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.verbs.Context;
import org.hcasim.lab.api.Simulation;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Set<String> API = ApiSignatures.PACKAGES;
  static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importUrls(
              Stream.of(
                      Scheduler.class,
                      Fabric.class,
                      Context.class,
                      Call.class,
                      Simulation.class,
                      Main.class)
                  .map(module -> module.getProtectionDomain().getCodeSource().getLocation())
                  .distinct()
                  .toList());

  @Test
  void eachModuleUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("org.hcasim.core..")
        .layer("fabric")
        .definedBy("org.hcasim.fabric..")
        .layer("hca")
        .definedBy("org.hcasim.hca..")
        .layer("exec")
        .definedBy("org.hcasim.exec..")
        .layer("lab")
        .definedBy("org.hcasim.lab..")
        .layer("cli")
        .definedBy("org.hcasim.cli..")
        .whereLayer("fabric")
        .mayOnlyBeAccessedByLayers("hca", "exec", "lab", "cli")
        .whereLayer("hca")
        .mayOnlyBeAccessedByLayers("exec", "lab", "cli")
        .whereLayer("exec")
        .mayOnlyBeAccessedByLayers("lab", "cli")
        .whereLayer("lab")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("org.hcasim.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyTheListOfFamiliesNamesAFamily() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.hcasim.hca.family..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.hcasim.hca.family.*..")
        .check(PRODUCT);
    slices().matching("org.hcasim.hca.family.(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  @Test
  void theModelHasNoWallClockAndNoSharedRandomness() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "org.hcasim.cli..", "org.hcasim.lab.study..", "org.hcasim.exec.channel..")
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Math.class, "random")
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("java.time..")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Random.class)
        .check(PRODUCT);
  }

  @Test
  void thereIsNoStaticMutableState() {
    fields().that().areStatic().should().beFinal().check(PRODUCT);
    noFields()
        .that()
        .areStatic()
        .should()
        .haveRawType(
            describe(
                "a mutable container",
                (JavaClass type) ->
                    type.getName()
                        .matches(
                            "java\\.util\\.(concurrent\\..*|ArrayList|ArrayDeque|\\w*Hash(Map|Set)|Tree(Map|Set))|java\\.lang\\.(ThreadLocal|StringBuilder)")))
        .check(PRODUCT);
  }

  @Test
  void everyPackageIsNullMarkedAndInternalUnlessItIsApi() {
    List<JavaPackage> packages = PRODUCT.stream().map(JavaClass::getPackage).distinct().toList();

    assertThat(packages.stream().filter(each -> !each.isAnnotatedWith(NullMarked.class))).isEmpty();
    assertThat(
            packages.stream()
                .filter(each -> !each.isAnnotatedWith(Internal.class))
                .map(JavaPackage::getName))
        .containsExactlyInAnyOrderElementsOf(API);
  }

  @Test
  void theApiShowsNoInternalType() {
    Stream<JavaCodeUnit> offered =
        PRODUCT.stream()
            .filter(
                type ->
                    API.contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC)
                        && !type.isAnnotatedWith(Internal.class))
            .flatMap(type -> type.getCodeUnits().stream())
            .filter(
                unit ->
                    unit.getModifiers().contains(JavaModifier.PUBLIC)
                        && !unit.isAnnotatedWith(Internal.class));

    assertThat(
            offered.filter(
                unit ->
                    unit.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTest::isInternal)))
        .isEmpty();
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().startsWith("org.hcasim") && !API.contains(type.getPackageName());
  }

  /** The parts are packages below {@code prefix}, and lists of them are apart by spaces. */
  static void assertUsesOnly(String prefix, String parts, String part, String allowed) {
    List<String> usable = List.of((part + " " + allowed).split(" "));
    String[] others =
        Stream.of(parts.split(" "))
            .filter(each -> !usable.contains(each))
            .map(each -> prefix + each)
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(prefix + part)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(others)
        .check(PRODUCT);
  }
}
