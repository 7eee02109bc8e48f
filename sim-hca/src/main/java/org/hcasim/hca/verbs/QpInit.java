package org.hcasim.hca.verbs;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code ibv_qp_init_attr}. */
public final class QpInit {
  public final QpType type;
  public final QpCaps caps;
  public final CompletionQueue sendCq;
  public final CompletionQueue receiveCq;
  public @Nullable SharedReceiveQueue srq;
  public boolean signalAll;

  /** The only opcodes that will be posted, which lets some drivers reserve less; null for all. */
  public @Nullable Set<Opcode> sendOps;

  /** Above 0, the QP may post TSO requests with headers up to this size. */
  public int maxTsoHeaderBytes;

  /** Whether the QP may post REG_SIG_MR. */
  public boolean signatureOffload;

  /** Which of the adapter's ports the QP uses, from 0. */
  public int portIndex;

  public QpInit(QpType type, QpCaps caps, CompletionQueue sendCq, CompletionQueue receiveCq) {
    this.type = type;
    this.caps = caps;
    this.sendCq = sendCq;
    this.receiveCq = receiveCq;
  }
}
