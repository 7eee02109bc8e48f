package org.hcasim.exec.ibverbs;

import com.google.common.collect.ImmutableList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Status;

/** The numbers of libibverbs for what the model names. */
@SuppressWarnings("EnumOrdinal") // These enums say that their ordinals are libibverbs' values.
final class Codes {

  private static final ImmutableList<Opcode> OPCODES =
      ImmutableList.copyOf(EnumSet.range(Opcode.RDMA_WRITE, Opcode.SEND_WITH_INV));
  private static final ImmutableList<QpState> STATES = ImmutableList.copyOf(QpState.values());
  private static final int RECV = 128;
  private static final int MTU_UNIT_BYTES = 128;
  private static final int MTU_4096 = 5;

  private Codes() {}

  static int of(AsyncEvent.Kind kind) {
    return switch (kind) {
      case CQ_ERR -> 0;
      case QP_FATAL -> 1;
      case QP_REQ_ERR -> 2;
      case QP_ACCESS_ERR -> 3;
      case COMM_EST -> 4;
      case SQ_DRAINED -> 5;
      case SRQ_LIMIT_REACHED -> 15;
      case QP_LAST_WQE_REACHED -> 16;
    };
  }

  static int of(CompletionOpcode opcode) {
    return switch (opcode) {
      case RECV -> RECV;
      case RECV_RDMA_WITH_IMM -> RECV + 1;
      default -> opcode.ordinal();
    };
  }

  static int of(Status status) {
    return status.ordinal();
  }

  static int of(QpState state) {
    return state.ordinal();
  }

  static int ofMtu(int mtuBytes) {
    return Integer.numberOfTrailingZeros(mtuBytes / MTU_UNIT_BYTES);
  }

  static int mtuBytes(int code) {
    if (code < 1 || code > MTU_4096) {
      throw Refusals.invalid("path_mtu is " + code + ", which is not a value of ibv_mtu");
    }
    return MTU_UNIT_BYTES << code;
  }

  static Opcode opcode(int code) {
    return lookUp(OPCODES, code, "ibv_wr_opcode");
  }

  static QpState state(int code) {
    return lookUp(STATES, code, "ibv_qp_state");
  }

  /** The opcodes of {@code send_ops_flags}, which has one bit for each. */
  static Set<Opcode> opcodes(long flags) {
    if (flags >>> OPCODES.size() != 0) {
      throw Refusals.unsupported("send_ops_flags asks for segmentation or atomic writes");
    }
    Set<Opcode> opcodes = EnumSet.noneOf(Opcode.class);
    OPCODES.stream().filter(each -> (flags >>> each.ordinal() & 1) != 0).forEach(opcodes::add);
    return opcodes;
  }

  /** The types that are created in a protection domain. */
  static QpType qpType(int code) {
    return switch (code) {
      case 2 -> QpType.RC;
      case 3 -> QpType.UC;
      case 4 -> QpType.UD;
      case 9 -> QpType.XRC_SEND;
      default -> throw Refusals.invalid(code + " is not a value of ibv_qp_type");
    };
  }

  static KeyKind windowKind(int code) {
    return code == 1 ? KeyKind.WINDOW_TYPE_1 : KeyKind.WINDOW_TYPE_2;
  }

  private static <T> T lookUp(List<T> values, int code, String type) {
    if (code < 0 || code >= values.size()) {
      throw Refusals.invalid(code + " is not a value of " + type);
    }
    return values.get(code);
  }
}
