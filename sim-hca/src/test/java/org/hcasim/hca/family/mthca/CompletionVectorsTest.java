package org.hcasim.hca.family.mthca;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.family.mthca.arbel.ArbelCq;
import org.hcasim.hca.family.mthca.driver.MthcaCq;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.inspect.Vectors;
import org.hcasim.hca.inspect.script.ResultJson;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.WorkCompletion;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the real library made of CQEs: polling, arming, error recycling and cleaning. */
class CompletionVectorsTest {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Bench<?> bench;
  private int producerIndex;

  static Stream<Named<Input>> vectors() {
    return Vectors.load("vectors/mthca-cqe.jsonl");
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void matches(Input vector) {
    ObjectNode script = vector.require("input").toJson().deepCopy();
    JsonNode lone = script.remove("cqe_hex");
    JsonNode steps = script.remove("steps");
    numberRequests(script);
    bench =
        Vectors.run(Input.of(script, "vector"), Stack.TAVOR.inspector(), Stack.ARBEL.inspector())
            .bench();
    ObjectNode actual = lone != null ? pollLone(lone.asText()) : runSteps(steps);
    assertRecorded("", actual, vector.require("expect").toJson());
  }

  /** A request's id is its ordinal on its queue. */
  private static void numberRequests(ObjectNode script) {
    ObjectNode counts = NODES.objectNode();
    for (JsonNode post : script.path("posts")) {
      String queue = post.get("queue").asText();
      ArrayNode expanded = NODES.arrayNode();
      for (int i = post.get("repeat").asInt(); i > 0; i--) {
        for (JsonNode request : post.get("wrs")) {
          int ordinal = counts.path(queue).asInt();
          expanded.add(request.<ObjectNode>deepCopy().put("wr_id", ordinal));
          counts.put(queue, ordinal + 1);
        }
      }
      ((ObjectNode) post).put("repeat", 1).set("wrs", expanded);
    }
  }

  private ObjectNode pollLone(String cqe) {
    for (int slot = 0; slot < bench.qp().granted().maxSendWr(); slot++) {
      SendRequest request = Benches.send(slot, Opcode.SEND, 8);
      if (bench.qp().type() == QpType.UD) {
        request.addressHandle = bench.driver().createAddressHandle(AddressAttributes.of(1, 0));
      }
      assertThat(bench.qp().postSend(request)).isTrue();
    }
    for (int slot = 0; slot < bench.qp().granted().maxRecvWr(); slot++) {
      assertThat(bench.qp().postReceive(Benches.receive(slot, 8))).isTrue();
    }
    bench.storeCqe(0, HexFormat.of().parseHex(cqe));
    WorkCompletion[] room = WorkCompletion.array(1);
    int polled = bench.cq().poll(room, 1);
    return describe(room[0]).put("poll_result", polled).put("consumed", cq().consumerIndex() == 1);
  }

  private ObjectNode runSteps(JsonNode steps) {
    ObjectNode result = NODES.objectNode();
    RingLocation ring = bench.ring(QueueKind.CQ);
    steps.forEach(step -> result.withArrayProperty("steps").add(runStep(step, ring)));
    result.put("cq_entries", ring.entries()).put("consumer_index", cq().consumerIndex());
    result.put("cq_hex", hex(ring.buffer().address(0), (int) ring.lengthBytes()));
    RingLocation srq = bench.ring(QueueKind.SRQ);
    if (srq != null) {
      result.put("srq_memory_length", srq.lengthBytes());
      for (int at = 0; at < srq.lengthBytes(); at += 64) {
        ObjectNode block = result.withArrayProperty("srq_memory").addObject();
        block.put("offset", at).put("hex", hex(srq.buffer().address(at), 64));
      }
    }
    return result;
  }

  private ObjectNode runStep(JsonNode step, RingLocation ring) {
    ObjectNode result = NODES.objectNode();
    String name = step.fieldNames().next();
    JsonNode value = step.get(name);
    switch (name) {
      case "write_cqe" ->
          bench.storeCqe(producerIndex++ % ring.entries(), HexFormat.of().parseHex(value.asText()));
      case "poll" -> {
        List<WorkCompletion> polled = bench.poll(value.asInt());
        ArrayNode wcs = result.put("poll_result", polled.size()).putArray("wcs");
        polled.forEach(completion -> wcs.add(describe(completion)));
      }
      case "arm" -> bench.cq().arm(value.asText().equals("solicited"));
      case "event" -> {
        bench.device().interrupt(cq().number());
        assertThat(cq().takeEvent()).isTrue();
      }
      case "reset" -> bench.reset();
      case "destroy" -> bench.qp().destroy();
      default -> throw new IllegalArgumentException(name);
    }
    ArrayNode mmio = result.putArray("mmio");
    bench
        .device()
        .takeStores()
        .forEach(store -> mmio.addObject().put("offset", store.offset()).put("hex", store.hex()));
    if (cq() instanceof ArbelCq arbel) {
      result
          .put("ci_record", hex(arbel.consumerRecordAddress(), 8))
          .put("arm_record", hex(arbel.armRecordAddress(), 8));
    }
    return result;
  }

  private static ObjectNode describe(WorkCompletion completion) {
    return ResultJson.completion(completion, QpType.UD)
        .put("pkey_index", completion.pkeyIndex)
        .put("slid", completion.sourceLid)
        .put("sl", completion.serviceLevel)
        .put("dlid_path_bits", completion.pathBits);
  }

  /** Every recorded field is there and equal, and every list is as long as was recorded. */
  private static void assertRecorded(String path, JsonNode actual, JsonNode recorded) {
    assertThat(actual.isMissingNode()).as("%s is missing", path).isFalse();
    if (recorded.isObject()) {
      recorded
          .properties()
          .forEach(
              field ->
                  assertRecorded(
                      path + "." + field.getKey(), actual.path(field.getKey()), field.getValue()));
    } else if (recorded.isArray()) {
      assertThat(actual.size()).as("length of %s", path).isEqualTo(recorded.size());
      for (int i = 0; i < recorded.size(); i++) {
        assertRecorded(path + "[" + i + "]", actual.get(i), recorded.get(i));
      }
    } else {
      assertThat(JsonText.compact(actual)).as(path).isEqualTo(JsonText.compact(recorded));
    }
  }

  private MthcaCq cq() {
    return (MthcaCq) bench.cq();
  }

  private String hex(long address, int lengthBytes) {
    byte[] bytes = new byte[lengthBytes];
    bench.memory().read(address, bytes, 0, lengthBytes);
    return HexFormat.of().formatHex(bytes);
  }
}
