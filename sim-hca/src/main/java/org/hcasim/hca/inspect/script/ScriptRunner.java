package org.hcasim.hca.inspect.script;

import static org.hcasim.hca.inspect.script.ScriptValues.object;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.Inspector;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.verbs.RefusedException;
import org.jspecify.annotations.Nullable;

/** Runs an {@code inspect} script: creates its queues on a bench, and takes its steps in order. */
public final class ScriptRunner {
  /** An adapter's family, and its options as keys. */
  public record Adapter(String family, Input options, Layer layer) {}

  private static final int FORMAT = 1;
  private static final int MAX_STEPS = 10_000;
  private static final long MAX_PAGE_BYTES = 1L << 30;

  private final List<Inspector<?>> inspectors;
  private final Function<Input, Adapter> adapters;

  /** {@code adapters} finds the adapter that a script names. */
  public ScriptRunner(List<Inspector<?>> inspectors, Function<Input, Adapter> adapters) {
    this.inspectors = inspectors;
    this.adapters = adapters;
  }

  /**
   * Runs a script, which may be wrapped as {@code {"id", "input"}}. An expected result in the
   * wrapper is ignored.
   */
  public ScriptResult run(Input line) {
    return run(line, true);
  }

  /** Whether the driver creates the script's queues. No step is run. */
  public boolean accepts(Input line) {
    return run(line, false).created();
  }

  private ScriptResult run(Input line, boolean takesSteps) {
    Params.checkFormat(line, FORMAT);
    Input script = line;
    if (line.get("input") != null) {
      script = object(line, "format", "id", "input", "expect", "quirk").require("input");
      Params.checkFormat(script, FORMAT);
    }
    Input id = line.get("id") != null ? line.get("id") : script.get("id");
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("id", id == null ? null : id.text());

    Input named = script.members().isEmpty() ? null : script.get("adapter");
    Adapter adapter = named == null ? null : adapters.apply(named);
    Input typedFamily = script.get("family");
    List<String> names = inspectors.stream().map(i -> i.family().name()).toList();
    String family;
    if (typedFamily != null) {
      family = ScriptValues.name(typedFamily, "family", names);
      if (adapter != null && !adapter.family().equals(family)) {
        throw typedFamily.error("the adapter is of the family " + adapter.family());
      }
    } else if (adapter != null) {
      family = adapter.family();
    } else {
      throw script.error("a script needs \"adapter\" or \"family\"");
    }
    return run(inspectors.get(names.indexOf(family)), adapter, script, json, takesSteps);
  }

  private static <O extends Record> ScriptResult run(
      Inspector<O> inspector,
      @Nullable Adapter adapter,
      Input typed,
      ObjectNode json,
      boolean takesSteps) {
    Input script =
        object(
            typed,
            inspector.keys(Inspector.Part.SCRIPT),
            "format",
            "id",
            "adapter",
            "family",
            "device",
            "driver",
            "page_size",
            "qp",
            "srq",
            "cq",
            "posts");
    ScriptQueues queues = new ScriptQueues(script);
    Bench<O> bench = new Bench<>(setup(inspector, adapter, script), script);
    ScriptSteps<O> reader = new ScriptSteps<>(bench, queues);
    List<Input> typedSteps = ScriptValues.items(script, "posts");
    if (typedSteps.size() > MAX_STEPS) {
      throw script.require("posts").error("a script has at most " + MAX_STEPS + " steps");
    }
    List<Supplier<StepResult>> steps = typedSteps.stream().map(reader::read).toList();
    try {
      queues.create(bench);
      queues.connect(bench);
    } catch (RefusedException refusal) {
      json.put("create", refusal.errno().name()).put("reason", refusal.getMessage());
      return new ScriptResult(json, bench, List.of());
    }
    bench.device().takeStores();
    json.put("create", "OK").set("caps", ResultJson.caps(bench.qp().granted()));
    ResultJson.addRings(bench, script.get("cq") != null, json);

    if (!takesSteps) {
      return new ScriptResult(json, bench, List.of());
    }

    List<StepResult> results = new ArrayList<>();
    ArrayNode posts = json.putArray("posts");
    for (Supplier<StepResult> step : steps) {
      try {
        StepResult result = step.get();
        results.add(result);
        posts.add(result.json());
      } catch (RefusedException refusal) {
        throw typedSteps.get(results.size()).error(String.valueOf(refusal.getMessage()));
      }
    }
    ObjectNode buffers = json.putObject("buffers");
    for (QueueKind queue : List.of(QueueKind.SEND, QueueKind.RECV, QueueKind.SRQ)) {
      RingLocation ring = bench.ring(queue);
      if (ring != null && !buffers.has(ring.buffer().name())) {
        buffers.set(ring.buffer().name(), ResultJson.buffer(ring.buffer(), bench.memory()));
      }
    }
    inspector.finish(bench, script, json);
    return new ScriptResult(json, bench, results);
  }

  private static <O extends Record> BenchSetup<O> setup(
      Inspector<O> inspector, @Nullable Adapter adapter, Input script) {
    Input base =
        adapter != null
            ? adapter.options()
            : script.replacedBy(JsonNodeFactory.instance.objectNode());
    O options = inspector.options(base.overlaidWith(script.get("device")), script);
    Input typedDriver = script.get("driver");
    DriverKind driver =
        typedDriver == null ? DriverKind.USER : Params.bind(DriverKind.class, typedDriver);
    if (typedDriver != null && !inspector.family().drivers().contains(driver)) {
      throw typedDriver.error(
          inspector.family().name() + " has no " + Names.of(driver) + " driver");
    }
    Input typedPage = script.get("page_size");
    long pageBytes = BenchSetup.DEFAULT_PAGE_BYTES;
    if (typedPage != null) {
      pageBytes = Params.wholeAmount(typedPage, Unit.SIZE, pageBytes, MAX_PAGE_BYTES);
      if (Long.bitCount(pageBytes) != 1) {
        throw typedPage.expected("a power of two");
      }
    }
    Layer layer = adapter != null ? adapter.layer() : inspector.layer();
    return new BenchSetup<>(inspector, options, driver, layer, pageBytes);
  }
}
