package org.hcasim.lab.perftest.command;

import java.math.BigDecimal;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.jspecify.annotations.Nullable;

/** Warns of the flags whose values perftest reads or uses otherwise than they were typed. */
record ChangedFlags(Command command, List<String> notices) {
  void noteDerived(Settings settings) {
    noteReading(Flag.SIZE, CNumber.size(command.text(Flag.SIZE, "")));
    for (Flag flag : List.of(Flag.RATE_LIMIT, Flag.LIMIT_BW, Flag.LIMIT_MSGRATE)) {
      command.amount(flag, 0); // A bad limit is refused before the test, not after it.
      noteReading(flag, CNumber.decimal(command.text(flag, "")));
    }
    if (!settings.awaitsEveryRequest()) {
      noteChanged(Flag.TX_DEPTH, settings.txDepth, "the send depth is at most -n");
      noteChanged(
          Flag.CQ_MOD, settings.cqModeration, "the moderation is at most the send depth (-t)");
    }
    if (settings.usesReceives()) {
      noteChanged(
          Flag.RX_DEPTH, settings.rxDepth, "it fits the receive depth to -n, and makes it even");
    }
    if (settings.has(Flag.RUN_INFINITELY)) {
      notices.add("--run_infinitely gives its first row only");
    }
    if (settings.has(Flag.REPORT_CYCLES)) {
      notices.add("the simulated CPU has no clock, so -C counts a nanosecond as a cycle");
    }
  }

  /** Warns if C reads the number as octal, or ignores text after it. */
  void noteReading(Flag flag, @Nullable CNumber number) {
    if (number != null && (number.isOctal() || !number.unread().isEmpty())) {
      notices.add(
          Format.format(
              "perftest reads %s as %s: %s",
              Names.printable(command.typed(flag)),
              Format.plain(BigDecimal.valueOf(number.value())),
              number.isOctal()
                  ? "a number that starts with 0 is octal"
                  : "it ignores " + Names.quote(number.unread())));
    }
  }

  private void noteChanged(Flag flag, int used, String rule) {
    if (command.count(flag, used, 0, Integer.MAX_VALUE) != used) {
      notices.add("perftest changes " + command.typed(flag) + " to " + used + ": " + rule);
    }
  }
}
