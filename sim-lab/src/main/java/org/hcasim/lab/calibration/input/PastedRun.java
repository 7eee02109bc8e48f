package org.hcasim.lab.calibration.input;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.paste.PasteNotices;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.PerftestProgram;
import org.jspecify.annotations.Nullable;

/**
 * A pasted table with its header and command line. The header overrides the command line, which
 * overrides perftest's defaults.
 */
final class PastedRun {
  /** Two sides time the same traffic, so their rows differ by less than this share. */
  private static final double SIDES_AGREE_WITHIN = 0.1;

  final int line;
  final PastedTable table;
  private final PastedHeader header;
  private final boolean isServer;
  private @Nullable Command typed;
  private Command command;

  /**
   * Throws if neither the header nor the command line says which test the table is from.
   *
   * @param waited whether the output has the line "Waiting for client to connect"
   * @param notices is told if the command line cannot be used
   */
  PastedRun(
      int line,
      @Nullable PastedCommand above,
      PastedHeader header,
      PastedTable table,
      boolean waited,
      PasteNotices notices) {
    this.line = line;
    this.header = header;
    this.table = table;
    PerftestProgram named = above == null ? null : PerftestProgram.find(above.words().get(0));
    PerftestProgram program = header.program() == null ? named : header.program();
    if (program == null) {
      throw new BadInputException(
          "it does not say which test it is; paste its header or its command line above it");
    } else if (program.measuresLatency() != table.isLatency()) {
      throw new BadInputException("its columns are not those of " + program.name());
    }
    boolean startedAsServer = waited;
    if (above != null && above.wasRun() && program.equals(named)) {
      try {
        typed = Command.parse(above.words()).without(Flag.HELP).without(Flag.VERSION);
        startedAsServer |= Command.namesServer(above.words()) == typed.has(Flag.REVERSED);
      } catch (BadInputException e) {
        notices.note(above.line(), "only the header is used: " + e.getMessage());
      }
    }
    command = header.over(typed == null ? Command.parse(program.name()) : typed);
    // Of the two sides of a one-way test, only the client prints its send depth.
    boolean headerTells =
        !command.has(Flag.BIDIRECTIONAL) && (header.has("tx depth") || header.has("mtu"));
    isServer = headerTells ? !header.has("tx depth") : startedAsServer;
  }

  boolean isServer() {
    return isServer;
  }

  /** Whether this is the client's output of the run that the server's output shows. */
  boolean isClientOf(PastedRun server) {
    return !isServer
        && command.program().equals(server.command.program())
        && command.has(Flag.BIDIRECTIONAL) == server.command.has(Flag.BIDIRECTIONAL)
        && command.text(Flag.QP, "1").equals(server.command.text(Flag.QP, "1"))
        && server.table.points().stream().allMatch(this::hasAbout);
  }

  /** Takes the receive depth from the server's output, and its command line if this has none. */
  void learnFrom(PastedRun server) {
    if (typed == null && server.typed != null) {
      typed = server.typed;
      command = header.over(server.typed);
    }
    for (Flag flag : List.of(Flag.RX_DEPTH, Flag.RECV_POST_LIST)) {
      if (server.command.has(flag)) {
        command = command.with(flag, server.command.text(flag, ""));
      }
    }
  }

  MeasuredRun toRun(String id, String file, Consumer<String> notices) {
    Command run = withLength();
    if (header.says("pcie relax order", "off") && !run.alwaysOrdersStrictly()) {
      run = run.with(Flag.DISABLE_PCIE_RELAXED, "");
    }
    if (header.says("lock-free", "on") || run.has(Flag.NO_LOCK)) {
      notices.accept("--no_lock was on, whose saving is not modelled");
    }
    run = run.without(Flag.NO_LOCK);
    List<String> assignments = List.of();
    if (typed != null && typed.has(Flag.RDMA_CM) && header.has("mtu")) {
      // rdma_cm takes the port's MTU, which the header shows unless -m hides it.
      if (typed.text(Flag.MTU, "").equals(header.get("mtu"))) {
        notices.accept(
            "with -R the header's Mtu only repeats -m; the port's is taken to be the adapter's"
                + " largest, unless you give --set fabric.mtu");
      } else {
        assignments = List.of("fabric.mtu=" + header.get("mtu"));
      }
    }
    Layer layer = Setup.Link.layerNamed(header.get("link type"));
    Setup.Link link = layer == null ? null : new Setup.Link(layer, null);
    return new MeasuredRun(
        id, file, new Setup(null, link, null, null, null, assignments), run, table.points());
  }

  private boolean hasAbout(MeasuredPoint other) {
    return table.points().stream()
        .anyMatch(
            own ->
                own.sizeBytes() == other.sizeBytes()
                    && Math.abs(other.value() / own.value() - 1) < SIDES_AGREE_WITHIN);
  }

  /** The command with {@code -n} from the table. A timed run becomes one of as many iterations. */
  private Command withLength() {
    Command counted =
        command.without(Flag.SIZE).without(Flag.ALL).without(Flag.DURATION).without(Flag.MARGIN);
    counted = counted.without(Flag.RUN_INFINITELY).without(Flag.REPORT_PER_PORT);
    if (table.points().stream().map(MeasuredPoint::sizeBytes).distinct().count() > 1) {
      counted = counted.with(Flag.ALL, "");
    }
    long qps = (long) command.count(Flag.QP, 1, 1, 16384) * (command.has(Flag.DUALPORT) ? 2 : 1);
    long lists =
        (long) command.count(Flag.POST_LIST, 1, 1, 15000)
            * command.count(Flag.RECV_POST_LIST, 1, 1, 16384);
    // #iterations is the sum over the QPs, unless it repeats -n, as in older versions.
    boolean repeatsFlag = command.text(Flag.ITERS, "").equals(Long.toString(table.iterations()));
    long each = Math.min(Math.max(5, table.iterations() / (repeatsFlag ? 1 : qps)), 50_000_000);
    return counted.with(Flag.ITERS, (each + lists - 1) / lists * lists);
  }
}
