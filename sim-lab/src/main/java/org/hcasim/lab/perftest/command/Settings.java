package org.hcasim.lab.perftest.command;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.Time;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.PerftestEntry;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.lab.perftest.command.PerftestProgram.Verb;
import org.hcasim.lab.workload.spec.MemoryKind;

/** The parameters of a test on one adapter: the flags, and the defaults that perftest derives. */
public final class Settings {
  private static final int LARGEST_OF_ALL_SHIFT = 23;
  private static final int DEFAULT_RX_DEPTH = 512;
  private static final int LEAST_UD_SRQ_DEPTH = 100;
  private static final int MODERATED_UP_TO_BYTES = 8192;
  private static final int MAX_ITERATIONS_WITH_PEAK = 20_000;
  private static final int FRESH_PAGES_FROM_BYTES = 128 << 10;
  private static final int STAMPS_PER_PAGE = 512;

  private static final int MAX_SECONDS = 86_400;

  private static final List<Integer> MTUS = List.of(256, 512, 1024, 2048, 4096);

  public final Command command;
  public final DeviceInfo device;
  public final ConnectionType transport;
  public final Opcode opcode;
  public final List<Integer> sizes;

  /** Messages for each QP. A test with a duration ignores it. */
  public final int iterations;

  /** The value of {@code -D}, or 0 for a test that runs a number of iterations. */
  public final long durationPs;

  public final long marginPs;

  /** The QPs of one process. With {@code -O} this is the sum over both ports. */
  public final int qps;

  public final int txDepth;
  public final int rxDepth;
  public final int postList;
  public final int receivePostList;
  public final int cqModeration;

  /** The MTU that the header prints. It also limits the size of a UD message. */
  public final int mtuBytes;

  /**
   * The MTU that the QPs use. With {@code -R} it is the port's, since rdma_cm ignores {@code -m}.
   */
  public final int pathMtuBytes;

  public final int inlineBytes;

  /** Where the client's payload lies, and the server's. */
  public final List<MemoryKind> memories;

  public final int outstandingReads;
  public final int serviceLevel;
  public final int timeout;

  /** Used for both {@code retry_cnt} and {@code rnr_retry}. */
  public final int retryCount;

  public final RateLimit rateLimit;
  public final int pollBatch;
  public final int burstSize;
  public final long latencyGapPs;

  /** Warnings about flags that are ignored, changed, or treated differently from perftest. */
  public final List<String> notices = new ArrayList<>();

  private final ChangedFlags changes;

  public Settings(Command command, DeviceInfo device, List<MemoryKind> memories) {
    this.memories = memories;
    FlagRules.check(command);
    this.command = command;
    this.device = device;
    changes = new ChangedFlags(command, notices);
    transport = ConnectionType.of(command);
    opcode = deriveOpcode();
    mtuBytes = deriveMtu();
    pathMtuBytes = has(Flag.RDMA_CM) ? device.activeMtuBytes() : mtuBytes;
    sizes = deriveSizes();
    boolean isWriteBandwidth = verb() == Verb.WRITE && !measuresLatency();
    iterations = count(Flag.ITERS, isWriteBandwidth ? 5000 : 1000, 5, 100_000_000);
    int seconds = count(Flag.DURATION, has(Flag.RUN_INFINITELY) ? 5 : 0, 1, MAX_SECONDS);
    durationPs = seconds * Time.S;
    marginPs =
        has(Flag.RUN_INFINITELY) ? 0 : count(Flag.MARGIN, seconds / 4, 0, MAX_SECONDS) * Time.S;
    qps = count(Flag.QP, 1, 1, 16384) * (has(Flag.DUALPORT) ? 2 : 1);
    txDepth = cutToIterations(count(Flag.TX_DEPTH, measuresLatency() ? 1 : 128, 1, 15000));
    rxDepth = deriveRxDepth();
    postList = count(Flag.POST_LIST, 1, 1, 15000);
    receivePostList = count(Flag.RECV_POST_LIST, 1, 1, 16384);
    cqModeration = deriveCqModeration();
    inlineBytes = deriveInline();
    outstandingReads = deriveOutstandingReads();
    serviceLevel = deriveServiceLevel();
    timeout = count(Flag.QP_TIMEOUT, 14, 0, 31);
    int askedRetries = count(Flag.RETRY_COUNT, 7, 0, 7);
    retryCount = has(Flag.RDMA_CM) ? askedRetries : 7;
    rateLimit = RateLimit.of(command, device.layer(), notices::add);
    pollBatch = count(Flag.CQE_POLL, defaultPollBatch(), 1, 65535);
    int askedBurst = count(Flag.BURST_SIZE, 0, 0, Integer.MAX_VALUE);
    burstSize = askedBurst == 0 ? txDepth : askedBurst;
    latencyGapPs = count(Flag.LATENCY_GAP, 0, 0, 1_000_000) * Time.US;
    FlagRules.checkCounts(this);
    changes.noteDerived(this);
    notices.addAll(IneffectiveFlags.notices(this));
  }

  public boolean has(Flag flag) {
    return command.has(flag);
  }

  public Verb verb() {
    return command.program().verb();
  }

  public boolean measuresLatency() {
    return command.program().measuresLatency();
  }

  public String atomicType() {
    return command.choice(Flag.ATOMIC_TYPE, "FETCH_AND_ADD", "FETCH_AND_ADD", "CMP_AND_SWAP");
  }

  public boolean runsAllSizes() {
    return has(Flag.ALL) && !has(Flag.RUN_INFINITELY);
  }

  /** Among the latency tests, only {@code ib_send_lat} applies the CQ moderation. */
  boolean awaitsEveryRequest() {
    return measuresLatency() && verb() != Verb.SEND;
  }

  public boolean reportsBoth() {
    return has(Flag.REPORT_BOTH)
        && has(Flag.BIDIRECTIONAL)
        && !has(Flag.ALL)
        && !has(Flag.RUN_INFINITELY);
  }

  public boolean isTimed() {
    return durationPs > 0;
  }

  /** The part of a timed run in which completions count. */
  public long windowPs() {
    return durationPs - 2 * marginPs;
  }

  public boolean usesReceives() {
    return opcode.isSend() || opcode.hasImmediate();
  }

  /** Whether each side sends and receives in one loop. */
  public boolean isTwoWaySend() {
    return command.isTwoWaySend();
  }

  public boolean usesSrq() {
    return has(Flag.USE_SRQ) || transport == ConnectionType.XRC;
  }

  public boolean measuresPeak() {
    return !has(Flag.NO_PEAK) && !isTimed() && iterations <= MAX_ITERATIONS_WITH_PEAK;
  }

  /**
   * The page faults per message in perftest's two arrays of timestamps. It keeps the arrays only to
   * compute the peak, and first touches them in the first row of the table. An array of 128 KiB or
   * more faults on every page, and calloc has touched a smaller one already.
   */
  public double stampFaultsPerMessage(int sizeBytes) {
    if (!measuresPeak() || sizeBytes != sizes.get(0)) {
      return 0;
    }
    long stamps = (long) iterations * qps;
    return stamps * Long.BYTES >= FRESH_PAGES_FROM_BYTES ? 2.0 / STAMPS_PER_PAGE : 0;
  }

  public boolean pollsDynamically() {
    return !measuresLatency()
        && !has(Flag.DISABLE_DYNAMIC_POLLING)
        && !has(Flag.CQE_POLL)
        && (isTimed() || iterations >= 3000)
        && !isTwoWaySend();
  }

  /** The time from one burst to the next under a software rate limit, and 0 without one. */
  public long burstGapPs(int sizeBytes) {
    double limit = rateLimit.inSoftware() ? command.amount(Flag.RATE_LIMIT, 0) : 0;
    double messagesPerSecond =
        switch (RateLimit.unit(command)) {
          case "M" -> limit * (1 << 20) / sizeBytes;
          case "g" -> limit * 1e9 / Byte.SIZE / sizeBytes;
          default -> limit;
        };
    double gapSeconds = limit == 0 ? 0 : burstSize / messagesPerSecond;
    if (gapSeconds > MAX_SECONDS) {
      throw command.refusal("--rate_limit leaves more than a day between bursts");
    }
    return Time.round(gapSeconds * Time.S);
  }

  private Opcode deriveOpcode() {
    return switch (verb()) {
      case WRITE -> has(Flag.WRITE_WITH_IMM) ? Opcode.RDMA_WRITE_WITH_IMM : Opcode.RDMA_WRITE;
      case SEND -> has(Flag.SEND_WITH_IMM) ? Opcode.SEND_WITH_IMM : Opcode.SEND;
      case READ -> Opcode.RDMA_READ;
      case ATOMIC ->
          atomicType().equals("CMP_AND_SWAP")
              ? Opcode.ATOMIC_CMP_AND_SWP
              : Opcode.ATOMIC_FETCH_AND_ADD;
    };
  }

  private int deriveMtu() {
    int active = device.activeMtuBytes();
    int asked = count(Flag.MTU, active, 0, Integer.MAX_VALUE);
    if (asked == 0) {
      return active;
    } else if (MTUS.contains(asked) && asked <= active) {
      return asked;
    }
    String fault = MTUS.contains(asked) ? " is above the port's active MTU" : " is not an MTU";
    notices.add("-m " + asked + fault + "; using " + active);
    return active;
  }

  private List<Integer> deriveSizes() {
    int limit = transport == ConnectionType.UD ? mtuBytes : Integer.MAX_VALUE;
    int byDefault = verb() == Verb.ATOMIC ? 8 : measuresLatency() ? 2 : 65536;
    int size = command.size(Math.min(byDefault, limit));
    if (runsAllSizes()) {
      return IntStream.rangeClosed(1, LARGEST_OF_ALL_SHIFT)
          .mapToObj(shift -> 1 << shift)
          .filter(each -> each <= limit)
          .toList();
    } else if (size > limit) {
      throw command.refusal("a UD message must fit the MTU of " + limit + ", but -s is " + size);
    }
    return List.of(size);
  }

  private int cutToIterations(int depth) {
    return isTimed() ? depth : Math.min(depth, iterations);
  }

  private int deriveRxDepth() {
    int depth = cutToIterations(count(Flag.RX_DEPTH, DEFAULT_RX_DEPTH, 1, 16384));
    if (!usesReceives()) {
      return 1;
    }
    if (!isTimed()
        && !transport.sender.isReliable()
        && usesSrq()
        && iterations <= LEAST_UD_SRQ_DEPTH) {
      depth = LEAST_UD_SRQ_DEPTH;
    }
    if (!isTimed() && !transport.sender.isReliable() && depth == DEFAULT_RX_DEPTH) {
      depth = Math.min(iterations, 16000);
    }
    return has(Flag.ALL) || has(Flag.RUN_INFINITELY) ? depth : depth + depth % 2;
  }

  private int deriveCqModeration() {
    boolean large =
        sizes.get(0) > MODERATED_UP_TO_BYTES && transport != ConnectionType.UD && !has(Flag.EVENTS);
    int moderation = count(Flag.CQ_MOD, large ? 1 : 100, 1, 1024);
    if (awaitsEveryRequest()) {
      return 1;
    } else if (large && moderation > 1 && !measuresLatency()) {
      notices.add("-Q above 1 with messages above 8192 bytes makes the peak inexact");
    }
    return postList > 1 && !has(Flag.CQ_MOD) ? postList : Math.min(moderation, txDepth);
  }

  private int deriveInline() {
    PerftestEntry entry = device.entry();
    int ofSend =
        transport == ConnectionType.UD ? entry.datagramInlineBytes() : entry.sendInlineBytes();
    int byDefault =
        !measuresLatency() || verb().isReadOrAtomic()
            ? 0
            : verb() == Verb.WRITE ? entry.writeInlineBytes() : ofSend;
    int asked = count(Flag.INLINE_SIZE, byDefault, 0, 1024);
    if (memories.stream().allMatch(memory -> memory == MemoryKind.GPU)) {
      if (asked > 0 && has(Flag.INLINE_SIZE)) {
        notices.add("-I has no effect: the CPU cannot copy a GPU's memory into a WQE");
      }
      return 0;
    }
    if (asked > 0 && entry.equals(PerftestEntry.UNLISTED)) {
      notices.add("perftest does not know " + device.name() + ", so it sends nothing inline");
      return 0;
    }
    return asked;
  }

  private int deriveOutstandingReads() {
    int asked = count(Flag.OUTS, 0, 0, Integer.MAX_VALUE);
    if (asked > device.maxRdAtomic()) {
      notices.add("-o " + asked + " is above the adapter's limit; using " + device.maxRdAtomic());
    }
    return asked == 0 ? device.maxRdAtomic() : Math.min(asked, device.maxRdAtomic());
  }

  /** On RoCE the top three bits of the traffic class are the priority. With -R only -T sets it. */
  private int deriveServiceLevel() {
    int level = count(Flag.SL, 0, 0, 15);
    int trafficClass = count(Flag.TCLASS, 0, 0, 255);
    if (has(Flag.RDMA_CM)) {
      level = 0;
      trafficClass = count(Flag.TOS, 0, 0, 255);
    }
    return device.layer() == Layer.ROCE && trafficClass > 0 ? trafficClass >> 5 : level;
  }

  private int defaultPollBatch() {
    if (pollsDynamically()) {
      return 1024;
    }
    return qps > 2048 && (runsAllSizes() || sizes.get(0) > MODERATED_UP_TO_BYTES) ? 64 : 16;
  }

  private int count(Flag flag, int byDefault, int min, int max) {
    int count = command.count(flag, byDefault, min, max);
    changes.noteReading(flag, CNumber.whole(command.text(flag, "")));
    return count;
  }

  public boolean warmsUp() {
    return has(Flag.PERFORM_WARM_UP)
        && !measuresLatency()
        && !usesReceives()
        && !has(Flag.RUN_INFINITELY);
  }
}
