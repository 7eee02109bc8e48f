package org.hcasim.lab.workload.spec;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** The attributes in which the receiver's QPs differ from the sender's. A null means the same. */
public record ReceiverQpSpec(
    @Param(key = "type", doc = "Refused unless it is qp.type: both ends use one transport.")
        QpSpec.@Nullable Type type,
    @Param(
            key = "max_send_wr",
            min = "1",
            max = "16777216",
            doc =
                "Send queue entries that an rpc server asks for. By default enough for the calls in flight.")
        @Nullable Integer maxSendWr,
    @Param(
            key = "max_send_sge",
            min = "1",
            max = "1024",
            doc = "Gather entries that an rpc server asks for in each request. By default 1.")
        @Nullable Integer maxSendSge,
    @Param(
            key = "max_inline_data",
            unit = Unit.SIZE,
            max = "1MiB",
            doc =
                "The most inline data in a request that an rpc server asks for. It inlines what fits, unless inline is false.")
        @Nullable Integer maxInlineBytes,
    @Param(
            key = "max_rd_atomic",
            min = "1",
            max = "255",
            doc =
                "Reads that an rpc server has outstanding at once, and the default of max_dest_rd_atomic.")
        @Nullable Integer maxRdAtomic,
    @Param(
            key = "max_dest_rd_atomic",
            min = "1",
            max = "255",
            doc =
                "Reads and atomics that this end serves at once. One more ends in REM_INV_REQ_ERR.")
        @Nullable Integer maxDestRdAtomic,
    @Param(
            key = "path_mtu",
            unit = Unit.SIZE,
            min = "256",
            max = "4096",
            powerOfTwo = true,
            doc =
                "This end's path MTU. If the two ends differ, a message longer than the smaller MTU fails.")
        @Nullable Integer pathMtuBytes,
    @Param(
            key = "timeout",
            hint = "it is a code, not a time: 14 is 67 ms",
            min = "0",
            max = "31",
            doc = "The code of the ACK timeout for an rpc server's requests.")
        @Nullable Integer timeout,
    @Param(
            key = "retry_cnt",
            min = "0",
            max = "7",
            doc = "An rpc server's retries after a timeout or a sequence error.")
        @Nullable Integer retryCount,
    @Param(
            key = "rnr_retry",
            min = "0",
            max = "7",
            doc =
                "An rpc server's retries after an RNR NAK. The built-in client always has a receive posted.")
        @Nullable Integer rnrRetry,
    @Param(
            key = "min_rnr_timer",
            hint = "it is a code, not a time: 12 is 0.64 ms",
            min = "0",
            max = "31",
            doc = "The code of the wait that this end's RNR NAKs ask of the sender.")
        @Nullable Integer minRnrTimer,
    @Param(
            key = "sl",
            min = "0",
            max = "15",
            doc = "The service level of what this end sends: ACKs, read data and responses.")
        @Nullable Integer serviceLevel) {
  static final ReceiverQpSpec SAME =
      new ReceiverQpSpec(null, null, null, null, null, null, null, null, null, null, null, null);
}
