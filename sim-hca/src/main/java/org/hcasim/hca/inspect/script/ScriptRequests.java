package org.hcasim.hca.inspect.script;

import static org.hcasim.hca.inspect.script.ScriptValues.bits;
import static org.hcasim.hca.inspect.script.ScriptValues.count;
import static org.hcasim.hca.inspect.script.ScriptValues.object;
import static org.hcasim.hca.inspect.script.ScriptValues.unsigned;

import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.Inspector;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.Segmentation;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;

/** Turns a script's {@code wrs} into work requests, and fills the buffers that they name. */
final class ScriptRequests<O extends Record> {
  private static final int MAX_SGES = 16_384;

  /** No driver copies more than this from a buffer. */
  private static final int MAX_COPIED_BYTES = 4096;

  private static final int GID_BYTES = 16;
  private static final List<String> FLAGS =
      List.of("FENCE", "SIGNALED", "SOLICITED", "INLINE", "IP_CSUM");

  private final Bench<O> bench;
  private final Inspector<O> inspector;
  private int sgesRead;

  ScriptRequests(Bench<O> bench) {
    this.bench = bench;
    this.inspector = bench.setup().inspector();
  }

  ReceiveRequest receive(Input typed) {
    Input wr = object(typed, "wr_id", "sg_list");
    ReceiveRequest request = new ReceiveRequest();
    request.wrId = unsigned(wr, "wr_id", 64);
    readSges(wr, request.sges);
    return request;
  }

  /** Reads a send request, except for the keys that need the QP; {@link #address} reads those. */
  SendRequest send(Input typed) {
    Input wr =
        object(
            typed,
            inspector.keys(Inspector.Part.REQUEST),
            "wr_id",
            "opcode",
            "flags",
            "sg_list",
            "imm_data",
            "invalidate_rkey",
            "remote_addr",
            "rkey",
            "compare_add",
            "swap",
            "ah",
            "remote_qpn",
            "remote_qkey",
            "remote_srqn",
            "bind_mw",
            "tso");
    SendRequest request = new SendRequest();
    request.wrId = unsigned(wr, "wr_id", 64);
    request.opcode = ScriptValues.constant(wr.require("opcode"), "opcode", Opcode.class);
    request.flags = ScriptValues.mask(wr, "flags", "flag", FLAGS);
    request.immediate = bits(wr, "imm_data", 32);
    request.invalidateKey = bits(wr, "invalidate_rkey", 32);
    request.remoteAddress = unsigned(wr, "remote_addr", 64);
    request.rkey = bits(wr, "rkey", 32);
    request.compareAdd = unsigned(wr, "compare_add", 64);
    request.swap = unsigned(wr, "swap", 64);
    request.remoteQpn = bits(wr, "remote_qpn", 24);
    request.remoteQkey = bits(wr, "remote_qkey", 32);
    request.remoteSrqn = bits(wr, "remote_srqn", 24);
    readSges(wr, request.sges);
    for (int i = 0; i < request.sges.size(); i++) {
      fill(request.sges.address(i), request.sges.lengthBytes(i), wr);
    }
    if (request.opcode == Opcode.BIND_MW || wr.get("bind_mw") != null) {
      request.keyOperation = bind(wr.require("bind_mw"));
    }
    if (request.opcode == Opcode.TSO || wr.get("tso") != null) {
      request.segmentation = segmentation(wr.require("tso"));
    }
    return request;
  }

  /** Once the QP exists, sets the request's address handle and the family's own keys. */
  void address(SendRequest request, Input wr) {
    Input typed = wr.get("ah");
    if (typed != null) {
      Input ah =
          object(
              typed,
              inspector.keys(Inspector.Part.ADDRESS),
              "dlid",
              "sl",
              "src_path_bits",
              "static_rate",
              "port_num",
              "grh");
      Input grh = ah.get("grh");
      AddressAttributes attributes =
          new AddressAttributes(
              bits(ah, "dlid", 16),
              bits(ah, "sl", 4),
              bits(ah, "src_path_bits", 7),
              bits(ah, "static_rate", 8),
              count(ah, "port_num", 1, 1, 255),
              grh == null ? null : route(grh));
      request.addressHandle = inspector.addressHandle(bench, attributes, ah);
    }
    inspector.completeRequest(bench, request, wr);
    if (request.addressHandle == null && bench.qp().type().isDatagram()) {
      throw wr.error("a request on a datagram QP needs its address, \"ah\"");
    }
  }

  private static AddressAttributes.GlobalRoute route(Input typed) {
    Input grh = object(typed, "dgid", "sgid_index", "flow_label", "hop_limit", "traffic_class");
    byte[] gid = ScriptValues.bytes(grh.require("dgid"), GID_BYTES);
    return new AddressAttributes.GlobalRoute(
        Bytes.getLong(gid, 0),
        Bytes.getLong(gid, Long.BYTES),
        bits(grh, "sgid_index", 8),
        bits(grh, "flow_label", 20),
        bits(grh, "hop_limit", 8),
        bits(grh, "traffic_class", 8));
  }

  private static KeyOperation bind(Input typed) {
    Input bind = object(typed, "type", "mw_rkey", "rkey", "mr_lkey", "addr", "length", "access");
    return new KeyOperation.Bind(
        count(bind, "type", 1, 1, 2) == 1 ? KeyKind.WINDOW_TYPE_1 : KeyKind.WINDOW_TYPE_2,
        bits(bind, "mw_rkey", 32),
        bits(bind, "rkey", 32),
        bits(bind, "mr_lkey", 32),
        unsigned(bind, "addr", 64),
        unsigned(bind, "length", 63),
        ScriptKeys.access(bind));
  }

  private Segmentation segmentation(Input typed) {
    Input tso = object(typed, "hdr_addr", "hdr_sz", "mss");
    Segmentation segmentation =
        new Segmentation(
            unsigned(tso, "hdr_addr", 64), bits(tso, "hdr_sz", 16), bits(tso, "mss", 16));
    fill(segmentation.headerAddress(), segmentation.headerBytes(), tso);
    return segmentation;
  }

  private void readSges(Input wr, SgList into) {
    for (Input typed : ScriptValues.items(wr, "sg_list")) {
      if (++sgesRead > MAX_SGES) {
        throw typed.error("a script lists at most " + MAX_SGES + " SGEs; use \"repeat\"");
      }
      Input sge = object(typed, "addr", "length", "lkey");
      into.add(
          unsigned(sge, "addr", 64), unsigned(sge.require("length"), 32), bits(sge, "lkey", 32));
    }
  }

  /** Fills a buffer so that each byte equals the low byte of its address. */
  private void fill(long address, long lengthBytes, Input place) {
    if (lengthBytes > MAX_COPIED_BYTES) {
      return;
    }
    if (address + lengthBytes > Bench.QUEUE_BASE && address < 2 * Bench.QUEUE_BASE) {
      throw place.error(
          "a buffer at "
              + Annotation.hex(address)
              + " would lie among the queues, which start at "
              + Annotation.hex(Bench.QUEUE_BASE));
    }
    for (int i = 0; i < lengthBytes; i++) {
      bench.memory().writeByte(address + i, (int) (address + i));
    }
  }
}
