package org.hcasim.lab.workload.spec;

import org.hcasim.core.Time;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Retransmission;
import org.jspecify.annotations.Nullable;

/** What a workload asks of its queue pairs. */
public record QpSpec(
    @Param(key = "type", byDefault = "rc", doc = "The transport.") Type type,
    @Param(
            key = "max_send_wr",
            min = "1",
            max = "16777216",
            doc =
                "The size of the send queue, as asked of the driver. By default depth times the work requests of one message; on ud, depth times the QP's peers.")
        @Nullable Integer maxSendWr,
    @Param(
            key = "max_send_sge",
            min = "1",
            max = "1024",
            doc = "Gather entries asked for in each request. By default sges.")
        @Nullable Integer maxSendSge,
    @Param(
            key = "max_inline_data",
            unit = Unit.SIZE,
            max = "1MiB",
            doc =
                "The most inline data in a request, as asked of the driver. By default none, or size if inline is true.")
        @Nullable Integer maxInlineBytes,
    @Param(
            key = "max_rd_atomic",
            min = "1",
            max = "255",
            doc = "Reads and atomics outstanding at once. By default 16, or the adapters' limit.")
        @Nullable Integer maxRdAtomic,
    @Param(
            key = "path_mtu",
            unit = Unit.SIZE,
            min = "256",
            max = "4096",
            powerOfTwo = true,
            doc =
                "The largest payload of a packet. By default the fabric's mtu. Packets larger than that mtu are dropped.")
        @Nullable Integer pathMtuBytes,
    @Param(
            key = "timeout",
            hint = "it is a code, not a time: 14 is 67 ms",
            byDefault = "14",
            min = "0",
            max = "31",
            doc = "The ACK timeout is 4.096 us times two to this power; 0 never times out.")
        int timeout,
    @Param(
            key = "retry_cnt",
            byDefault = "7",
            min = "0",
            max = "7",
            doc = "Retries after a timeout or a sequence error.")
        int retryCount,
    @Param(
            key = "rnr_retry",
            byDefault = "7",
            min = "0",
            max = "7",
            doc = "Retries after an RNR NAK; 7 means no limit.")
        int rnrRetry,
    @Param(
            key = "min_rnr_timer",
            hint = "it is a code, not a time: 12 is 0.64 ms",
            byDefault = "12",
            min = "0",
            max = "31",
            doc = "The code of the wait after an RNR NAK: 1 is 10 us, 12 is 0.64 ms, 0 is 655 ms.")
        int minRnrTimer,
    @Param(key = "sl", byDefault = "0", min = "0", max = "15", doc = "The service level.")
        int serviceLevel,
    @Param(
            key = "retransmit",
            byDefault = "go_back_n",
            doc =
                "What both ends send again after a loss: all from the lost packet on, or only that packet. `selective` also accepts packets out of order, which `spray` and `adaptive` routing need.")
        Retransmission retransmit) {
  /** The ACK timeout is this time multiplied by two to the power of {@code timeout}. */
  public static final long TIMEOUT_UNIT_PS = 4096 * Time.NS;

  /** A transport. */
  public enum Type {
    RC,
    UC,
    UD,
    XRC;

    public QpType ofSender() {
      return this == XRC ? QpType.XRC_SEND : QpType.valueOf(name());
    }

    public QpType ofReceiver() {
      return this == XRC ? QpType.XRC_RECV : ofSender();
    }

    public boolean isReliable() {
      return this == RC || this == XRC;
    }
  }
}
