package org.hcasim.lab.inspect;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.hca.inspect.script.ScriptResult;
import org.hcasim.hca.inspect.script.ScriptRunner;
import org.hcasim.hca.inspect.script.ScriptValues;

/**
 * The script, without steps, that {@code inspect}'s flags describe. It is built one key at a time.
 */
public final class FlagScript {
  private static final List<String> SIZES =
      List.of(
          "qp.max_send_wr",
          "qp.max_recv_wr",
          "qp.max_send_sge",
          "qp.max_recv_sge",
          "qp.max_inline_data",
          "srq.max_wr",
          "srq.max_sge",
          "cq.cqe");
  private static final int DEFAULT_DEPTH = 128;

  private final ScriptRunner runner = Scripts.runner(Path.of(""));
  private Input script = Input.of(JsonNodeFactory.instance.objectNode(), "inspect");

  public FlagScript() {
    script = with("qp.max_send_wr", DEFAULT_DEPTH);
  }

  /** Sets the key at a path to what was typed for it. */
  public void set(String path, String typed) {
    Input value = JsonReader.argument(typed, "inspect", path);
    if (path.equals("qp.send_ops") && value.isScalar()) {
      ArrayNode list = JsonNodeFactory.instance.arrayNode();
      Splitter.on(',').split(typed).forEach(list::add);
      value = value.replacedBy(list);
    }
    script = script.with(steps(path), value);
  }

  /**
   * Runs the script. After a refusal, the result says for each size how far it alone would have to
   * be lowered.
   */
  public ScriptResult answer() {
    ScriptResult result = runner.run(script);
    if (!result.created()) {
      ObjectNode wouldFit = result.json().putObject("would_fit");
      for (String path : SIZES) {
        int largest = largestThatFits(path);
        if (largest >= 0) {
          wouldFit.put(path, largest);
        }
      }
    }
    return result;
  }

  /**
   * Finds the largest value that the driver accepts, by bisection. Returns -1 if lowering this size
   * alone is not enough.
   */
  private int largestThatFits(String path) {
    List<String> steps = steps(path);
    Input queue = script.get(steps.get(0));
    int refused = queue == null ? 0 : ScriptValues.bits(queue, steps.get(1), 31);
    int fits = path.endsWith("inline_data") ? 0 : 1;
    if (refused <= fits || !runner.accepts(with(path, fits))) {
      return -1;
    }
    while (refused - fits > 1) {
      int middle = fits + (refused - fits) / 2;
      if (runner.accepts(with(path, middle))) {
        fits = middle;
      } else {
        refused = middle;
      }
    }
    return fits;
  }

  private Input with(String path, int value) {
    return script.with(steps(path), script.replacedBy(IntNode.valueOf(value)));
  }

  private static List<String> steps(String path) {
    return Splitter.on('.').splitToList(path);
  }
}
