package org.hcasim.lab.calibration;

import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.workload.spec.MemoryKind;

/**
 * One perftest run on real hardware.
 *
 * @param source where it was published, or the file that it came from
 * @param setup as much of it as the run states
 */
public record MeasuredRun(
    String id, String source, Setup setup, Command command, List<MeasuredPoint> points) {

  public boolean isLatency() {
    return command.program().measuresLatency();
  }

  /** Whether it sends one message at a time, as a bandwidth test of depth 1 also does. */
  public boolean showsLatency() {
    return isLatency() || command.count(Flag.TX_DEPTH, 2, 1, Integer.MAX_VALUE) == 1;
  }

  public boolean isInLocalMemory() {
    return setup.buffers().memoriesFor(command).stream().allMatch(MemoryKind.LOCAL::equals);
  }

  /** This run, with the setup options that the user gave overriding its own. */
  public MeasuredRun on(Setup stated) {
    Setup merged = stated.over(setup);
    if (merged.statedAdapter() == null) {
      throw new BadInputException(
          Names.printable(id)
              + ": the run does not say which adapter it had; give --adapter, and --link and --hops"
              + " if you know them");
    }
    return new MeasuredRun(id, source, merged, command, points);
  }

  public MeasuredRun calibrated(Calibration calibration) {
    return new MeasuredRun(id, source, setup.calibrated(calibration), command, points);
  }

  public MeasuredRun with(List<MeasuredPoint> kept) {
    return new MeasuredRun(id, source, setup, command, kept);
  }

  public MeasuredPoint smallest() {
    return points.stream().min(Comparator.comparingInt(MeasuredPoint::sizeBytes)).orElseThrow();
  }

  /** The test as the model would run it. */
  public Perftest test() {
    return withIdInErrors(() -> new Perftest(setup, command, false));
  }

  /** The invocation that measured this size. */
  public Perftest testOf(int sizeBytes) {
    return command.has(Flag.ALL) ? test() : test().withSize(sizeBytes);
  }

  public boolean usesGpu() {
    return setup.buffers().memoriesFor(command).contains(MemoryKind.GPU);
  }

  /** The model's value for each point. */
  public List<Prediction> predict() {
    Perftest test = test();
    return withIdInErrors(() -> points.stream().map(point -> predict(test, point)).toList());
  }

  /** Without {@code -a} each size was an invocation of its own. */
  private Prediction predict(Perftest test, MeasuredPoint point) {
    Perftest invoked = command.has(Flag.ALL) ? test : test.withSize(point.sizeBytes());
    return new Prediction(this, point, valueOf(invoked.run(point.sizeBytes())));
  }

  private <T> T withIdInErrors(Supplier<T> action) {
    try {
      return action.get();
    } catch (BadInputException e) {
      throw new BadInputException(Names.printable(id) + ": " + e.getMessage(), e);
    }
  }

  private static double valueOf(PerftestRow row) {
    return row instanceof LatencyRow latency ? latency.typicalUs() : ((BandwidthRow) row).gbps();
  }
}
