package org.hcasim.hca.driver;

import static org.hcasim.hca.verbs.QpMask.ACCESS_FLAGS;
import static org.hcasim.hca.verbs.QpMask.ALT_PATH;
import static org.hcasim.hca.verbs.QpMask.AV;
import static org.hcasim.hca.verbs.QpMask.CUR_STATE;
import static org.hcasim.hca.verbs.QpMask.DEST_QPN;
import static org.hcasim.hca.verbs.QpMask.EN_SQD_ASYNC_NOTIFY;
import static org.hcasim.hca.verbs.QpMask.MAX_DEST_RD_ATOMIC;
import static org.hcasim.hca.verbs.QpMask.MAX_QP_RD_ATOMIC;
import static org.hcasim.hca.verbs.QpMask.MIN_RNR_TIMER;
import static org.hcasim.hca.verbs.QpMask.PATH_MIG_STATE;
import static org.hcasim.hca.verbs.QpMask.PATH_MTU;
import static org.hcasim.hca.verbs.QpMask.PKEY_INDEX;
import static org.hcasim.hca.verbs.QpMask.PORT;
import static org.hcasim.hca.verbs.QpMask.QKEY;
import static org.hcasim.hca.verbs.QpMask.RETRY_CNT;
import static org.hcasim.hca.verbs.QpMask.RNR_RETRY;
import static org.hcasim.hca.verbs.QpMask.RQ_PSN;
import static org.hcasim.hca.verbs.QpMask.SQ_PSN;
import static org.hcasim.hca.verbs.QpMask.STATE;
import static org.hcasim.hca.verbs.QpMask.TIMEOUT;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;

/** Which attributes each transition requires and allows, by the InfiniBand specification. */
final class QpMasks {
  private static final List<String> NAMES =
      List.of(
          "STATE",
          "CUR_STATE",
          "EN_SQD_ASYNC_NOTIFY",
          "ACCESS_FLAGS",
          "PKEY_INDEX",
          "PORT",
          "QKEY",
          "AV",
          "PATH_MTU",
          "TIMEOUT",
          "RETRY_CNT",
          "RNR_RETRY",
          "RQ_PSN",
          "MAX_QP_RD_ATOMIC",
          "ALT_PATH",
          "MIN_RNR_TIMER",
          "SQ_PSN",
          "MAX_DEST_RD_ATOMIC",
          "PATH_MIG_STATE",
          "CAP",
          "DEST_QPN");

  private static final int CONNECTED =
      ACCESS_FLAGS | AV | PATH_MTU | DEST_QPN | RQ_PSN | ALT_PATH | PATH_MIG_STATE;
  private static final int REQUESTER = TIMEOUT | RETRY_CNT | RNR_RETRY | MAX_QP_RD_ATOMIC;
  private static final int RESPONDER = MAX_DEST_RD_ATOMIC | MIN_RNR_TIMER;
  private static final int EVERY_TYPE =
      STATE | CUR_STATE | EN_SQD_ASYNC_NOTIFY | PKEY_INDEX | PORT | SQ_PSN;

  private QpMasks() {}

  static void check(QpType type, QpMove asked) {
    asked.checkStates();
    QpState from = asked.from();
    QpState to = asked.to();
    int mask = asked.mask();
    String move = type + " from " + from + " to " + to;
    int required = required(from, to) & attributesOf(type);
    int optional = optional(from, to) & attributesOf(type);
    if (type == QpType.XRC_RECV && from == QpState.RTR && to == QpState.RTS) {
      required |= TIMEOUT;
    }
    if (type == QpType.XRC_SEND || type == QpType.XRC_RECV) {
      // Linux ignores the attributes of the half that such a QP lacks.
      optional |= type == QpType.XRC_SEND ? RESPONDER : REQUESTER & ~TIMEOUT;
    }
    if ((required & ~mask) != 0) {
      throw Refusals.invalid("moving " + move + " requires " + names(required & ~mask));
    }
    int excess = mask & ~(required | optional | STATE);
    if (excess != 0) {
      throw Refusals.invalid("moving " + move + " does not allow " + names(excess));
    }
    if ((mask & ALT_PATH) != 0) {
      throw Refusals.unsupported("alternate paths are not modelled");
    }
  }

  /** Returns {@code old} with the fields that the mask names taken from {@code given}. */
  static QpAttributes merge(QpAttributes old, QpAttributes given, int mask) {
    // Starting from the given ones keeps the fields that no bit names.
    QpAttributes merged = given.clone();
    merged.qkey = ((mask & QKEY) != 0 ? given : old).qkey;
    merged.remoteAccess = ((mask & ACCESS_FLAGS) != 0 ? given : old).remoteAccess;
    merged.pkeyIndex = ((mask & PKEY_INDEX) != 0 ? given : old).pkeyIndex;
    merged.destinationQpn = ((mask & DEST_QPN) != 0 ? given : old).destinationQpn;
    merged.pathMtuBytes = ((mask & PATH_MTU) != 0 ? given : old).pathMtuBytes;
    merged.receivePsn = ((mask & RQ_PSN) != 0 ? given : old).receivePsn;
    merged.maxDestRdAtomic = ((mask & MAX_DEST_RD_ATOMIC) != 0 ? given : old).maxDestRdAtomic;
    merged.minRnrTimer = ((mask & MIN_RNR_TIMER) != 0 ? given : old).minRnrTimer;
    merged.sendPsn = ((mask & SQ_PSN) != 0 ? given : old).sendPsn;
    merged.maxRdAtomic = ((mask & MAX_QP_RD_ATOMIC) != 0 ? given : old).maxRdAtomic;
    merged.timeout = ((mask & TIMEOUT) != 0 ? given : old).timeout;
    merged.retryCount = ((mask & RETRY_CNT) != 0 ? given : old).retryCount;
    merged.rnrRetry = ((mask & RNR_RETRY) != 0 ? given : old).rnrRetry;
    if ((mask & AV) == 0) {
      merged.destinationLid = old.destinationLid;
      merged.route = old.route;
      merged.serviceLevel = old.serviceLevel;
      merged.staticRate = old.staticRate;
    }
    merged.notifyDrained &= (mask & EN_SQD_ASYNC_NOTIFY) != 0;
    return merged;
  }

  private static int attributesOf(QpType type) {
    return EVERY_TYPE
        | switch (type) {
          case RC -> CONNECTED | REQUESTER | RESPONDER;
          case UC -> CONNECTED;
          case XRC_SEND -> CONNECTED | REQUESTER;
          case XRC_RECV -> CONNECTED | RESPONDER;
          case UD, SMI, GSI -> QKEY;
        };
  }

  private static int required(QpState from, QpState to) {
    if (from == QpState.RESET && to == QpState.INIT) {
      return PKEY_INDEX | PORT | QKEY | ACCESS_FLAGS;
    }
    if (to == QpState.RTR) {
      return AV | PATH_MTU | DEST_QPN | RQ_PSN | RESPONDER;
    }
    return from == QpState.RTR && to == QpState.RTS ? SQ_PSN | REQUESTER : 0;
  }

  private static int optional(QpState from, QpState to) {
    int access = QKEY | ACCESS_FLAGS;
    int path = ALT_PATH | PATH_MIG_STATE;
    return switch (to) {
      case INIT -> PKEY_INDEX | PORT | access;
      case RTR -> PKEY_INDEX | ALT_PATH | access;
      case RTS -> CUR_STATE | access | (from == QpState.SQE ? 0 : path | MIN_RNR_TIMER);
      case SQD ->
          from == QpState.SQD
              ? PKEY_INDEX | PORT | AV | access | path | REQUESTER | RESPONDER
              : EN_SQD_ASYNC_NOTIFY;
      case RESET, SQE, ERR -> 0;
    };
  }

  private static String names(int mask) {
    return IntStream.range(0, Integer.SIZE)
        .filter(bit -> (mask & (1 << bit)) != 0)
        .mapToObj(bit -> bit < NAMES.size() ? NAMES.get(bit) : "bit " + bit)
        .collect(Collectors.joining(", "));
  }
}
