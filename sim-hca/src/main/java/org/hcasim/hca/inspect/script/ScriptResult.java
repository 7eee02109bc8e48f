package org.hcasim.hca.inspect.script;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.hca.inspect.Bench;

/**
 * The result of a script.
 *
 * @param json its line of {@code inspect --json}
 * @param bench the bench after the last step; it has a QP only if {@link #created}
 */
public record ScriptResult(ObjectNode json, Bench<?> bench, List<StepResult> steps) {
  public boolean created() {
    return json.has("caps");
  }
}
