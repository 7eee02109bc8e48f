package org.hcasim.lab.perftest.output;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.PerftestRow;

/** The least rates that a perftest command line asks for. */
public final class RateLimits {
  private RateLimits() {}

  /** A sentence for each of {@code -w} and {@code -y} that no row reaches. -y needs -w. */
  public static List<String> missed(Settings settings, List<PerftestRow> rows) {
    Figures figures = new Figures(settings);
    List<String> missed = new ArrayList<>();
    if (settings.measuresLatency() || !settings.has(Flag.LIMIT_BW)) {
      return missed;
    }
    double leastBandwidth = settings.command.amount(Flag.LIMIT_BW, 0);
    double leastMpps = settings.command.amount(Flag.LIMIT_MSGRATE, 0);
    List<BandwidthRow> rates = rows.stream().map(BandwidthRow.class::cast).toList();
    if (rates.stream()
        .allMatch(row -> figures.inUnit(row.messagesPerSecond(), row) < leastBandwidth)) {
      missed.add("Error: BW result is below bw limit");
    }
    if (rates.stream().allMatch(row -> row.messagesPerSecond() / 1e6 < leastMpps)) {
      missed.add("Error: Msg rate is below msg_rate limit");
    }
    return missed;
  }
}
