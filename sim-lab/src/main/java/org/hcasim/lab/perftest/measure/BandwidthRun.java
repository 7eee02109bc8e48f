package org.hcasim.lab.perftest.measure;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.verbs.Task;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.loop.BandwidthReceiveLoop;
import org.hcasim.lab.perftest.loop.BandwidthSendLoop;
import org.hcasim.lab.perftest.loop.BandwidthTimer;
import org.hcasim.lab.perftest.loop.BidirectionalSendLoop;
import org.hcasim.lab.perftest.loop.PerftestProcess;
import org.hcasim.lab.perftest.loop.SendWindows;
import org.hcasim.lab.perftest.loop.Testbed;
import org.hcasim.lab.perftest.loop.Throughput;
import org.hcasim.lab.scenario.Scenario;

/** Simulates a bandwidth test at one size, in full or for a chosen number of iterations. */
public final class BandwidthRun {
  private static final long ENDLESS = 1L << 46;

  /**
   * The outcome of one simulation.
   *
   * @param postingPs the time from the client's first post to its last
   * @param quietPs the time of the last event on either host
   */
  record Trial(
      long iterations, List<Throughput> directions, long postingPs, long quietPs, long lost) {}

  private final Scenario scenario;
  private final Settings settings;
  private final int sizeBytes;
  private boolean takesTurns;

  public BandwidthRun(Scenario scenario, Settings settings, int sizeBytes) {
    this.scenario = scenario;
    this.settings = settings;
    this.sizeBytes = sizeBytes;
  }

  /** The same test with {@link SendWindows#takeTurns}. */
  BandwidthRun takingTurns() {
    BandwidthRun run = new BandwidthRun(scenario, settings, sizeBytes);
    run.takesTurns = true;
    return run;
  }

  public BandwidthRow whole() {
    Trial trial = trial(fullIterations());
    return row(trial.directions(), trial.lost(), false);
  }

  BandwidthRow row(List<Throughput> directions, long lost, boolean endedEarly) {
    // With -D, a bidirectional send test counts the client's sends plus its receives.
    long iterations =
        settings.isTimed() && settings.isTwoWaySend()
            ? directions.stream().mapToLong(Throughput::messages).sum()
            : directions.get(0).messages();
    return new BandwidthRow(sizeBytes, iterations, directions, lost, endedEarly);
  }

  Trial trial(long iterations) {
    Testbed bed = new Testbed(scenario, settings, sizeBytes);
    List<BandwidthTimer> timers = new ArrayList<>();
    CpuThread client = bed.start(bed.client, sender(bed.client, true, iterations, timers));
    BandwidthReceiveLoop receiver = null;
    if (settings.has(Flag.BIDIRECTIONAL)) {
      bed.start(bed.server, sender(bed.server, false, iterations, timers));
    } else if (settings.usesReceives()) {
      receiver = new BandwidthReceiveLoop(bed.server, settings, iterations, fullIterations());
      bed.start(bed.server, receiver);
    }
    boolean timed = iterations == ENDLESS;
    long quietPs = bed.run(timed ? settings.durationPs : 0, client);
    return new Trial(
        iterations,
        timers.stream().map(BandwidthTimer::throughput).toList(),
        timers.get(0).postingPs(),
        quietPs,
        receiver == null || timed ? 0 : receiver.missing());
  }

  private long stampCostPs(PerftestProcess process) {
    long faultPs =
        requireNonNull(scenario.hosts().get(process.host)).hardware().cpu().pageFaultPs();
    return (long) (settings.stampFaultsPerMessage(sizeBytes) * faultPs);
  }

  private Task sender(
      PerftestProcess process, boolean starts, long iterations, List<BandwidthTimer> timers) {
    BandwidthTimer timer =
        iterations == ENDLESS
            ? BandwidthTimer.between(settings.marginPs, settings.durationPs - settings.marginPs)
            : BandwidthTimer.ofWholeRun(settings.measuresPeak() ? iterations * settings.qps : 0);
    timers.add(timer);
    SendWindows windows =
        new SendWindows(process, settings, iterations, timer, stampCostPs(process));
    if (takesTurns) {
      windows.takeTurns();
    }
    return settings.isTwoWaySend()
        ? new BidirectionalSendLoop(
            process,
            windows,
            new BandwidthReceiveLoop(process, settings, iterations, iterations),
            starts)
        : new BandwidthSendLoop(process, settings, windows, settings.burstGapPs(sizeBytes));
  }

  private long fullIterations() {
    return settings.isTimed() ? ENDLESS : settings.iterations;
  }
}
