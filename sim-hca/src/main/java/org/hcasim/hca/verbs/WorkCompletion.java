package org.hcasim.hca.verbs;

/** {@code ibv_wc}. After an error only the id, status, QP number and vendor code mean anything. */
public final class WorkCompletion {
  public static final int GRH = 1;
  public static final int WITH_IMM = 2;
  public static final int WITH_INV = 8;

  public long wrId;
  public Status status = Status.SUCCESS;
  public CompletionOpcode opcode = CompletionOpcode.SEND;
  public int vendorError;
  public long byteCount;

  /** The immediate, or the invalidated key, as {@link #flags} says. */
  public int immediate;

  public int qpn;
  public int sourceQpn;
  public int flags;
  public int pkeyIndex;
  public int sourceLid;
  public int serviceLevel;
  public int pathBits;

  /** Room for one poll of up to {@code count} completions. */
  public static WorkCompletion[] array(int count) {
    WorkCompletion[] completions = new WorkCompletion[count];
    for (int i = 0; i < count; i++) {
      completions[i] = new WorkCompletion();
    }
    return completions;
  }
}
