package org.hcasim.lab.laws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;

/** One scenario, run and held to some laws. */
final class Trial {
  /** Stands for the run itself among the laws' names: it is neither refused nor does it crash. */
  static final String RUNS = "Runs";

  static final String NOT_REFUSED = "nothing is refused";

  /** What each law found, by its name. */
  final Map<String, Checks> found = new LinkedHashMap<>();

  Trial(ObjectNode scenario, Path folder, List<Law> laws) {
    attempt(
        RUNS,
        itself -> {
          Run run = new Run(scenario, folder);
          itself.applies();
          laws.forEach(law -> attempt(law.name(), checks -> law.check(run, checks)));
        });
  }

  boolean breaks(String law, String rule) {
    return found.containsKey(law)
        && found.get(law).breaches.stream().anyMatch(breach -> breach.rule().equals(rule));
  }

  private void attempt(String name, Consumer<Checks> work) {
    Checks checks = new Checks();
    found.put(name, checks);
    try {
      work.accept(checks);
    } catch (BadInputException refusal) {
      checks.that(NOT_REFUSED, false, refusal.getMessage());
    } catch (RuntimeException | AssertionError e) {
      StackTraceElement[] trace = e.getStackTrace();
      String place = trace.length == 0 ? "" : " at " + trace[0];
      checks.that("nothing throws " + e.getClass().getSimpleName() + place, false, e);
    }
  }
}
