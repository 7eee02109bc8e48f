package org.hcasim.lab.calibration.fit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.fit.PairDifference.Direction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The quick part of bench/hosts, which has every size and calibrates on the sweeps too. */
class PairDirectionsTest {
  private static final Set<Integer> SWEPT_BYTES = Set.of(512, 16 << 10, 256 << 10);

  private static final List<PairDifference> ALL =
      PublishedHost.ALL.stream()
          .flatMap(host -> PairDifference.among(host.runs()).stream())
          .toList();

  @Test
  void everyRunOfAPairBelongsToOneMachineAndEveryKnownMissToADifference() {
    assertThat(
            PublishedHost.ALL.stream().flatMap(host -> host.runs().stream()).map(MeasuredRun::id))
        .doesNotHaveDuplicates()
        .containsAll(PublishedHost.PAIRS.keySet());
    assertThat(KnownMiss.ALL).allMatch(miss -> ALL.stream().anyMatch(miss::covers));
  }

  @Test
  void withoutACalibrationOnlyKnownDirectionsAreMissed() {
    List<PairDifference> tried =
        ALL.stream()
            .filter(
                each -> each.first().points().size() == 1 || SWEPT_BYTES.contains(each.sizeBytes()))
            .toList();

    assertThat(unlistedMisses(tried, new HostModel(null), false)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"aicr", "station", "ac922"})
  void aCalibrationGivesTheDirectionsThatDifferByPlatform(String name) {
    PublishedHost host = PublishedHost.named(name);
    HostModel model = new HostModel(host.calibration());

    assertThat(unlistedMisses(PairDifference.among(host.runs()), model, true)).isEmpty();
  }

  /**
   * Runs 106 and 107 read a far GPU. Their machine has no latency run, so this takes that of
   * another of its kind.
   */
  @Test
  void smallReadsOfAFarGpuAreSlowerOnceALongRoundTripIsKnown() {
    MeasuredRun latency =
        PublishedHost.named("moc-oct").runs().stream()
            .filter(MeasuredRun::isLatency)
            .findFirst()
            .orElseThrow();
    MeasuredPoint median = new MeasuredPoint(2, latency.smallest().value());
    HostModel model =
        new HostModel(MachineFit.of(List.of(latency.with(List.of(median)))).calibration());

    assertThat(
            ALL.stream()
                .filter(
                    each ->
                        each.runs().matches("moc-bm-read .*/10[67]") && each.sizeBytes() == 128))
        .hasSize(4)
        .allMatch(each -> each.direction(model) == Direction.RIGHT);
  }

  private static List<String> unlistedMisses(
      List<PairDifference> tried, HostModel model, boolean calibrated) {
    assertThat(tried).isNotEmpty();
    return tried.stream()
        .filter(each -> KnownMiss.reasonFor(each, calibrated) == null)
        .filter(each -> each.direction(model) != Direction.RIGHT)
        .map(each -> each.runs() + " at " + each.sizeBytes())
        .toList();
  }
}
