package org.hcasim.lab.workload.spec;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.workload.spec.message.OpMix;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.jspecify.annotations.Nullable;

/** One workload of a scenario. A null is a default that depends on other keys or on the hosts. */
public record WorkloadSpec(
    @Param(
            key = "from",
            doc = "The senders: GROUP, GROUP[3] or GROUP[64-95]. A trace names its own.")
        @Nullable HostSelector from,
    @Param(
            key = "to",
            doc = "The receivers. For all_to_all and random, by default the senders themselves.")
        @Nullable HostSelector to,
    @Param(key = "pattern", byDefault = "pairs", doc = "Which hosts send to which.")
        Pattern pattern,
    @Param(
            key = "shift",
            byDefault = "0",
            doc = "For pairs: sender i talks to receiver i + shift, modulo their count.")
        int shift,
    @Param(
            key = "peers",
            byDefault = "1",
            min = "1",
            doc = "For random: how many receivers each sender draws.")
        int peers,
    @Param(
            key = "slice",
            unit = Unit.SIZE,
            byDefault = "512KiB",
            min = "1",
            max = "2GiB",
            doc = "For ring_allreduce: the largest message into which a step's data is cut.")
        long sliceBytes,
    @Param(key = "trace", doc = "For trace: a CSV file with the columns time, from, to, op, size.")
        @Nullable String trace,
    @Param(
            key = "trace_sha256",
            doc =
                "The SHA-256 of the trace file. If it is given, a file with other content is refused.")
        @Nullable String traceSha256,
    @Param(
            key = "schedule",
            doc = "For goal: a file in the GOAL format. Rank r runs on host r of from.")
        @Nullable String schedule,
    @Param(
            key = "schedule_sha256",
            doc =
                "The SHA-256 of the schedule file. If it is given, a file with other content is refused.")
        @Nullable String scheduleSha256,
    @Param(
            key = "eager_limit",
            unit = Unit.SIZE,
            byDefault = "65535",
            max = "2GiB",
            doc =
                "For goal: the largest message that is sent at once. A larger one waits until its receive is posted, and the receiver then reads the data.")
        long eagerLimitBytes,
    @Param(key = "collective", doc = "For collective: the operation, and how NCCL is set up.")
        @Nullable CollectiveSpec collective,
    @Param(
            key = "operations",
            doc =
                "An application's protocol, in place of op and size: named operations, each a list of steps. depth, arrival and messages_per_qp then count whole operations.")
        @Nullable Map<String, OperationSpec> operations,
    @Param(
            key = "op",
            doc =
                "write (the default), write_imm, send, read, fetch_add, compare_swap or rpc; or shares, as in {\"read\": 7, \"write\": 3}.")
        @Nullable OpMix op,
    @Param(
            key = "size",
            doc =
                "A size (by default 4KiB); shares, as in {\"64\": 9, \"1MiB\": 1}; or a distribution. An atomic is always 8 bytes.")
        @Nullable Sizes size,
    @Param(
            key = "messages_per_qp",
            min = "1",
            max = "100000000000",
            doc =
                "How many messages each QP sends (on ud, to each of its peers); by default 10,000. For ring_allreduce it counts all-reduces, by default 20. For collective it counts operations, by default 5.")
        @Nullable Long messagesPerQp,
    @Param(
            key = "duration",
            unit = Unit.TIME,
            min = "1ns",
            max = "86400s",
            doc = "How long to post for, warm-up included, in place of messages_per_qp.")
        @Nullable Long durationPs,
    @Param(
            key = "start",
            unit = Unit.TIME,
            byDefault = "0ns",
            max = "86400s",
            doc = "When the senders begin.")
        long startPs,
    @Param(
            key = "warmup",
            unit = Unit.TIME,
            byDefault = "0ns",
            max = "86400s",
            doc = "Messages that complete within this time of the start are not measured.")
        long warmupPs,
    @Param(
            key = "qps",
            byDefault = "1",
            min = "1",
            max = "1000000",
            doc =
                "QPs for each pair of hosts, spread over their adapters and ports. On ud, a thread uses the same QPs for all its peers.")
        int qps,
    @Param(
            key = "threads",
            byDefault = "1",
            min = "1",
            max = "4096",
            doc =
                "Sending threads on each host. They divide its QPs, or share them if there are fewer.")
        int threads,
    @Param(
            key = "context",
            doc =
                "Whether each sending thread opens its own device context, and so has doorbell registers of its own (the default), or all share one context.")
        @Nullable Contexts context,
    @Param(
            key = "qp_order",
            doc =
                "How a thread picks among its QPs that have room: round_robin, or random, which is the default of the pattern random.")
        @Nullable QpOrder qpOrder,
    @Param(
            key = "depth",
            byDefault = "128",
            min = "1",
            max = "4194304",
            doc = "Messages in flight on each QP; on ud, to each of its peers.")
        int depth,
    @Param(
            key = "thread_depth",
            min = "1",
            doc = "Messages in flight over all QPs of a thread. By default only depth limits them.")
        @Nullable Integer threadDepth,
    @Param(
            key = "signal_every",
            byDefault = "1",
            min = "0",
            doc =
                "One message in this many asks for a completion, and so does the last. With 0 none does, and the run fails.")
        int signalEvery,
    @Param(
            key = "post_list",
            byDefault = "1",
            min = "1",
            max = "65536",
            doc = "Messages posted in one call.")
        int postList,
    @Param(
            key = "sges",
            byDefault = "1",
            min = "1",
            max = "1024",
            doc = "Gather entries into which each message is cut.")
        int sges,
    @Param(
            key = "inline",
            doc =
                "Whether payload is copied into the WQE. By default, when it fits qp.max_inline_data.")
        @Nullable Boolean inline,
    @Param(
            key = "fence",
            byDefault = "false",
            doc = "Whether each request waits for the reads and atomics before it.")
        boolean fence,
    @Param(
            key = "solicited",
            byDefault = "false",
            doc =
                "Whether signalled messages are marked solicited, and a sleeping receiver wakes for those alone.")
        boolean solicited,
    @Param(
            key = "footprint",
            unit = Unit.SIZE,
            min = "1",
            max = "16384GiB",
            doc =
                "The size of the memory on each host from which each message's address is drawn at random. By default all messages use one buffer.")
        @Nullable Long footprintBytes,
    @Param(
            key = "memory_regions",
            byDefault = "1",
            min = "1",
            max = "1048576",
            doc =
                "The number of memory regions, each with its own key, into which footprint is divided.")
        int memoryRegions,
    @Param(
            key = "memory",
            byDefault = "local",
            doc =
                "The memory that holds the payload: local, far (the other socket) or gpu; or an object with one for each end.")
        MemorySpec memory,
    @Param(
            key = "registration",
            byDefault = "none",
            doc =
                "Registers a key for each message, and says who invalidates it. remote_invalidate is for rpc.")
        Registration registration,
    @Param(
            key = "arrival",
            doc =
                "Messages fall due at a set rate, whether or not earlier ones have completed (an open loop).")
        @Nullable ArrivalSpec arrival,
    @Param(
            key = "completion",
            byDefault = "poll",
            doc = "Whether senders spin, or sleep until an event.")
        CompletionMode completion,
    @Param(key = "cq", byDefault = "{}", doc = "The completion queues.") CqSpec cq,
    @Param(key = "qp", byDefault = "{}", doc = "The queue pairs.") QpSpec qp,
    @Param(
            key = "receiver",
            byDefault = "{}",
            doc =
                "The receiving side: its QPs, and the program that takes send, write_imm and rpc.")
        ReceiverSpec receiver,
    @Param(
            key = "rpc",
            byDefault = "{}",
            doc = "What the server does for each request, if op is rpc.")
        RpcSpec rpc,
    @Param(
            key = "programs",
            doc =
                "Real programs to run, in place of every key above but `qp.retransmit`. They start only with --allow-programs.")
        @Nullable List<ProgramSpec> programs,
    @Param(
            key = "variables",
            doc =
                "Values for ${NAME} in the programs' commands and env, which studies can vary. ${rank} and ${host} are always there.")
        @Nullable Map<String, String> variables,
    @Param(
            key = "metrics",
            doc =
                "Regular expressions, by name. Each takes a number from the programs' output: the first group of its last match.")
        @Nullable Map<String, String> metrics) {

  /** All that a workload of real programs may have; of {@code qp}, only {@code retransmit}. */
  public static final List<String> KEYS_OF_PROGRAMS =
      List.of("programs", "variables", "metrics", "qp");

  /** Who has a verbs context of their own. */
  public enum Contexts {
    PER_THREAD,
    SHARED
  }

  /** How a thread picks its next QP. */
  public enum QpOrder {
    ROUND_ROBIN,
    RANDOM
  }

  public WorkloadSpec {
    BadKeyException.check(
        programs != null || (variables == null && metrics == null),
        variables == null ? "metrics" : "variables",
        "is read only with programs");
    BadKeyException.check(
        programs == null || (operations == null && schedule == null),
        "programs",
        "cannot be used with operations or a schedule; give each a workload of its own");
    BadKeyException.check(
        (pattern == Pattern.GOAL) == (schedule != null),
        "schedule",
        schedule == null
            ? "the pattern goal needs the name of a GOAL file"
            : "is read only if pattern is \"goal\"");
    BadKeyException.check(
        operations == null
            || EnumSet.of(Pattern.PAIRS, Pattern.ALL_TO_ALL, Pattern.RANDOM).contains(pattern),
        "operations",
        "need the pattern pairs, all_to_all or random, which says who calls whom");
    BadKeyException.check(
        collective == null || pattern == Pattern.COLLECTIVE,
        "collective",
        "is read only if pattern is \"collective\"");
    if (pattern == Pattern.TRACE) {
      BadKeyException.check(
          trace != null, "trace", "the pattern trace needs the name of a CSV file");
    } else if (programs == null) {
      BadKeyException.check(trace == null, "trace", "is read only if pattern is \"trace\"");
      BadKeyException.check(from != null, "", "the key \"from\" is required: the hosts that send");
      BadKeyException.check(
          to != null || pattern != Pattern.PAIRS,
          "",
          "the key \"to\" is required: the hosts that receive");
    }
    BadKeyException.check(
        messagesPerQp == null || durationPs == null,
        "duration",
        "give messages_per_qp or duration, not both; null takes one away");
    BadKeyException.check(
        durationPs == null || warmupPs < durationPs,
        "warmup",
        "must be shorter than duration, of which it is the first part");
    BadKeyException.check(
        cq.per() != CqSpec.Owner.HOST || context != Contexts.PER_THREAD,
        "context",
        "must be shared if cq.per is host, since a CQ belongs to one context");
    BadKeyException.check(
        receiver.ownQp().type() == null || receiver.ownQp().type() == qp.type(),
        "receiver.qp.type",
        "cannot differ from qp.type, since both ends of a connection use one transport; set qp.type alone");
  }
}
