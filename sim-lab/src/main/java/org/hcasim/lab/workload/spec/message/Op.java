package org.hcasim.lab.workload.spec.message;

import org.hcasim.hca.verbs.Opcode;

/** What one message of a workload does. */
public enum Op {
  WRITE(Opcode.RDMA_WRITE),
  WRITE_IMM(Opcode.RDMA_WRITE_WITH_IMM),
  SEND(Opcode.SEND),
  READ(Opcode.RDMA_READ),
  FETCH_ADD(Opcode.ATOMIC_FETCH_AND_ADD),
  COMPARE_SWAP(Opcode.ATOMIC_CMP_AND_SWP),
  /** A send that the receiver answers with a send. */
  RPC(Opcode.SEND);

  /** What an atomic moves, whatever {@code size} is. */
  public static final int ATOMIC_BYTES = 8;

  private final Opcode opcode;

  Op(Opcode opcode) {
    this.opcode = opcode;
  }

  public Opcode opcode() {
    return opcode;
  }

  public boolean consumesReceive() {
    return this == SEND || this == WRITE_IMM || this == RPC;
  }

  public boolean isAtomic() {
    return this == FETCH_ADD || this == COMPARE_SWAP;
  }

  /** Whether the data comes back, so that it cannot be inlined and needs a reliable QP. */
  public boolean isReadOrAtomic() {
    return this == READ || isAtomic();
  }
}
