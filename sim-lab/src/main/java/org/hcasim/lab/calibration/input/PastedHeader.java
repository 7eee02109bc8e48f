package org.hcasim.lab.calibration.input;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.PerftestProgram;
import org.jspecify.annotations.Nullable;

/** What perftest printed above a table, as far as it was pasted, and the flags that it implies. */
final class PastedHeader {
  private static final Pattern TITLE =
      Pattern.compile(
          "(?i)\\b(?:rdma_)?(send|write|read|atomic)(_imm)?(?: (fetch_and_add|cmp_and_swap))?"
              + "( bidirectional)?(?: post list)?( multicast)? (bw|latency)( multicast)? test\\b");
  private static final ImmutableMap<String, Flag> VALUES =
      ImmutableMap.<String, Flag>builder()
          .put("number of qps", Flag.QP)
          .put("connection type", Flag.CONNECTION)
          .put("tx depth", Flag.TX_DEPTH)
          .put("rx depth", Flag.RX_DEPTH)
          .put("recv post list", Flag.RECV_POST_LIST)
          .put("post list", Flag.POST_LIST)
          .put("cq moderation", Flag.CQ_MOD)
          .put("mtu", Flag.MTU)
          .put("max inline data", Flag.INLINE_SIZE)
          .put("outstand reads", Flag.OUTS)
          .buildOrThrow();
  private static final Pattern FIELD =
      Pattern.compile(
          "(?i)\\b("
              + String.join("|", VALUES.keySet())
              + "|cqe poll batch|link type|dual-port|using srq|pcie relax order|lock-free"
              + "|use (?:rocm|musa) memory)[ ;]*+[:|][ ;|:]*+(\\w+)");
  private static final Pattern FIRST_FIELDS = Pattern.compile("(Dual-port|Number of qps) :");

  private final Map<String, String> fields = new HashMap<>();
  private final @Nullable MatchResult title;
  private boolean usesEvents;

  /** A header whose title was not pasted. */
  PastedHeader() {
    this(null);
  }

  private PastedHeader(@Nullable MatchResult title) {
    this.title = title;
  }

  /** The header that this line is the title of, or null. */
  static @Nullable PastedHeader titled(String line) {
    Matcher title = TITLE.matcher(line);
    // In the middle of a line, the same words are someone's prose.
    return title.find() && (title.start() == 0 || line.substring(title.end()).matches("\\W*"))
        ? new PastedHeader(title.toMatchResult())
        : null;
  }

  /** Whether this is one of the two lines that follow the title. */
  static boolean isFirstFields(String line) {
    return FIRST_FIELDS.matcher(line).find();
  }

  void read(String line) {
    usesEvents |= line.contains("Test with events");
    for (Matcher field = FIELD.matcher(line); field.find(); ) {
      fields.put(
          Ascii.toLowerCase(field.group(1)), field.group(2).replaceFirst("(?<=\\d)[bB]$", ""));
    }
  }

  /** A field's value by its label in lower case; empty if it is absent. */
  String get(String label) {
    return fields.getOrDefault(label, "");
  }

  boolean has(String label) {
    return fields.containsKey(label);
  }

  boolean says(String label, String value) {
    return Ascii.equalsIgnoreCase(get(label), value);
  }

  @Nullable PerftestProgram program() {
    return title == null
        ? null
        : PerftestProgram.find(
            "ib_" + title.group(1) + (title.group(6).length() == 2 ? "_bw" : "_lat"));
  }

  /** The command with this header's values in place of its own. */
  Command over(Command typed) {
    Command command = withTitle(typed);
    for (Map.Entry<String, Flag> value : VALUES.entrySet()) {
      command = has(value.getKey()) ? command.with(value.getValue(), get(value.getKey())) : command;
    }
    if (get("cqe poll batch").matches("\\d+")) {
      command = command.with(Flag.CQE_POLL, get("cqe poll batch"));
    }
    if (has("dual-port")) {
      command = switched(command, Flag.DUALPORT, says("dual-port", "on"));
    }
    if (has("using srq")) {
      boolean sends = command.program().verb() == PerftestProgram.Verb.SEND;
      command = switched(command, Flag.USE_SRQ, sends && says("using srq", "on"));
    }
    if (has("number of qps")) {
      int printed = command.count(Flag.QP, 1, 1, Integer.MAX_VALUE);
      command =
          command.with(
              Flag.QP, IntMath.divide(printed, command.printedQpsPerQp(), RoundingMode.UP));
    }
    command = usesEvents ? command.with(Flag.EVENTS, "") : command;
    command = says("use rocm memory", "on") ? command.with(Flag.USE_ROCM, 0) : command;
    command = says("use musa memory", "on") ? command.with(Flag.USE_MUSA, 0) : command;
    return command.program().verb().isReadOrAtomic()
        ? command.without(Flag.INLINE_SIZE).without(Flag.RX_DEPTH)
        : command.without(Flag.OUTS);
  }

  private Command withTitle(Command typed) {
    if (title == null) {
      return typed;
    }
    boolean sends = typed.program().verb() == PerftestProgram.Verb.SEND;
    Command command =
        switched(typed, sends ? Flag.SEND_WITH_IMM : Flag.WRITE_WITH_IMM, title.group(2) != null);
    command = switched(command, Flag.BIDIRECTIONAL, title.group(4) != null);
    command = switched(command, Flag.MCG, title.group(5) != null || title.group(7) != null);
    return title.group(3) == null ? command : command.with(Flag.ATOMIC_TYPE, title.group(3));
  }

  private static Command switched(Command command, Flag flag, boolean on) {
    return on ? command.with(flag, "") : command.without(flag);
  }
}
