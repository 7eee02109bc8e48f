package org.hcasim.hca.inspect.script;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.HexFormat;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.QueueBuffer;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;

/** The parts of a script's result, in one form for all families. */
public final class ResultJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int BLOCK_BYTES = 64;
  private static final int READ_BYTES = 4096;

  private ResultJson() {}

  public static ObjectNode caps(QpCaps caps) {
    return NODES
        .objectNode()
        .put("max_send_wr", caps.maxSendWr())
        .put("max_recv_wr", caps.maxRecvWr())
        .put("max_send_sge", caps.maxSendSge())
        .put("max_recv_sge", caps.maxRecvSge())
        .put("max_inline_data", caps.maxInlineData());
  }

  /**
   * Adds the size and place of each ring, and under {@code layout} the figures that are specific to
   * its family.
   */
  static void addRings(Bench<?> bench, boolean withCq, ObjectNode result) {
    ObjectNode layout = NODES.objectNode();
    for (QueueKind queue : QueueKind.values()) {
      RingLocation ring = queue == QueueKind.CQ && !withCq ? null : bench.ring(queue);
      if (ring == null) {
        if (queue == QueueKind.SEND || queue == QueueKind.RECV) {
          result.putNull(queue.ringName());
        }
        continue;
      }
      ObjectNode json = result.putObject(queue.ringName());
      json.put("entries", ring.entries()).put("stride", ring.stride());
      if (queue != QueueKind.CQ) {
        json.put("offset", ring.offset());
      }
      if (queue == QueueKind.CQ || queue == QueueKind.SRQ) {
        json.put("length", ring.buffer().lengthBytes());
      }
      if (queue == QueueKind.SRQ) {
        json.put("max_wr", bench.srq().grantedMaxWr()).put("max_sge", bench.srq().grantedMaxSge());
      }
      if (!ring.details().isEmpty()) {
        ObjectNode details = layout.putObject(queue.ringName());
        ring.details().forEach(details::put);
      }
    }
    if (!layout.isEmpty()) {
      result.set("layout", layout);
    }
  }

  /** The buffer's length, and its blocks that are not all zero. */
  static ObjectNode buffer(QueueBuffer buffer, HostMemory memory) {
    ObjectNode json = NODES.objectNode().put("length", buffer.lengthBytes());
    ArrayNode blocks = json.putArray("blocks");
    for (long start = 0; start < buffer.lengthBytes(); start += READ_BYTES) {
      byte[] bytes =
          buffer.read(memory, start, (int) Math.min(READ_BYTES, buffer.lengthBytes() - start));
      for (int at = 0; at < bytes.length; at += BLOCK_BYTES) {
        int length = Math.min(BLOCK_BYTES, bytes.length - at);
        if (!Bytes.allZero(bytes, at, length)) {
          String hex = HexFormat.of().formatHex(bytes, at, at + length);
          blocks.addObject().put("offset", start + at).put("hex", hex);
        }
      }
    }
    return json;
  }

  /** The fields of a completion that are valid for its status, opcode and QP type. */
  public static ObjectNode completion(WorkCompletion wc, QpType type) {
    ObjectNode json = NODES.objectNode();
    json.put("wr_id", new BigInteger(Long.toUnsignedString(wc.wrId)));
    json.put("status", wc.status.name()).put("qp_num", wc.qpn);
    if (wc.status != Status.SUCCESS) {
      return json.put("vendor_err", wc.vendorError);
    }
    ArrayNode flags = json.put("opcode", wc.opcode.name()).putArray("wc_flags");
    boolean received =
        wc.opcode == CompletionOpcode.RECV || wc.opcode == CompletionOpcode.RECV_RDMA_WITH_IMM;
    if (received
        || wc.opcode == CompletionOpcode.RDMA_READ
        || wc.opcode == CompletionOpcode.COMP_SWAP
        || wc.opcode == CompletionOpcode.FETCH_ADD) {
      json.put("byte_len", wc.byteCount);
    }
    String immediate = Annotation.hex(Integer.toUnsignedLong(wc.immediate));
    if ((wc.flags & WorkCompletion.GRH) != 0) {
      flags.add("GRH");
    }
    if ((wc.flags & WorkCompletion.WITH_IMM) != 0) {
      flags.add("WITH_IMM");
      if (received) {
        json.put("imm_data", immediate);
      }
    }
    if ((wc.flags & WorkCompletion.WITH_INV) != 0) {
      flags.add("WITH_INV");
      json.put("invalidated_rkey", immediate);
    }
    if (received && type.isDatagram()) {
      json.put("src_qp", wc.sourceQpn);
    }
    return json;
  }
}
