package org.hcasim.lab.perftest.command;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.StaticRate;
import org.hcasim.lab.perftest.command.PerftestProgram.Verb;
import org.jspecify.annotations.Nullable;

/**
 * How {@code --rate_limit} is applied. By default perftest sets a static rate on the QP. If
 * querying the QP does not return that rate, it limits the rate in software by spacing its posts.
 *
 * @param staticGbps the nominal rate that each QP or address handle gets, or 0
 * @param inSoftware whether the sender posts in timed bursts
 */
public record RateLimit(double staticGbps, boolean inSoftware) {
  private static final RateLimit NONE = new RateLimit(0, false);

  /** perftest compares the text of the flag with these, whatever the unit is. */
  private static final List<String> STATIC_RATES =
      List.of(
          "2.5", "5", "10", "14", "20", "25", "28", "30", "40", "50", "56", "60", "80", "100",
          "112", "120", "168", "200", "300", "400", "600");

  static RateLimit of(Command command, Layer layer, Consumer<String> notices) {
    String type = command.choice(Flag.RATE_LIMIT_TYPE, "", "HW", "SW", "PP");
    String unit = unit(command);
    if (!command.has(Flag.RATE_LIMIT)) {
      return NONE;
    } else if (type.equals("PP")) {
      throw command.refusal("packet pacing (PP) is only for raw Ethernet");
    }
    double limit = command.amount(Flag.RATE_LIMIT, 0.001);
    String obstacle = obstacleToHardware(command);
    if (type.equals("SW")) {
      return askedOfSoftware(command);
    } else if (obstacle != null && type.equals("HW")) {
      throw command.refusal(obstacle);
    } else if (obstacle != null) {
      notices.accept(
          "the rate is limited in software; perftest itself needs --rate_limit_type=SW here, since "
              + obstacle);
      return askedOfSoftware(command);
    }
    if (layer == Layer.IB && ConnectionType.of(command) != ConnectionType.UD) {
      if (unit.equals("M")) {
        notices.accept("--rate_units has no effect: perftest takes a hardware limit as Gb/s");
      }
      return new RateLimit(limit, false);
    }
    String cause = layer == Layer.IB ? "a UD QP has no static rate" : "the link is not InfiniBand";
    if (type.equals("HW")) {
      throw command.refusal("the QP cannot take a hardware rate limit, since " + cause);
    }
    boolean spaced = hasPacedLoop(command);
    notices.accept(
        "perftest falls back to limiting the rate in software, since "
            + cause
            + (spaced ? "" : "; in this test that has no effect"));
    // A UD address handle keeps the static rate that it was made with.
    return new RateLimit(layer == Layer.IB ? limit : 0, spaced);
  }

  /** The {@code ibv_rate} code of the static rate. */
  public int staticRate() {
    return StaticRate.codeOf(staticGbps).orElse(StaticRate.NONE);
  }

  static String unit(Command command) {
    return command.choice(Flag.RATE_UNITS, "g", "M", "g", "p");
  }

  private static @Nullable String obstacleToHardware(Command command) {
    if (command.has(Flag.RDMA_CM) || command.has(Flag.COMM_RDMA_CM)) {
      return "a hardware rate limit cannot go with -R or -z";
    } else if (unit(command).equals("p")) {
      return "a hardware rate limit cannot be in packets";
    }
    return STATIC_RATES.contains(command.text(Flag.RATE_LIMIT, ""))
        ? null
        : "a hardware rate limit is one of " + String.join(", ", STATIC_RATES) + " Gb/s";
  }

  private static RateLimit askedOfSoftware(Command command) {
    if (!hasPacedLoop(command) || command.program().verb() == Verb.ATOMIC) {
      throw command.refusal(
          "a software rate limit is not for latency tests, atomics or bidirectional sends");
    }
    return new RateLimit(0, true);
  }

  /** Of perftest's loops, only the plain bandwidth sender spaces its posts. */
  private static boolean hasPacedLoop(Command command) {
    return !command.program().measuresLatency() && !command.isTwoWaySend();
  }
}
