package org.hcasim.lab.calibration;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.spec.LinkRates;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.PerftestProgram.Verb;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.spread.GivenKeys;
import org.hcasim.lab.workload.spec.MemoryKind;

/**
 * One perftest run on real hardware.
 *
 * @param source where it was published, or the file that it came from
 * @param setup as much of it as the run states
 */
public record MeasuredRun(
    String id, String source, Setup setup, Command command, List<MeasuredPoint> points) {
  private static final int MAX_CPU_BOUND_BYTES = 1024;
  private static final double MAX_CPU_BOUND_LINK_SHARE = 0.7;

  /** The directions in which a bandwidth test sends. Its figure is their sum. */
  public int directions() {
    return command.has(Flag.BIDIRECTIONAL) ? 2 : 1;
  }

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

  public MeasuredRun withSizes(IntPredicate keptBytes) {
    return with(points.stream().filter(point -> keptBytes.test(point.sizeBytes())).toList());
  }

  /** Whether the setup states this value of either host, so that it is not to be fitted. */
  public boolean states(String section, String key) {
    return test().scenario.hosts().values().stream()
        .anyMatch(group -> GivenKeys.isStated(group, section, key));
  }

  public boolean statesJitter() {
    return test().scenario.hosts().values().stream()
        .anyMatch(group -> group.spec().jitter() != null);
  }

  public MeasuredPoint smallest() {
    return points.stream().min(Comparator.comparingInt(MeasuredPoint::sizeBytes)).orElseThrow();
  }

  /** The test as the model would run it. */
  public Perftest test() {
    return BadInputException.at(Names.printable(id), () -> new Perftest(setup, command, false));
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
    return BadInputException.at(
        Names.printable(id), () -> points.stream().map(point -> predict(test, point)).toList());
  }

  /** Without {@code -a} each size was an invocation of its own. */
  private Prediction predict(Perftest test, MeasuredPoint point) {
    Perftest invoked = command.has(Flag.ALL) ? test : test.withSize(point.sizeBytes());
    return new Prediction(this, point, valueOf(invoked.run(point.sizeBytes())));
  }

  private static double valueOf(PerftestRow row) {
    return row instanceof LatencyRow latency ? latency.typicalUs() : ((BandwidthRow) row).gbps();
  }

  /**
   * The points that only the CPU is likely to limit. A slow CPU could explain any other rate too,
   * and would be the wrong explanation.
   */
  public MeasuredRun withCpuBoundPoints() {
    if (isLatency()
        || command.program().verb() == Verb.ATOMIC
        || command.has(Flag.RATE_LIMIT)
        || command.count(Flag.TX_DEPTH, 128, 1, Integer.MAX_VALUE) < 16
        || isFew(command.count(Flag.OUTS, 0, 0, Integer.MAX_VALUE))) {
      return with(List.of());
    }
    double linkGbps = linkGbps();
    return with(
        points.stream()
            .filter(point -> point.sizeBytes() <= MAX_CPU_BOUND_BYTES)
            .filter(point -> point.value() / directions() < MAX_CPU_BOUND_LINK_SHARE * linkGbps)
            .toList());
  }

  /** The data rate of the links that a bandwidth test's figure adds up. */
  public double mostGbps() {
    return linkGbps() * directions() * (command.has(Flag.DUALPORT) ? 2 : 1);
  }

  private double linkGbps() {
    Setup.Link link = requireNonNull(test().setup().link());
    return LinkRates.dataRate(link.layer(), requireNonNull(link.bitsPerSecond())) / 1e9;
  }

  /** {@code -o 0} asks for the adapter's limit. */
  private static boolean isFew(int outstandingReads) {
    return outstandingReads > 0 && outstandingReads < 16;
  }
}
