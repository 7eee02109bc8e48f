package org.hcasim.lab.calibration.validation;

import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.fit.OneRunFit;
import org.hcasim.lab.perftest.PerftestRange;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.spread.HostSpread;
import org.hcasim.lab.spread.Interval;
import org.hcasim.lab.spread.Machines;

/** Predicts each published source from the machines of the other sources alone. */
final class LeftOut {
  /** A measure that is reported beside the spreadsheet's. */
  enum Measure {
    BANDWIDTH("Bandwidth from 64 KiB, uncalibrated"),
    LATENCY("Latency, calibrated on one point"),
    MESSAGE_RATE("Message rate, calibrated on one point"),
    OTHER_TESTS("Other tests, calibrated on one latency run");

    final String title;

    Measure(String title) {
      this.title = title;
    }
  }

  /** One point, by the model and by the spreadsheet. */
  record Trial(Measure measure, Prediction model, Prediction spreadsheet) {}

  /** One point and its range, both in the point's unit. */
  record Ranged(Prediction model, Interval range, boolean calibrated) {
    boolean holds() {
      return range.contains(model.point().value());
    }
  }

  private final List<Prediction> uncalibrated = new ArrayList<>();
  private final List<Prediction> calibrated = new ArrayList<>();
  final List<Trial> trials = new ArrayList<>();
  final List<Ranged> ranges = new ArrayList<>();

  private LeftOut() {}

  static LeftOut of(List<MeasuredRun> runs, Machines machines) {
    Collection<Collection<MeasuredRun>> setups =
        Multimaps.index(runs, LeftOut::setupOf).asMap().values();
    LeftOut all = new LeftOut();
    for (LeftOut one :
        setups.parallelStream().map(own -> ofOneSetup(List.copyOf(own), machines)).toList()) {
      all.uncalibrated.addAll(one.uncalibrated);
      all.calibrated.addAll(one.calibrated);
      all.trials.addAll(one.trials);
      all.ranges.addAll(one.ranges);
    }
    return all;
  }

  Validation validation() {
    return new Validation(uncalibrated, calibrated, false);
  }

  /** A published run's id ends in a tag for its source, and a serial number. */
  static String sourceOf(MeasuredRun run) {
    return run.id().replaceFirst(".*-([^-]+)-\\d+$", "$1");
  }

  private static List<Object> setupOf(MeasuredRun run) {
    return List.of(run.source(), run.test().setup());
  }

  private static LeftOut ofOneSetup(List<MeasuredRun> measured, Machines machines) {
    Machines others = machines.without(sourceOf(measured.get(0)));
    List<MeasuredRun> runs =
        measured.stream().map(run -> UnseenMachine.medianOf(others, run)).toList();
    LeftOut part = new LeftOut();
    for (MeasuredRun run : runs) {
      part.predictUncalibrated(run, others);
      if (Validation.isSweep(run)) {
        part.predictFromSmallest(run, others);
      }
    }
    part.predictOtherTests(runs, others);
    return part;
  }

  private void predictUncalibrated(MeasuredRun run, Machines others) {
    List<Prediction> all = run.predict();
    uncalibrated.addAll(all);
    add(
        Measure.BANDWIDTH,
        all.stream().filter(Prediction::isLargeRate).toList(),
        point -> Spreadsheet.gbps(run, point.sizeBytes()));
    addRanges(all, HostSpread.ofUnseen(others), false);
  }

  private void predictFromSmallest(MeasuredRun run, Machines others) {
    List<Prediction> all = Validation.fromSmallest(run, others);
    calibrated.addAll(all);
    MeasuredRun known = run.with(List.of(run.smallest()));
    if (run.isLatency()) {
      add(Measure.LATENCY, all, point -> Spreadsheet.fromLatency(run, point.sizeBytes(), known));
    } else {
      add(
          Measure.MESSAGE_RATE,
          all,
          point -> Spreadsheet.gbps(run, point.sizeBytes(), run.smallest()));
    }
    if (!run.usesGpu()) {
      addRanges(all, HostSpread.of(others), true);
    }
  }

  /** The run to calibrate on is the set-up's first latency run. */
  private void predictOtherTests(List<MeasuredRun> runs, Machines others) {
    List<MeasuredRun> timed = runs.stream().filter(MeasuredRun::showsLatency).toList();
    MeasuredRun known = timed.stream().filter(MeasuredRun::isLatency).findFirst().orElse(null);
    if (known == null || timed.size() == 1) {
      return;
    }
    Calibration calibration = OneRunFit.timesAndStartup(known, others);
    for (MeasuredRun run : timed) {
      if (!run.equals(known)) {
        add(
            Measure.OTHER_TESTS,
            run.calibrated(calibration).predict(),
            point -> Spreadsheet.fromLatency(run, point.sizeBytes(), known));
      }
    }
  }

  private void add(
      Measure measure, List<Prediction> all, ToDoubleFunction<MeasuredPoint> spreadsheet) {
    for (Prediction model : all) {
      double value = spreadsheet.applyAsDouble(model.point());
      trials.add(new Trial(measure, model, new Prediction(model.run(), model.point(), value)));
    }
  }

  /** A range costs two more runs, so only a run's first, middle and last points get one. */
  private void addRanges(List<Prediction> all, HostSpread spread, boolean afterCalibration) {
    if (all.isEmpty()) {
      return;
    }
    for (int index : IntStream.of(0, all.size() / 2, all.size() - 1).distinct().toArray()) {
      Prediction model = all.get(index);
      int sizeBytes = model.point().sizeBytes();
      double unit = model.run().isLatency() ? 1 : MeasuredPoint.gbpsOf(1, sizeBytes);
      Interval range =
          new PerftestRange(model.run().testOf(sizeBytes), spread)
              .of(sizeBytes, model.value() / unit);
      ranges.add(
          new Ranged(
              model, new Interval(range.low() * unit, range.high() * unit), afterCalibration));
    }
  }
}
