package org.hcasim.lab.perftest.command;

import static org.hcasim.lab.perftest.command.Flag.ALL;
import static org.hcasim.lab.perftest.command.Flag.BIDIRECTIONAL;
import static org.hcasim.lab.perftest.command.Flag.DUALPORT;
import static org.hcasim.lab.perftest.command.Flag.DURATION;
import static org.hcasim.lab.perftest.command.Flag.EVENTS;
import static org.hcasim.lab.perftest.command.Flag.RATE_LIMIT;
import static org.hcasim.lab.perftest.command.Flag.RDMA_CM;
import static org.hcasim.lab.perftest.command.Flag.RUN_INFINITELY;

import org.hcasim.lab.perftest.command.PerftestProgram.Verb;

/** Refuses the combinations of flags that perftest refuses, and the flags that are not modelled. */
final class FlagRules {
  private final Command command;
  private final Verb verb;
  private final ConnectionType transport;

  private FlagRules(Command command) {
    this.command = command;
    this.verb = command.program().verb();
    this.transport = ConnectionType.of(command);
  }

  static void check(Command command) {
    for (Flag flag : command.flags().keySet()) {
      if (flag.effect == Flag.Effect.NOT_MODELLED) {
        throw command.refusal(
            flag + " would change the result, and " + flag.reason + " is not modelled");
      } else if (flag == Flag.HELP || flag == Flag.VERSION) {
        throw command.refusal(flag + " runs no test");
      }
    }
    FlagRules rules = new FlagRules(command);
    rules.checkTransport();
    rules.checkVerb();
    rules.checkKindOfTest();
    rules.checkTime();
    rules.checkRateLimit();
  }

  private void checkTransport() {
    refuseIf(transport == ConnectionType.UC && verb.isReadOrAtomic(), "UC has no reads or atomics");
    refuseIf(transport == ConnectionType.UD && verb != Verb.SEND, "UD carries only sends");
    onlyIf(transport == ConnectionType.RC || transport == ConnectionType.UD, "RC and UD", RDMA_CM);
    exclude(RDMA_CM, DUALPORT);
    need(RDMA_CM, Flag.TOS);
  }

  private void checkVerb() {
    boolean plainWrite = verb == Verb.WRITE && !command.has(Flag.WRITE_WITH_IMM);
    onlyIf(!verb.isReadOrAtomic(), "sends and writes", Flag.INLINE_SIZE);
    onlyIf(!verb.isReadOrAtomic() || !above1(Flag.RX_DEPTH), "sends and writes", Flag.RX_DEPTH);
    onlyIf(verb.isReadOrAtomic(), "reads and atomics", Flag.OUTS);
    onlyIf(!plainWrite, "sends, reads, atomics and --write_with_imm", EVENTS);
    onlyIf(verb == Verb.SEND, "sends", Flag.USE_SRQ, Flag.SEND_WITH_IMM);
    onlyIf(verb == Verb.WRITE, "writes", Flag.WRITE_WITH_IMM);
    onlyIf(verb == Verb.ATOMIC, "atomics", Flag.ATOMIC_TYPE);
    refuseIf(
        verb == Verb.ATOMIC && (command.has(ALL) || command.size(8) != 8),
        "an atomic is always 8 bytes; leave out -a and -s");
    need(EVENTS, Flag.VECTOR);
  }

  private void checkKindOfTest() {
    boolean latency = command.program().measuresLatency();
    onlyIf(!latency, "bandwidth tests", BIDIRECTIONAL, Flag.NO_PEAK, DUALPORT, RUN_INFINITELY);
    for (Flag flag : new Flag[] {Flag.QP, Flag.POST_LIST, Flag.RECV_POST_LIST}) {
      refuseIf(latency && above1(flag), flag + " above 1 is only for bandwidth tests");
    }
    onlyIf(
        latency, "latency tests", Flag.REPORT_CYCLES, Flag.REPORT_HISTOGRAM, Flag.REPORT_UNSORTED);
    onlyIf(latency || !isAbove0(Flag.LATENCY_GAP), "latency tests", Flag.LATENCY_GAP);
    String output = command.choice(Flag.OUTPUT, "", "bandwidth", "message_rate", "latency");
    refuseIf(
        !output.isEmpty() && output.equals("latency") != latency,
        "--output=" + output + " does not suit this test");
  }

  private void checkTime() {
    exclude(DURATION, EVENTS);
    exclude(RUN_INFINITELY, EVENTS, RATE_LIMIT);
    if (!command.has(RUN_INFINITELY)) {
      exclude(DURATION, ALL);
      need(DURATION, Flag.REPORT_PER_PORT);
    }
    refuseIf(
        command.has(RUN_INFINITELY) && command.isTwoWaySend(),
        "--run_infinitely cannot go with bidirectional sends");
    need(DUALPORT, Flag.REPORT_PER_PORT);
  }

  private void checkRateLimit() {
    need(RATE_LIMIT, Flag.RATE_LIMIT_TYPE);
    if (isAbove0(Flag.BURST_SIZE)) {
      need(RATE_LIMIT, Flag.BURST_SIZE);
    }
  }

  private boolean isAbove0(Flag flag) {
    return command.count(flag, 0, 0, Integer.MAX_VALUE) > 0;
  }

  private boolean above1(Flag flag) {
    return command.count(flag, 1, 1, Integer.MAX_VALUE) > 1;
  }

  private void onlyIf(boolean allowed, String use, Flag... flags) {
    for (Flag flag : flags) {
      refuseIf(!allowed && command.has(flag), flag + " is only for " + use);
    }
  }

  private void need(Flag needed, Flag... flags) {
    for (Flag flag : flags) {
      refuseIf(command.has(flag) && !command.has(needed), flag + " needs " + needed);
    }
  }

  private void exclude(Flag flag, Flag... others) {
    for (Flag other : others) {
      refuseIf(command.has(flag) && command.has(other), flag + " cannot go with " + other);
    }
  }

  private void refuseIf(boolean refused, String cause) {
    if (refused) {
      throw command.refusal(cause);
    }
  }

  /** The rules on the numbers that are derived from the flags. */
  static void checkCounts(Settings settings) {
    FlagRules rules = new FlagRules(settings.command);
    rules.require(
        !settings.isTimed() || settings.windowPs() > 0,
        "-D must be more than twice the margin (-f)");
    rules.require(
        settings.isTimed() || settings.iterations % settings.postList == 0,
        "-n must be a multiple of -l");
    rules.require(
        settings.isTimed() || settings.iterations % settings.receivePostList == 0,
        "-n must be a multiple of --recv_post_list");
    rules.require(
        settings.postList <= settings.txDepth,
        "-l is above the send depth (-t), so nothing could be posted");
    rules.require(
        settings.postList == 1 || settings.postList % settings.cqModeration == 0,
        "-l must be a multiple of -Q");
    int receivesPerQp = settings.usesSrq() ? settings.rxDepth / settings.qps : settings.rxDepth;
    rules.require(
        !settings.usesReceives() || receivesPerQp > 0,
        "an SRQ (-r) needs an entry for each QP (-q)");
    rules.require(
        !settings.usesReceives() || settings.receivePostList <= receivesPerQp,
        "--recv_post_list is above a QP's receives (-r), so nothing could be posted");
    rules.require(
        !settings.has(Flag.USE_OLD_POST_SEND) || !settings.device.entry().postsByBuilder(),
        "--use_old_post_send would change the result, and the CPU time that it costs is not"
            + " modelled (set cpu.post_cost instead)");
  }

  private void require(boolean holds, String cause) {
    refuseIf(!holds, cause);
  }
}
