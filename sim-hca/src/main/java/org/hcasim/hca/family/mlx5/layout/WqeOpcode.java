package org.hcasim.hca.family.mlx5.layout;

import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.jspecify.annotations.Nullable;

/** The opcodes of send WQEs. */
public enum WqeOpcode {
  NOP(0x00, Opcode.LOCAL_INV),
  SEND_WITH_INV(0x01, Opcode.SEND_WITH_INV),
  RDMA_WRITE(0x08, Opcode.RDMA_WRITE),
  RDMA_WRITE_WITH_IMM(0x09, Opcode.RDMA_WRITE_WITH_IMM),
  SEND(0x0a, Opcode.SEND),
  SEND_WITH_IMM(0x0b, Opcode.SEND_WITH_IMM),
  LSO(0x0e, Opcode.TSO),
  RDMA_READ(0x10, Opcode.RDMA_READ),
  ATOMIC_CMP_AND_SWP(0x11, Opcode.ATOMIC_CMP_AND_SWP),
  ATOMIC_FETCH_AND_ADD(0x12, Opcode.ATOMIC_FETCH_AND_ADD),
  SET_PSV(0x20, Opcode.REG_SIG_MR),
  UMR(0x25, Opcode.REG_MR);

  private static final @Nullable WqeOpcode[] BY_CODE = new WqeOpcode[256];

  static {
    for (WqeOpcode opcode : values()) {
      BY_CODE[opcode.code] = opcode;
    }
  }

  private final int code;
  private final Opcode verb;

  WqeOpcode(int code, Opcode verb) {
    this.code = code;
    this.verb = verb;
  }

  public static @Nullable WqeOpcode withCode(int code) {
    return BY_CODE[code];
  }

  public static WqeOpcode of(Opcode verb) {
    return switch (verb) {
      case RDMA_WRITE -> RDMA_WRITE;
      case RDMA_WRITE_WITH_IMM -> RDMA_WRITE_WITH_IMM;
      case SEND -> SEND;
      case SEND_WITH_IMM -> SEND_WITH_IMM;
      case SEND_WITH_INV -> SEND_WITH_INV;
      case RDMA_READ -> RDMA_READ;
      case ATOMIC_CMP_AND_SWP -> ATOMIC_CMP_AND_SWP;
      case ATOMIC_FETCH_AND_ADD -> ATOMIC_FETCH_AND_ADD;
      case TSO -> LSO;
      case LOCAL_INV, BIND_MW, REG_MR, REG_SIG_MR -> UMR;
    };
  }

  public int code() {
    return code;
  }

  /** What the WQE does. Only its key context tells one kind of UMR from another. */
  public Opcode verb() {
    return verb;
  }

  public boolean hasRemoteAddress() {
    return verb.isWrite() || verb.isReadOrAtomic();
  }

  public boolean isLegalOn(QpType type) {
    return switch (this) {
      case NOP, SEND, SEND_WITH_IMM -> true;
      case LSO -> type == QpType.UD;
      case RDMA_WRITE, RDMA_WRITE_WITH_IMM, UMR, SET_PSV -> !type.isDatagram();
      case SEND_WITH_INV, RDMA_READ, ATOMIC_CMP_AND_SWP, ATOMIC_FETCH_AND_ADD -> type.isReliable();
    };
  }
}
