package org.hcasim.hca.verbs;

/** {@code ibv_qp}. Posting costs the calling thread CPU time; the rest is set-up, and free. */
public interface QueuePair {
  int number();

  QpType type();

  QpCaps granted();

  /** The memory of its send and receive rings. */
  long ringBytes();

  QpState state();

  /** Throws {@link RefusedException} for a move or a value that is not allowed. */
  void modify(QpState next, QpAttributes attributes);

  /** Moves from RESET through INIT and RTR to RTS. */
  default void connect(QpAttributes attributes) {
    modify(QpState.INIT, attributes);
    modify(QpState.RTR, attributes);
    modify(QpState.RTS, attributes);
  }

  /** Posts a list in one call, and returns how many were accepted; see {@link #refusal}. */
  int postSend(SendRequest[] requests, int count);

  boolean postSend(SendRequest request);

  /** Posts a list in one call, and returns how many were accepted; see {@link #refusal}. */
  int postReceive(ReceiveRequest[] requests, int count);

  boolean postReceive(ReceiveRequest request);

  /** Why the latest refused request was refused. */
  Errno refusal();

  void destroy();
}
