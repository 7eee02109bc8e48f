package org.hcasim.hca.inspect.script;

import static org.hcasim.hca.inspect.script.ScriptValues.count;
import static org.hcasim.hca.inspect.script.ScriptValues.object;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.hca.device.format.ReceiveWqe;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.Inspector;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;

/** Reads the steps of a script, all before any is run, and runs them on a bench. */
final class ScriptSteps<O extends Record> {
  private static final int MAX_REQUESTS = 1 << 18;
  private static final int MAX_POLL = 4096;
  private static final List<String> QUEUES = List.of("send", "recv", "srq");

  private final Bench<O> bench;
  private final Inspector<O> inspector;
  private final ScriptRequests<O> requests;
  private final ScriptQueues queues;
  private final StepRecorder<O> recorder;
  private long requestsRead;
  private boolean storesCqes;

  ScriptSteps(Bench<O> bench, ScriptQueues queues) {
    this.bench = bench;
    this.inspector = bench.setup().inspector();
    this.requests = new ScriptRequests<>(bench);
    this.queues = queues;
    this.recorder = new StepRecorder<>(bench, queues.hasSrq());
  }

  Supplier<StepResult> read(Input typed) {
    Input step =
        object(
            typed,
            inspector.keys(Inspector.Part.STEP),
            "queue",
            "repeat",
            "wrs",
            "retire",
            "poll",
            "arm",
            "reset");
    if (step.get("wrs") != null || step.get("queue") != null || step.get("repeat") != null) {
      return post(object(step, "queue", "repeat", "wrs"));
    }
    if (step.members().size() != 1) {
      throw step.error("a step is a post (queue and wrs), or one of retire, poll, arm and reset");
    }
    String name = step.members().keySet().iterator().next();
    Input value = step.require(name);
    return switch (name) {
      case "retire" -> retire(object(value, "queue", "count", "slots"));
      case "poll" -> poll(object(value, "cqes", "max"));
      case "arm" -> arm(ScriptValues.flag(object(value, "solicited_only"), "solicited_only"));
      case "reset" -> {
        if (!ScriptValues.flag(step, name)) {
          throw value.expected("true");
        }
        yield this::reset;
      }
      default ->
          () -> {
            ObjectNode json = answer("OK");
            inspector.runStep(bench, name, value, json);
            return recorder.finish(name, json);
          };
    };
  }

  private Supplier<StepResult> arm(boolean solicitedOnly) {
    return () -> {
      bench.cq().arm(solicitedOnly);
      return recorder.finish(solicitedOnly ? "arm for solicited" : "arm", answer("OK"));
    };
  }

  private StepResult reset() {
    bench.reset();
    queues.connect(bench);
    bench.device().takeStores();
    return recorder.finish("reset", answer("OK"));
  }

  private Supplier<StepResult> post(Input step) {
    QueueKind queue = queue(step);
    List<Input> wrs = step.require("wrs").items();
    int repeat = count(step, "repeat", 1, 1, MAX_REQUESTS);
    requestsRead += (long) wrs.size() * repeat;
    if (requestsRead > MAX_REQUESTS) {
      throw step.error("a script posts at most " + MAX_REQUESTS + " requests");
    }
    int total = wrs.size() * repeat;
    if (queue == QueueKind.SEND) {
      SendRequest[] list = new SendRequest[total];
      for (int i = 0; i < total; i++) {
        list[i] = i < wrs.size() ? requests.send(wrs.get(i)) : list[i - wrs.size()];
      }
      return () -> {
        for (int i = 0; i < wrs.size(); i++) {
          requests.address(list[i], wrs.get(i));
        }
        return posted(queue, total, bench.qp().postSend(list, total), bench.qp().refusal());
      };
    }
    ReceiveRequest[] list = new ReceiveRequest[total];
    for (int i = 0; i < total; i++) {
      list[i] = i < wrs.size() ? requests.receive(wrs.get(i)) : list[i - wrs.size()];
    }
    return queue == QueueKind.SRQ
        ? () -> posted(queue, total, bench.srq().postReceive(list, total), bench.srq().refusal())
        : () -> posted(queue, total, bench.qp().postReceive(list, total), bench.qp().refusal());
  }

  private StepResult posted(QueueKind queue, int total, int posted, Errno refusal) {
    ObjectNode json = answer(posted == total ? "OK" : refusal.name()).put("posted", posted);
    String title = "post " + total + " to " + Names.of(queue);
    StepResult result = recorder.finish(title, json);
    byte[] record = inspector.doorbellRecord(bench, queue, posted);
    if (record != null) {
      json.put("doorbell_record", HexFormat.of().formatHex(record));
    }
    return result;
  }

  private Supplier<StepResult> retire(Input retire) {
    QueueKind queue = queue(retire);
    if (storesCqes) {
      throw retire.error(
          "cannot follow a poll that stores its own CQEs, since the adapter would not know of them");
    }
    List<Input> slots = ScriptValues.items(retire, "slots");
    int count = count(retire, "count", Math.max(1, slots.size()), 0, MAX_REQUESTS);
    if (retire.get("slots") != null && (queue != QueueKind.SRQ || slots.size() != count)) {
      throw retire.require("slots").error("must list \"count\" slots of an SRQ");
    }
    return () -> {
      Map<Long, ReceiveWqe> bySlot = slots.isEmpty() ? Map.of() : outstandingBySlot();
      for (int i = 0; i < count; i++) {
        if ((queue == QueueKind.SEND ? bench.outstandingSends() : bench.outstandingReceives())
                .isEmpty()
            || (queue == QueueKind.RECV && queues.hasSrq())) {
          throw retire.error("cannot retire " + count + "; the adapter holds " + i);
        } else if (queue == QueueKind.SEND) {
          bench.completeSend(Status.SUCCESS);
        } else if (slots.isEmpty()) {
          bench.completeReceive(bench.outstandingReceives().element(), Status.SUCCESS);
        } else {
          ReceiveWqe wqe = bySlot.remove(ScriptValues.unsigned(slots.get(i), 32));
          if (wqe == null) {
            throw slots.get(i).error("no outstanding receive lies in this slot");
          }
          bench.completeReceive(wqe, Status.SUCCESS);
        }
        // Asks for one more than is there, so that the driver also finds the CQ empty.
        bench.poll(2);
        bench.device().takeStores();
      }
      return recorder.finish("retire " + count + " of " + Names.of(queue), answer("OK"));
    };
  }

  private Map<Long, ReceiveWqe> outstandingBySlot() {
    int stride = Objects.requireNonNull(bench.ring(QueueKind.SRQ)).stride();
    Map<Long, ReceiveWqe> bySlot = new HashMap<>();
    for (ReceiveWqe wqe : bench.outstandingReceives()) {
      bySlot.put(inspector.wqeOffset(bench, QueueKind.SRQ, wqe.position) / stride, wqe);
    }
    return bySlot;
  }

  private Supplier<StepResult> poll(Input poll) {
    List<Input> cqes =
        ScriptValues.items(poll, "cqes").stream().map(c -> object(c, "index", "hex")).toList();
    int max = count(poll, "max", 16, 1, MAX_POLL);
    storesCqes |= !cqes.isEmpty();
    return () -> {
      RingLocation ring = Objects.requireNonNull(bench.ring(QueueKind.CQ));
      for (Input cqe : cqes) {
        cqe.require("index");
        bench.storeCqe(
            count(cqe, "index", 0, 0, ring.entries() - 1),
            ScriptValues.bytes(cqe.require("hex"), ring.stride()));
      }
      List<WorkCompletion> completions = bench.poll(max);
      ObjectNode json = answer(completions == null ? Errno.EINVAL.name() : "OK");
      ArrayNode wcs = json.putArray("wcs");
      if (completions != null) {
        completions.forEach(wc -> wcs.add(ResultJson.completion(wc, bench.qp().type())));
      }
      return recorder.finish("poll up to " + max, json);
    };
  }

  private QueueKind queue(Input step) {
    Input value = step.require("queue");
    QueueKind queue =
        QueueKind.valueOf(Ascii.toUpperCase(ScriptValues.name(value, "queue", QUEUES)));
    if (queue == QueueKind.SRQ && !queues.hasSrq()) {
      throw value.error("the script has no \"srq\"");
    }
    return queue;
  }

  private static ObjectNode answer(String result) {
    return JsonNodeFactory.instance.objectNode().put("result", result);
  }
}
