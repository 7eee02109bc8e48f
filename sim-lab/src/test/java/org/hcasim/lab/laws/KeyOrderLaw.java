package org.hcasim.lab.laws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;

/** Only the order of the host groups and of the workloads matters, so a tool may sort the rest. */
final class KeyOrderLaw implements Law {
  @Override
  public void check(Run run, Checks checks) {
    if (run.given.findValues("operations").stream().anyMatch(named -> named.size() > 1)
        || run.scenario.number("seed") % 8 == 0) {
      checks.applies();
      checks.same(
          "the order of keys changes nothing",
          "with the keys reversed,",
          run.figures(),
          run.with(scenario -> reverse("", scenario)).figures());
    }
  }

  @Override
  public double leastShare() {
    return 0.1;
  }

  private static void reverse(String key, JsonNode node) {
    node.forEachEntry(KeyOrderLaw::reverse);
    if (node.isArray()) {
      node.forEach(item -> reverse("", item));
    } else if (node instanceof ObjectNode object && !key.matches("hosts|workloads")) {
      for (String name : ImmutableList.copyOf(object.fieldNames()).reverse()) {
        object.set(name, object.remove(name));
      }
    }
  }
}
