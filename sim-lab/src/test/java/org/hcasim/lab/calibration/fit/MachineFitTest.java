package org.hcasim.lab.calibration.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.hca.host.route.SocketLinkSpec;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.LatencySamples;
import org.hcasim.lab.perftest.output.RunJson;
import org.hcasim.lab.scenario.Calibration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The figures are published runs; docs/hosts.md gives their sources. */
class MachineFitTest {
  private static final String FAR_GPU =
      "'adapter':'connectx-7','link':{'layer':'RoCE','gbps':400},'memory':'gpu',";

  @TempDir Path folder;

  @Test
  void ceilingsFittedToWritesPredictTheSameMachinesReads() throws IOException {
    Calibration fitted =
        MachineFit.of(
                read(
                    line(
                        FAR_GPU + "'path':'same-socket'",
                        "ib_write_bw",
                        "'bytes':262144,'bw_gbps':195.85"),
                    line(
                        FAR_GPU + "'path':'SYS','server_path':'same-socket'",
                        "ib_write_bw",
                        "'bytes':262144,'bw_gbps':108.7"),
                    line(
                        FAR_GPU + "'path':'same-socket','server_path':'SYS'",
                        "ib_write_bw",
                        "'bytes':262144,'bw_gbps':84.58")))
            .calibration();

    for (MeasuredRun run :
        read(
            line(
                FAR_GPU + "'path':'SYS','server_path':'same-socket'",
                "ib_read_bw",
                "'bytes':262144,'bw_gbps':84.01"),
            line(
                FAR_GPU + "'path':'same-socket','server_path':'SYS'",
                "ib_read_bw",
                "'bytes':262144,'bw_gbps':108.7"))) {
      assertThat(run.calibrated(fitted).predict().get(0).error()).isCloseTo(0, within(0.03));
    }
  }

  /** The reads are a fifth as many as the writes, so a cost for each message would not fit both. */
  @Test
  void theTimeAtHalfWidthFittedToWritesPredictsTheSameMachinesReads() {
    List<MeasuredRun> runs = PublishedHost.named("moc-bm").runs();
    MeasuredRun writes = sizesOf(runs, "write-bw-moc-106", 32, 64, 128, 2048, 4096, 8192);
    MeasuredRun reads = sizesOf(runs, "read-bw-moc-105", 4, 16, 64, 128, 256);

    Calibration fitted = MachineFit.of(List.of(writes)).calibration();

    assertThat(reads.calibrated(fitted).predict())
        .hasSize(5)
        .allSatisfy(each -> assertThat(each.error()).isCloseTo(0, within(0.05)));
  }

  @Test
  void aRunThatEndsEarlyStillLosesItsTimeAtHalfWidth() {
    List<String> keys = List.of("socket_link.rate=50Gbps", "socket_link.widen_writes_after=1ms");
    Setup setup = new Setup(null, null, null, null, null, keys, Buffers.parse("local,far", null));

    BandwidthRow row =
        (BandwidthRow) new Perftest(setup, Command.parse("ib_write_bw -n 2000"), false).run(65536);

    double bits = 2000.0 * 65536 * 8;
    assertThat(row.endedEarly()).isTrue();
    assertThat(row.gbps()).isCloseTo(bits / (bits / 50 + 0.5e6), withinPercentage(0.3));
  }

  private static MeasuredRun sizesOf(List<MeasuredRun> runs, String id, Integer... kib) {
    MeasuredRun run =
        runs.stream().filter(each -> each.id().endsWith(id)).findFirst().orElseThrow();
    return run.with(
        run.points().stream()
            .filter(point -> List.of(kib).contains(point.sizeBytes() >> 10))
            .toList());
  }

  @Test
  void theFarSocketsLatencyIsFittedApartFromThePath() throws IOException {
    String host = "'adapter':'connectx-7','loopback':true,'numa':";
    List<MeasuredRun> runs =
        read(
            line(host + "'local'", "ib_write_lat", "'bytes':2,'lat_us':1.47"),
            line(host + "'remote'", "ib_write_lat", "'bytes':2,'lat_us':1.74"));

    SocketLinkSpec link = MachineFit.of(runs).calibration().socketLink();

    // An inline write crosses once, at its target.
    assertThat(link.latencyPs() / 1000.0).isCloseTo(270, within(20.0));
  }

  @Test
  void jitterIsFittedToAPastesTails() throws IOException {
    List<MeasuredRun> runs =
        Measurements.read(
            List.of(
                Files.writeString(
                    folder.resolve("lat.txt"),
                    """
        $ ib_write_lat server
         #bytes #iterations t_min[usec] t_max[usec] t_typical[usec] t_avg[usec] t_stdev[usec] 99% percentile[usec] 99.9% percentile[usec]
         2 1000 2.45 5.08 2.52 2.53 0.04 2.67 5.08
        """)),
            new Setup("connectx-6", null, null, null, null, List.of()),
            notice -> {});

    MeasuredRun calibrated = runs.get(0).calibrated(MachineFit.of(runs).calibration());
    // One run's tail is a few random samples. These seeds are not among those of the fit.
    List<LatencySamples> bySeed =
        IntStream.rangeClosed(11, 19)
            .mapToObj(seed -> calibrated.on(Setup.UNSTATED.setting("seed=" + seed)))
            .map(run -> ((LatencyRow) run.test().run(2)).samples())
            .toList();

    assertThat(median(bySeed, 0.5)).isCloseTo(2.52, withinPercentage(1.5));
    assertThat(median(bySeed, 0.99) - median(bySeed, 0.5)).isCloseTo(0.15, withinPercentage(35));
    assertThat(median(bySeed, 0.999) - median(bySeed, 0.5)).isBetween(2.56 / 2, 2.56 * 2);
  }

  /** UCX's pull request 8062: 150 Gb/s without relaxed ordering, and line rate with it. */
  @Test
  void strictOrderingCapsLargeWritesUntilAMachineShowsOtherwise() throws IOException {
    String host = "'adapter':'connectx-6','relaxed_ordering':";
    String point = "'bytes':65536,'bw_gbps':196";
    List<MeasuredRun> runs =
        read(line(host + true, "ib_write_bw", point), line(host + false, "ib_write_bw", point));
    List<Prediction> byDefault = Prediction.of(runs);

    assertThat(byDefault.get(1).value() / byDefault.get(0).value()).isBetween(0.70, 0.80);
    assertThat(runs.get(1).calibrated(MachineFit.of(runs).calibration()).predict().get(0).error())
        .isCloseTo(0, within(0.02));
  }

  @Test
  void aSimulatedLineSaysWhereItsBuffersLay() throws IOException {
    Buffers buffers = Buffers.parse("far,gpu", "sys");
    Perftest test = new Perftest(Setup.UNSTATED.with(buffers), Command.parse("ib_write_bw"), false);

    List<MeasuredRun> again = read(RunJson.of(test, List.of(test.run(65536))).toString());

    assertThat(again.get(0).test().setup().buffers()).isEqualTo(test.setup().buffers());
    assertThat(again.get(0).predict().get(0).error()).isCloseTo(0, within(1e-4));
  }

  private static double median(List<LatencySamples> runs, double percentile) {
    return Quantiles.median()
        .compute(runs.stream().map(run -> run.percentile(percentile)).toList());
  }

  private static String line(String fields, String command, String point) {
    return "{%s,'command':'%s','points':[{%s}]}"
        .formatted(fields, command, point)
        .replace('\'', '"');
  }

  private List<MeasuredRun> read(String... lines) throws IOException {
    return Measurements.read(
        List.of(Files.write(folder.resolve("runs.jsonl"), List.of(lines))),
        Setup.UNSTATED,
        notice -> {});
  }
}
