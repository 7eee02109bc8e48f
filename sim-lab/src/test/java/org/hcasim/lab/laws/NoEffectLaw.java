package org.hcasim.lab.laws;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.Time;

/** A {@code no_effect} finding is true: the run without that key gives the same figures. */
final class NoEffectLaw implements Law {
  private static final Pattern KEY = Pattern.compile("^((?:workloads|hosts|fabric)\\.[\\w.]+) ");

  @Override
  public void check(Run run, Checks checks) {
    // A finding may name a key that the scenario leaves at its default.
    List<String> findings =
        run.findings("no_effect").stream()
            .filter(finding -> remove(run.given.deepCopy(), finding))
            .toList();
    if (findings.isEmpty()) {
      return;
    }
    checks.applies();
    // Most often all can go at once, which takes one run.
    Checks together = new Checks();
    compare(run, findings, together);
    if (!together.breaches.isEmpty()) {
      findings.forEach(finding -> compare(run, List.of(finding), checks));
    }
  }

  @Override
  public double leastShare() {
    return 0.3;
  }

  private static void compare(Run run, List<String> findings, Checks checks) {
    Matcher key = KEY.matcher(findings.get(0));
    String rule =
        (key.find() ? key.group(1).replaceFirst("^(workloads|hosts)\\.\\w+\\.", "") : "a fault")
            + " has no effect";
    try {
      Run without = run.with(scenario -> findings.forEach(finding -> remove(scenario, finding)));
      checks.same(rule, findings + " But without it,", figures(run), figures(without));
    } catch (BadInputException refusal) {
      checks.that(rule, false, findings + " But without it: " + refusal.getMessage());
    }
  }

  /** What the driver granted follows what was asked for, whether or not the run used it. */
  private static JsonNode figures(Run run) {
    ObjectNode figures = run.figures();
    figures.path("workloads").forEach(workload -> ((ObjectNode) workload).remove("granted"));
    return figures;
  }

  /** Returns whether the scenario had what the finding names. */
  private static boolean remove(ObjectNode scenario, String finding) {
    Matcher key = KEY.matcher(finding);
    if (key.find()) {
      JsonPointer path = JsonPointer.compile("/" + key.group(1).replace('.', '/'));
      return scenario.at(path.head()) instanceof ObjectNode parent
          && parent.remove(path.last().getMatchingProperty()) != null;
    }
    String unlabelled = finding.replaceAll(" \\([^)]*\\)", "");
    ArrayNode faults = scenario.withArrayProperty("faults");
    for (int i = 0; i < faults.size(); i++) {
      Fields fault = new Fields(faults.get(i));
      String at = Format.time(Math.round(fault.ns("at") * Time.NS));
      if (unlabelled.startsWith(
          "The fault on " + fault.text("link") + fault.text("host") + " at " + at)) {
        faults.remove(i);
        return true;
      }
    }
    throw new IllegalArgumentException("cannot tell which key this is about: " + finding);
  }
}
