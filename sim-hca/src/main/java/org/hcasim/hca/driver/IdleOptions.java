package org.hcasim.hca.driver;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;
import org.hcasim.core.param.Params;

/** Words the clauses of {@link Family#idleOptions}. */
public final class IdleOptions {
  private IdleOptions() {}

  /** A clause for each of these keys whose value is not its default. */
  public static List<String> changed(Record options, String reason, String... keys) {
    JsonNode given = Params.toJson(options);
    JsonNode defaults = Params.toJson(Params.bind(options.getClass(), "{}"));
    return Arrays.stream(keys)
        .filter(key -> !given.get(key).equals(defaults.get(key)))
        .map(key -> key + " had no effect: " + reason)
        .toList();
  }
}
