package org.hcasim.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.cli.ArchitectureTest.PRODUCT;

import com.google.common.annotations.VisibleForTesting;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.param.CustomSyntax;
import org.junit.jupiter.api.Test;

/** No method is unused, outside the commands, whose parser calls methods by reflection. */
class UnusedCodeTest {
  @Test
  void everyMethodIsCalledOrIsMarkedAsForTests() {
    assertThat(
            PRODUCT.that(resideOutsideOfPackage("org.hcasim.cli..")).stream()
                .filter(type -> !ApiSignatures.PACKAGES.contains(type.getPackageName()))
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.getAccessesToSelf().isEmpty())
                .filter(method -> !method.isAnnotatedWith(VisibleForTesting.class))
                .filter(method -> !isImplied(method) && !overrides(method))
                .map(JavaMethod::getFullName))
        .as("methods that nothing in the product calls")
        .isEmpty();
  }

  /** Whether the language or a {@link CustomSyntax} requires it. */
  private static boolean isImplied(JavaMethod method) {
    JavaClass owner = method.getOwner();
    String name = method.getName();
    return method.getModifiers().contains(JavaModifier.SYNTHETIC)
        || (owner.isEnum() && Set.of("values", "valueOf").contains(name))
        || (owner.isRecord()
            && method.getParameters().isEmpty()
            && owner.tryGetField(name).isPresent())
        || (owner.isAssignableTo(CustomSyntax.class) && name.equals("read"));
  }

  private static boolean overrides(JavaMethod method) {
    JavaClass owner = method.getOwner();
    return Stream.concat(
            owner.getAllRawSuperclasses().stream(), owner.getAllRawInterfaces().stream())
        .flatMap(type -> type.getMethods().stream())
        .anyMatch(
            other ->
                other.getName().equals(method.getName())
                    && other.getParameters().size() == method.getParameters().size());
  }
}
