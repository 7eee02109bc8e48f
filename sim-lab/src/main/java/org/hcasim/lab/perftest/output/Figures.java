package org.hcasim.lab.perftest.output;

import org.hcasim.core.Time;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.LatencySamples;
import org.hcasim.lab.perftest.measure.PerftestRow;

/** A row's figures, in the units that the command line asks for. */
final class Figures {
  private static final double MIB = 1 << 20;

  /** The one figure that {@code --output} prints in place of the table; empty without that flag. */
  final String bare;

  final double unitsPerUs;
  private final Settings settings;

  Figures(Settings settings) {
    this.settings = settings;
    bare = settings.command.choice(Flag.OUTPUT, "", "bandwidth", "message_rate", "latency");
    unitsPerUs = settings.has(Flag.REPORT_CYCLES) ? 1000 : 1;
  }

  /** The columns after the size and the iterations. */
  double[] ofLatency(LatencyRow row) {
    LatencySamples samples = row.samples();
    if (samples == null) {
      double perSecond = (double) row.iterations() * Time.S / settings.windowPs();
      return new double[] {row.averageUs() * unitsPerUs, perSecond};
    }
    return new double[] {
      samples.min() * unitsPerUs,
      samples.max() * unitsPerUs,
      samples.median() * unitsPerUs,
      samples.mean() * unitsPerUs,
      samples.deviation(unitsPerUs),
      samples.percentile(0.99) * unitsPerUs,
      samples.percentile(0.999) * unitsPerUs
    };
  }

  double bareOf(PerftestRow row) {
    if (row instanceof BandwidthRow bandwidth) {
      double rate = bandwidth.messagesPerSecond();
      return bare.equals("bandwidth") ? inUnit(rate, row) : rate / 1e6;
    }
    return ((LatencyRow) row).averageUs() * unitsPerUs;
  }

  double inUnit(double messagesPerSecond, PerftestRow row) {
    double bytesPerSecond = messagesPerSecond * row.sizeBytes();
    return settings.has(Flag.REPORT_GBITS)
        ? bytesPerSecond * Byte.SIZE / 1e9
        : bytesPerSecond / MIB;
  }
}
