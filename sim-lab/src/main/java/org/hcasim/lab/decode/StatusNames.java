package org.hcasim.lab.decode;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes a status by its constant, or by the words that libibverbs, the kernel and UCX print
 * for it.
 */
final class StatusNames {
  /**
   * A status found in text.
   *
   * @param everyday whether programs unrelated to RDMA print these words too
   */
  record Named(Status status, boolean everyday) {}

  private static final ImmutableMap<String, Status> BY_NAME = byName();
  private static final Pattern NAME =
      Pattern.compile(
          BY_NAME.keySet().stream()
              .sorted(Comparator.comparingInt(String::length).reversed())
              .collect(Collectors.joining("|", "(?<![a-z_])(ibv?_wc_)?(", ")(?![a-z_])")));
  private static final Pattern EVERYDAY =
      Pattern.compile(
          "(?:general|fatal|response timeout|aborted|bad response|invalid request)[ _]err.*|operation aborted");

  private StatusNames() {}

  /** The first status named in the text. Everyday words count only if there is no other name. */
  static @Nullable Named find(String text) {
    Named first = null;
    for (Matcher name = NAME.matcher(Ascii.toLowerCase(text)); name.find(); ) {
      Status status = BY_NAME.getOrDefault(name.group(2), Status.GENERAL_ERR);
      if (name.group(1) != null || !EVERYDAY.matcher(name.group(2)).matches()) {
        return new Named(status, false);
      }
      first = first == null ? new Named(status, true) : first;
    }
    return first;
  }

  private static ImmutableMap<String, Status> byName() {
    ImmutableMap.Builder<String, Status> names = ImmutableMap.builder();
    for (Status status : Status.values()) {
      if (status != Status.SUCCESS) {
        names.put(Ascii.toLowerCase(status.name()), status);
        Splitter.on(", ").split(phrases(status)).forEach(phrase -> names.put(phrase, status));
      }
    }
    return names.buildOrThrow();
  }

  private static String phrases(Status status) {
    return switch (status) {
      case SUCCESS -> "success";
      case LOC_LEN_ERR -> "local length error";
      case LOC_QP_OP_ERR -> "local qp operation error, local qp operation err";
      case LOC_EEC_OP_ERR -> "local ee context operation error";
      case LOC_PROT_ERR -> "local protection error";
      case WR_FLUSH_ERR -> "work request flushed, wr flushed";
      case MW_BIND_ERR ->
          "memory management operation error, memory bind operation error, memory window bind error";
      case BAD_RESP_ERR -> "bad response error";
      case LOC_ACCESS_ERR -> "local access error";
      case REM_INV_REQ_ERR -> "remote invalid request error, invalid request error";
      case REM_ACCESS_ERR -> "remote access error";
      case REM_OP_ERR -> "remote operation error";
      case RETRY_EXC_ERR -> "transport retry counter exceeded, transport retry count exceeded";
      case RNR_RETRY_EXC_ERR -> "rnr retry counter exceeded, receive-no-ready retry count exceeded";
      case LOC_RDD_VIOL_ERR -> "local rdd violation error";
      case REM_INV_RD_REQ_ERR -> "remote invalid rd request";
      case REM_ABORT_ERR -> "aborted error, operation aborted, remote side aborted";
      case INV_EECN_ERR -> "invalid ee context number";
      case INV_EEC_STATE_ERR -> "invalid ee context state";
      case FATAL_ERR -> "fatal error";
      case RESP_TIMEOUT_ERR -> "response timeout error";
      case GENERAL_ERR -> "general error";
    };
  }
}
