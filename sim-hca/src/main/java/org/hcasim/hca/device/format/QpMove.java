package org.hcasim.hca.device.format;

import static org.hcasim.hca.verbs.QpMask.ACCESS_FLAGS;
import static org.hcasim.hca.verbs.QpMask.AV;
import static org.hcasim.hca.verbs.QpMask.DEST_QPN;
import static org.hcasim.hca.verbs.QpMask.EN_SQD_ASYNC_NOTIFY;
import static org.hcasim.hca.verbs.QpMask.MAX_DEST_RD_ATOMIC;
import static org.hcasim.hca.verbs.QpMask.MAX_QP_RD_ATOMIC;
import static org.hcasim.hca.verbs.QpMask.MIN_RNR_TIMER;
import static org.hcasim.hca.verbs.QpMask.PATH_MTU;
import static org.hcasim.hca.verbs.QpMask.PKEY_INDEX;
import static org.hcasim.hca.verbs.QpMask.QKEY;
import static org.hcasim.hca.verbs.QpMask.RETRY_CNT;
import static org.hcasim.hca.verbs.QpMask.RNR_RETRY;
import static org.hcasim.hca.verbs.QpMask.RQ_PSN;
import static org.hcasim.hca.verbs.QpMask.SQ_PSN;
import static org.hcasim.hca.verbs.QpMask.TIMEOUT;

import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.RefusedException;

/**
 * One state transition of a QP, and which attributes it reads. The adapter reads some in groups, so
 * the attributes must be valid in every field, not only in those of the mask.
 */
public record QpMove(QpState from, QpState to, QpAttributes attributes, int mask) {
  private static final int REQUESTER_LIMITS = TIMEOUT | RETRY_CNT | RNR_RETRY | MAX_QP_RD_ATOMIC;
  private static final int OPTIONAL = QKEY | ACCESS_FLAGS | MIN_RNR_TIMER;

  /** A move without a mask, which reads what the comment of {@link QpAttributes} says. */
  public QpMove(QpState from, QpState to, QpAttributes attributes) {
    this(from, to, attributes, impliedMask(from, to, attributes));
  }

  /** Refuses a transition that the state machine does not have. */
  public void checkStates() {
    if (!from.canMoveTo(to)) {
      throw new RefusedException(Errno.EINVAL, "a QP cannot move from " + from + " to " + to);
    }
  }

  public boolean has(int bits) {
    return (mask & bits) != 0;
  }

  public boolean setsQkey() {
    return has(QKEY);
  }

  public boolean setsRemoteAccess() {
    return has(ACCESS_FLAGS);
  }

  /** The peer's QP number, the path MTU and the first PSN expected. */
  public boolean setsPeer() {
    return to == QpState.RTR;
  }

  /** The peer's LID and route, the service level and the static rate. */
  public boolean setsAddress() {
    return setsPeer() || has(AV);
  }

  public boolean setsMaxDestRdAtomic() {
    return has(MAX_DEST_RD_ATOMIC);
  }

  public boolean setsMinRnrTimer() {
    return has(MIN_RNR_TIMER);
  }

  public boolean setsSendPsn() {
    return from == QpState.RTR && to == QpState.RTS;
  }

  /** The timeout, the two retry counts and {@code max_rd_atomic}. */
  public boolean setsRequesterLimits() {
    return setsSendPsn() || has(REQUESTER_LIMITS);
  }

  private static int impliedMask(QpState from, QpState to, QpAttributes attributes) {
    return switch (to) {
      case INIT -> QKEY | ACCESS_FLAGS | PKEY_INDEX;
      case RTR ->
          AV
              | PATH_MTU
              | DEST_QPN
              | RQ_PSN
              | MAX_DEST_RD_ATOMIC
              | MIN_RNR_TIMER
              | changed(attributes);
      case RTS ->
          switch (from) {
            case RTR -> SQ_PSN | REQUESTER_LIMITS | changed(attributes);
            case RTS -> OPTIONAL;
            case SQE -> changed(attributes) & ~MIN_RNR_TIMER;
            default -> changed(attributes);
          };
      case SQD -> {
        boolean addressed = attributes.destinationLid != 0 || attributes.route != null;
        yield from == QpState.SQD
            ? OPTIONAL | REQUESTER_LIMITS | MAX_DEST_RD_ATOMIC | (addressed ? AV : 0)
            : EN_SQD_ASYNC_NOTIFY;
      }
      case RESET, SQE, ERR -> 0;
    };
  }

  /** The optional attributes that differ from their defaults. */
  private static int changed(QpAttributes attributes) {
    QpAttributes defaults = new QpAttributes();
    return (attributes.qkey != defaults.qkey ? QKEY : 0)
        | (attributes.remoteAccess != defaults.remoteAccess ? ACCESS_FLAGS : 0)
        | (attributes.minRnrTimer != defaults.minRnrTimer ? MIN_RNR_TIMER : 0);
  }
}
