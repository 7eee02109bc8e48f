package org.hcasim.lab.perftest.output;

import java.io.PrintWriter;
import java.util.List;
import java.util.PrimitiveIterator;
import org.hcasim.core.Format;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.loop.Throughput;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.LatencySamples;
import org.hcasim.lab.perftest.measure.PerftestRow;

/** perftest's table. The spacing is exact, because scripts parse it. */
public final class Printout {
  private final Settings settings;
  private final Header header;
  private final Figures figures;

  public Printout(Perftest test) {
    settings = test.settings;
    header = new Header(test);
    figures = new Figures(settings);
  }

  public OutJson outJson() {
    return new OutJson(settings, header, figures);
  }

  public void printHead(PrintWriter out) {
    if (figures.bare.isEmpty()) {
      out.print(header.text() + (listsSamples() ? "" : headings()));
    }
  }

  public void printRow(PerftestRow row, PrintWriter out) {
    if (!figures.bare.isEmpty()) {
      out.print(Format.format("%f\n", figures.bareOf(row)));
    } else if (row instanceof BandwidthRow bandwidth) {
      out.print(bandwidthLines(bandwidth));
    } else if (row instanceof LatencyRow latency) {
      printLatency(latency, out);
    }
    out.flush();
  }

  public void printFoot(PrintWriter out) {
    out.print(figures.bare.isEmpty() ? Header.RULE : "");
  }

  private String headings() {
    if (!settings.measuresLatency()) {
      boolean gbits = settings.has(Flag.REPORT_GBITS);
      String unit = gbits ? "[Gb/sec]" : "[MiB/sec]";
      String line =
          " #bytes     #iterations    BW peak"
              + unit
              + "    BW average"
              + unit
              + "   MsgRate[Mpps]";
      for (int port = 1; settings.has(Flag.REPORT_PER_PORT) && port <= 2; port++) {
        line += "   BW Port" + port + unit + "   MsgRate Port" + port + "[Mpps]";
      }
      return line + "\n";
    }
    String line =
        settings.isTimed()
            ? " #bytes        #iterations       t_avg[usec]    tps average\n"
            : " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]  "
                + "  t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec] \n";
    return line.replace("usec", timeUnit());
  }

  private String bandwidthLines(BandwidthRow row) {
    StringBuilder lines = new StringBuilder(bandwidthLine(row));
    if (settings.has(Flag.REPORT_PER_PORT)) {
      double second =
          row.directions().stream().mapToDouble(f -> f.perSecond() * f.secondPortShare()).sum();
      for (double rate : new double[] {row.messagesPerSecond() - second, second}) {
        lines.append(
            Format.format("\t\t%-7.2f\t\t   %-7.6f", figures.inUnit(rate, row), rate / 1e6));
      }
    }
    lines.append('\n');
    for (int end = 0; settings.reportsBoth() && end < 2; end++) {
      Throughput sent = row.directions().get(end);
      BandwidthRow one =
          new BandwidthRow(row.sizeBytes(), sent.messages(), List.of(sent), 0, false);
      lines.append(Header.RULE).append(end == 0 ? "\n Local results: \n" : "\n Remote results: \n");
      lines.append(Header.RULE).append(headings()).append(bandwidthLine(one)).append('\n');
    }
    return lines.toString();
  }

  private String bandwidthLine(BandwidthRow row) {
    double peak = figures.inUnit(row.peakPerSecond(), row);
    double average = figures.inUnit(row.messagesPerSecond(), row);
    double mpps = row.messagesPerSecond() / 1e6;
    return settings.has(Flag.REPORT_GBITS) && average < 0.1
        ? Format.format(
            " %-7d    %d           %-7.6f            %-7.6f            %-7.6f",
            row.sizeBytes(), row.iterations(), peak, average, mpps)
        : Format.format(
            " %-7d    %-10d       %-7.2f            %-7.2f\t\t     %-7.6f",
            row.sizeBytes(), row.iterations(), peak, average, mpps);
  }

  private void printLatency(LatencyRow row, PrintWriter out) {
    double[] f = figures.ofLatency(row);
    LatencySamples samples = row.samples();
    if (samples == null) {
      out.print(
          Format.format(
              " %-7d       %d            %-7.2f        %-7.2f\n",
              row.sizeBytes(), row.iterations(), f[0], f[1]));
      return;
    }
    if (settings.has(Flag.REPORT_UNSORTED)) {
      printSamples(samples.inOrder().iterator(), out);
    }
    if (settings.has(Flag.REPORT_HISTOGRAM)) {
      printSamples(samples.ascending().iterator(), out);
    }
    out.print(listsSamples() ? Header.RULE + headings() : "");
    out.print(
        Format.format(
            " %-7d %d          %-7.2f        %-7.2f      %-7.2f  \t       %-7.2f     \t%-7.2f\t\t%-7.2f \t\t%-7.2f\n",
            row.sizeBytes(), row.iterations(), f[0], f[1], f[2], f[3], f[4], f[5], f[6]));
  }

  private void printSamples(PrimitiveIterator.OfDouble samples, PrintWriter out) {
    out.print("#, " + timeUnit() + "\n");
    for (int number = 1; samples.hasNext(); number++) {
      out.print(Format.format("%d, %g\n", number, samples.nextDouble() * figures.unitsPerUs));
    }
  }

  private boolean listsSamples() {
    return !settings.isTimed()
        && (settings.has(Flag.REPORT_HISTOGRAM) || settings.has(Flag.REPORT_UNSORTED));
  }

  private String timeUnit() {
    return settings.has(Flag.REPORT_CYCLES) ? "cycles" : "usec";
  }
}
