package org.hcasim.lab.workload.spec;

import com.google.common.base.CharMatcher;
import java.util.List;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;

/** One named protocol of a workload's {@code operations}. */
public record OperationSpec(
    @Param(
            key = "share",
            unit = Unit.FRACTION,
            byDefault = "1",
            min = "0",
            max = "1e15",
            doc = "How often this operation is chosen, relative to the others.")
        double share,
    @Param(
            key = "steps",
            doc =
                "Its steps. Each starts when the one before has ended, and the steps of a nested list run at the same time.")
        List<StepGroup> steps) {
  /** The most steps in one operation. */
  public static final int MAX_STEPS = 256;

  /** The most operations in one workload. Each has a histogram. */
  public static final int MAX_NAMES = 256;

  private static final int MAX_NAME_LENGTH = 200;
  private static final CharMatcher NOT_IN_NAMES =
      CharMatcher.anyOf(".[]*").or(CharMatcher.javaIsoControl());

  public OperationSpec {
    BadKeyException.check(
        !steps.isEmpty(),
        "steps",
        "give at least one step, as in [{\"op\": \"read\", \"size\": 64}]");
    int count = steps.stream().mapToInt(group -> group.steps().size()).sum();
    BadKeyException.check(
        count <= MAX_STEPS, "steps", count + " steps are past the limit of " + MAX_STEPS);
    BadKeyException.check(
        steps.stream()
            .flatMap(group -> group.steps().stream())
            .anyMatch(step -> step.op() != null || step.time().minPs() > 0),
        "steps",
        "this operation could take no time; give it a step with an op, or a time above 0");
  }

  /** Refuses a name that cannot be a step of a path. */
  public static void checkName(String name) {
    BadKeyException.check(
        !name.isEmpty() && name.length() <= MAX_NAME_LENGTH && NOT_IN_NAMES.matchesNoneOf(name),
        "operations",
        "%s cannot be a name: it has 1 to %s characters, and no dot, bracket, star or control character"
            .formatted(Names.quote(name), MAX_NAME_LENGTH));
  }
}
