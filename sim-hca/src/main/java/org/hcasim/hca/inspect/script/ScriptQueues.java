package org.hcasim.hca.inspect.script;

import static org.hcasim.hca.inspect.script.ScriptValues.bits;
import static org.hcasim.hca.inspect.script.ScriptValues.count;
import static org.hcasim.hca.inspect.script.ScriptValues.object;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchDevice.Numbered;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;

/** The queues that a script asks for under {@code qp}, {@code srq} and {@code cq}. */
final class ScriptQueues {
  private static final int DEFAULT_CQ_ENTRIES = 256;
  private static final List<String> RAW_PACKET = List.of("RAW_PACKET", "IBV_QPT_RAW_PACKET");
  private static final List<String> STATES = List.of("RESET", "INIT", "RTR", "RTS");
  private static final List<String> MTUS = List.of("256", "512", "1024", "2048", "4096");

  private final Input script;
  private final Input qp;
  private final QpAttributes attributes = new QpAttributes();
  private final List<String> statesAfterReset;

  ScriptQueues(Input script) {
    this.script = script;
    qp = qpKeys(script);
    attributes.sendPsn = bits(qp, "sq_psn", 24);
    attributes.pathMtuBytes = bits(qp, "path_mtu", 31);
    if (qp.get("path_mtu") != null && !MTUS.contains(String.valueOf(attributes.pathMtuBytes))) {
      throw qp.require("path_mtu").expected("one of " + String.join(", ", MTUS));
    }
    Input state = qp.get("state");
    int last = STATES.indexOf(state == null ? "RTS" : ScriptValues.name(state, "state", STATES));
    statesAfterReset = STATES.subList(1, last + 1);
  }

  boolean hasSrq() {
    return script.get("srq") != null;
  }

  void create(Bench<?> bench) {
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
    if (hasSrq()) {
      Input srq = object(script.require("srq"), "srqn", "max_wr", "max_sge");
      chooseNumber(bench, Numbered.SRQ, srq, "srqn");
      bench.createSrq(
          (int) ScriptValues.unsigned(srq.require("max_wr"), 31),
          count(srq, "max_sge", 1, 0, Integer.MAX_VALUE));
    }
    if (raw) {
      throw Refusals.unsupported("raw packet QPs are not modelled");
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

  /** Takes the QP from RESET to the script's state. */
  void connect(Bench<?> bench) {
    statesAfterReset.forEach(next -> bench.qp().modify(QpState.valueOf(next), attributes));
  }

  private static Input qpKeys(Input script) {
    return object(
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
  }

  private static void chooseNumber(Bench<?> bench, Numbered kind, Input queue, String key) {
    if (queue.get(key) != null) {
      bench.device().chooseNumbers(kind, bits(queue, key, 24));
    }
  }
}
