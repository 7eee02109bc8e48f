package org.hcasim.lab.trace;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;

/** The stretch of simulated time that a trace keeps. */
public record TraceWindow(long fromPs, long toPs) {
  public static final TraceWindow WHOLE_RUN = new TraceWindow(0, Time.NEVER);

  /** Reads {@code 10us..50us}; either end may be left out. */
  public static TraceWindow parse(String text) {
    List<String> ends = Splitter.on("..").trimResults().splitToList(text);
    if (ends.size() != 2) {
      throw new BadInputException(
          "expected FROM..TO, such as 10us..50us, not " + Names.quote(text));
    }
    TraceWindow window = new TraceWindow(timePs(ends.get(0), 0), timePs(ends.get(1), Time.NEVER));
    if (window.fromPs < 0 || window.toPs <= window.fromPs) {
      throw new BadInputException(
          Names.quote(text) + " must start at 0 or later, and end after it starts");
    }
    return window;
  }

  private static long timePs(String text, long ifAbsent) {
    if (text.isEmpty()) {
      return ifAbsent;
    }
    BigDecimal ps = Unit.TIME.parse(text);
    return ps.signum() < 0 ? -1 : ps.min(BigDecimal.valueOf(Time.NEVER)).longValue();
  }

  boolean touches(long startPs, long endPs) {
    return endPs >= fromPs && startPs < toPs;
  }
}
