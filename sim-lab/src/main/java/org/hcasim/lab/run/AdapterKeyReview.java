package org.hcasim.lab.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.device.observe.UnusedKeys;
import org.hcasim.hca.node.AdapterModel;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.verdict.wording.HostFindings;

/** Finds keys that were changed on a built-in adapter, but govern work that it never did. */
final class AdapterKeyReview {
  private AdapterKeyReview() {}

  static List<Finding> of(HostGroup group, AdapterWork work) {
    return of(group, group.hardware().model(), work);
  }

  private static <O extends Record> List<Finding> of(
      HostGroup group, AdapterModel<O> model, AdapterWork work) {
    Profile profile = group.hardware().profile();
    // The values of a user's own profile describe an adapter, and are no change to report.
    if (!profile.name().equals(profile.builtIn())) {
      return List.of();
    }

    UnusedKeys unused = new UnusedKeys(work);
    model.family().addUnusedKeys(model.options(), unused);

    JsonNode given = group.hardware().adapterValues();
    JsonNode usual = group.adapterValuesOf(Profiles.named(profile.name()));
    List<String> reported = model.family().idleOptions(model.options(), group.spec().driver());
    return unused.reasons().entrySet().stream()
        .filter(key -> !given.required(key.getKey()).equals(usual.get(key.getKey())))
        .filter(key -> reported.stream().noneMatch(text -> text.startsWith(key.getKey() + " ")))
        .map(key -> HostFindings.unusedKey(group.name(), key.getKey(), key.getValue()))
        .toList();
  }
}
