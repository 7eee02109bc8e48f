package org.hcasim.lab.workload.trace.file;

import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a trace. An error names the line and the column. */
public final class TraceReader implements AutoCloseable {
  private static final long LATEST_PS = 86_400 * Time.S;

  private final TraceFile file;
  private final TraceCells cells;
  private final DecimalMarks marks;
  private final Map<String, Host> senders = new HashMap<>();
  private final Map<String, Host> receivers = new HashMap<>();
  private final Map<String, Op> ops = new HashMap<>();

  private long lastPs;

  public TraceReader(TraceFile file) {
    this.file = file;
    cells = new TraceCells(file);
    marks = new DecimalMarks(file, cells.header().separator());
  }

  /** The next message, or null at the end. */
  public @Nullable TraceRow next() {
    return cells.advance() ? row() : null;
  }

  @Override
  public void close() {
    cells.close();
  }

  private TraceRow row() {
    long timePs = number("time", this::timePs);
    Host from = cell("from", text -> senders.computeIfAbsent(text, t -> host(t, file.senders())));
    Host to = cell("to", text -> receivers.computeIfAbsent(text, t -> host(t, file.receivers())));
    Op op = cell("op", text -> ops.computeIfAbsent(text, TraceReader::op));
    long bytes = op.isAtomic() ? Op.ATOMIC_BYTES : number("size", TraceReader::bytes);
    if (from == to) {
      throw cells.error(from.name() + " cannot send to itself");
    }
    lastPs = timePs;
    return new TraceRow(timePs, from, to, op, bytes);
  }

  /** A bare number has the unit that its column's name gives. */
  private long number(String column, Function<String, Long> parse) {
    return cell(
        column,
        text -> {
          boolean bare = Character.isDigit(text.charAt(text.length() - 1)) || text.endsWith(".");
          return parse.apply(marks.withPoint(text) + (bare ? cells.header().unit(column) : ""));
        });
  }

  private <T> T cell(String column, Function<String, T> parse) {
    String text = cells.get(column);
    if (text.isEmpty()) {
      throw cells.error("the column " + column + " is empty");
    }
    try {
      return parse.apply(text);
    } catch (BadInputException e) {
      throw cells.error(column + ": " + e.getMessage());
    }
  }

  private long timePs(String text) {
    BigDecimal amount = Unit.TIME.parse(text).setScale(0, RoundingMode.HALF_UP);
    if (amount.signum() < 0 || amount.compareTo(BigDecimal.valueOf(LATEST_PS)) > 0) {
      throw new BadInputException(text + " is not within a day after the workload's start");
    }
    if (amount.longValue() < lastPs) {
      throw new BadInputException(text + " is earlier than the row before; sort the trace by time");
    }
    return amount.longValue();
  }

  private Host host(String text, List<Host> among) {
    Integer index = Ints.tryParse(text);
    if (index != null && !file.cluster().groups().containsKey(text)) {
      if (index < 0 || index >= among.size()) {
        throw new BadInputException(
            "there is no host " + index + "; they are numbered from 0 to " + (among.size() - 1));
      }
      return among.get(index);
    }
    List<Host> named = file.cluster().hosts(HostSelector.parse(text));
    if (named.size() != 1) {
      throw new BadInputException(
          Names.quote(text)
              + " is "
              + named.size()
              + " hosts; name one, as in "
              + named.get(0).name());
    }
    if (!among.contains(named.get(0))) {
      throw new BadInputException(text + " is not among the hosts that the workload's key selects");
    }
    return named.get(0);
  }

  private static Op op(String text) {
    String name = Names.match(text, Params.constantNames(Op.class));
    for (Op op : Op.values()) {
      if (Names.of(op).equals(name)) {
        return op;
      }
    }
    throw new BadInputException(Names.unknown("operation", text, Params.constantNames(Op.class)));
  }

  private static long bytes(String text) {
    BigDecimal amount = Unit.SIZE.parse(text);
    if (amount.signum() < 0
        || amount.compareTo(BigDecimal.valueOf(Sizes.MAX_BYTES)) > 0
        || amount.stripTrailingZeros().scale() > 0) {
      throw new BadInputException("must be a whole number of bytes from 0 to 2GiB, not " + text);
    }
    return amount.longValue();
  }
}
