package org.hcasim.lab.workload.spec;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.workload.spec.message.WorkTime;

/** What the server does with each request of the operation {@code rpc}. */
public record RpcSpec(
    @Param(
            key = "service_time",
            byDefault = "0ns",
            doc =
                "CPU time of the receiving thread for each request: a time of at most 60s; shares, as in {\"1us\": 9, \"100us\": 1}; or a distribution.")
        WorkTime serviceTime,
    @Param(
            key = "backend_time",
            byDefault = "0ns",
            doc =
                "A further wait that leaves the thread free, as for a disk, in the same forms. If it varies, responses overtake each other.")
        WorkTime backendTime,
    @Param(
            key = "response_size",
            unit = Unit.SIZE,
            byDefault = "64",
            max = "2GiB",
            doc = "The size of the response.")
        long responseBytes,
    @Param(
            key = "transfer",
            byDefault = "none",
            doc =
                "What the server does to the client's buffer: read it before the service, or write it before the response.")
        Transfer transfer,
    @Param(
            key = "transfer_size",
            unit = Unit.SIZE,
            byDefault = "4KiB",
            min = "1",
            max = "2GiB",
            doc = "The size of that read or write.")
        long transferBytes) {
  /** The server's RDMA operation on the client's buffer. */
  public enum Transfer {
    NONE,
    READ,
    WRITE
  }

  /** The send queue entries that one request takes at the server at once. */
  public int entriesPerCall() {
    return transfer == Transfer.WRITE ? 2 : 1;
  }

  /** The payload that goes from the server to the client for each request. */
  public long replyBytes() {
    return responseBytes + (transfer == Transfer.WRITE ? transferBytes : 0);
  }

  /** What the transfer moves; 0 if there is none. */
  public long movedBytes() {
    return transfer == Transfer.NONE ? 0 : transferBytes;
  }
}
