package org.hcasim.hca.inspect;

import static org.hcasim.hca.inspect.ScriptValues.bits;
import static org.hcasim.hca.inspect.ScriptValues.count;
import static org.hcasim.hca.inspect.ScriptValues.object;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Layer;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.inspect.BenchDevice.Numbered;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.RefusedException;
import org.jspecify.annotations.Nullable;

/** Runs an {@code inspect} script: creates its queues on a bench, and takes its steps in order. */
public final class ScriptRunner {
  /** An adapter's family, and its options as keys. */
  public record Adapter(String family, Input options, Layer layer) {}

  private static final int FORMAT = 1;
  private static final int MAX_STEPS = 10_000;
  private static final int DEFAULT_CQ_ENTRIES = 256;
  private static final long MAX_PAGE_BYTES = 1L << 30;
  private static final List<String> RAW_PACKET = List.of("RAW_PACKET", "IBV_QPT_RAW_PACKET");

  private static final List<String> STATES = List.of("RESET", "INIT", "RTR", "RTS");
  private static final List<String> MTUS = List.of("256", "512", "1024", "2048", "4096");

  private final List<Inspector<?>> inspectors;
  private final Function<Input, Adapter> adapters;

  /** {@code adapters} finds the adapter that a script names. */
  public ScriptRunner(List<Inspector<?>> inspectors, Function<Input, Adapter> adapters) {
    this.inspectors = inspectors;
    this.adapters = adapters;
  }

  /** The script is bare, or wrapped as {@code {"id", "input"}}; a recorded answer is left aside. */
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
    Input qp =
        object(
            script.require("qp"),
            "type",
            "qpn",
            "max_send_wr",
            "max_recv_wr",
            "max_send_sge",
            "max_recv_sge",
            "max_inline_data",
            "sq_sig_all",
            "send_ops",
            "max_tso_header",
            "signature_offload",
            "state",
            "sq_psn",
            "path_mtu");
    Bench<O> bench = new Bench<>(subject(inspector, adapter, script), script);
    Runnable connect = connection(bench, qp);
    ScriptSteps<O> reader = new ScriptSteps<>(bench, script.get("srq") != null, connect);
    List<Input> typedSteps = ScriptValues.items(script, "posts");
    if (typedSteps.size() > MAX_STEPS) {
      throw script.require("posts").error("a script has at most " + MAX_STEPS + " steps");
    }
    List<Supplier<StepResult>> steps = typedSteps.stream().map(reader::read).toList();
    try {
      create(bench, script, qp);
      connect.run();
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
    for (Queue queue : List.of(Queue.SEND, Queue.RECV, Queue.SRQ)) {
      Ring ring = bench.ring(queue);
      if (ring != null && !buffers.has(ring.buffer().name())) {
        buffers.set(ring.buffer().name(), ResultJson.buffer(ring.buffer(), bench.memory()));
      }
    }
    inspector.finish(bench, script, json);
    return new ScriptResult(json, bench, results);
  }

  private static <O extends Record> Subject<O> subject(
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
    long pageBytes = Subject.DEFAULT_PAGE_BYTES;
    if (typedPage != null) {
      pageBytes = Params.wholeAmount(typedPage, Unit.SIZE, pageBytes, MAX_PAGE_BYTES);
      if (Long.bitCount(pageBytes) != 1) {
        throw typedPage.expected("a power of two");
      }
    }
    Layer layer = adapter != null ? adapter.layer() : inspector.layer();
    return new Subject<>(inspector, options, driver, layer, pageBytes);
  }

  private static void create(Bench<?> bench, Input script, Input qp) {
    Input typedType = qp.get("type");
    boolean raw = typedType != null && Names.match(typedType.text(), RAW_PACKET) != null;
    QpType type = typedType == null || raw ? QpType.RC : ScriptValues.qpType(typedType);
    QpCaps caps =
        new QpCaps(
            bits(qp, "max_send_wr", 31),
            bits(qp, "max_recv_wr", 31),
            count(qp, "max_send_sge", 1, 0, Integer.MAX_VALUE),
            count(qp, "max_recv_sge", 1, 0, Integer.MAX_VALUE),
            bits(qp, "max_inline_data", 31));
    int cqEntries = DEFAULT_CQ_ENTRIES;
    if (script.get("cq") != null) {
      Input cq = object(script.require("cq"), "cqn", "cqe");
      chooseNumber(bench, Numbered.CQ, cq, "cqn");
      cqEntries = count(cq, "cqe", cqEntries, 0, Integer.MAX_VALUE);
    }
    bench.createCq(cqEntries);
    if (script.get("srq") != null) {
      Input srq = object(script.require("srq"), "srqn", "max_wr", "max_sge");
      chooseNumber(bench, Numbered.SRQ, srq, "srqn");
      bench.createSrq(
          (int) ScriptValues.unsigned(srq.require("max_wr"), 31),
          count(srq, "max_sge", 1, 0, Integer.MAX_VALUE));
    }
    if (raw) {
      throw new RefusedException(Errno.EOPNOTSUPP, "raw packet QPs are not modelled");
    }
    QpInit init = new QpInit(type, caps, bench.cq(), bench.cq());
    init.signalAll = ScriptValues.flag(qp, "sq_sig_all");
    init.signatureOffload = ScriptValues.flag(qp, "signature_offload");
    init.maxTsoHeaderBytes = bits(qp, "max_tso_header", 16);
    if (qp.get("send_ops") != null) {
      Set<Opcode> ops = EnumSet.noneOf(Opcode.class);
      for (Input op : ScriptValues.items(qp, "send_ops")) {
        ops.add(ScriptValues.constant(op, "opcode", Opcode.class));
      }
      init.sendOps = ops;
    }
    chooseNumber(bench, Numbered.QP, qp, "qpn");
    bench.createQp(init);
  }

  private static void chooseNumber(Bench<?> bench, Numbered kind, Input queue, String key) {
    if (queue.get(key) != null) {
      bench.device().chooseNumbers(kind, bits(queue, key, 24));
    }
  }

  private static Runnable connection(Bench<?> bench, Input qp) {
    QpAttributes attributes = new QpAttributes();
    attributes.sendPsn = bits(qp, "sq_psn", 24);
    attributes.pathMtuBytes = bits(qp, "path_mtu", 31);
    if (qp.get("path_mtu") != null && !MTUS.contains(String.valueOf(attributes.pathMtuBytes))) {
      throw qp.require("path_mtu").expected("one of " + String.join(", ", MTUS));
    }
    Input state = qp.get("state");
    int last = STATES.indexOf(state == null ? "RTS" : ScriptValues.name(state, "state", STATES));
    return () -> {
      for (String next : STATES.subList(1, last + 1)) {
        bench.qp().modify(QpState.valueOf(next), attributes);
      }
    };
  }
}
