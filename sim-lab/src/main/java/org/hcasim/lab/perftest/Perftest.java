package org.hcasim.lab.perftest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.hca.host.route.GpuSpec;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.DeviceInfo;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.PerftestProgram;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.loop.Testbed;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.BandwidthRun;
import org.hcasim.lab.perftest.measure.LatencyRun;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.perftest.measure.SteadyRate;
import org.hcasim.lab.run.CeilingReview;
import org.hcasim.lab.run.HostReview;
import org.hcasim.lab.run.ScenarioReview;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.spec.MemoryKind;

/**
 * A perftest command and the hosts that it runs on. Each message size runs on newly built hosts.
 */
public final class Perftest {
  public final Scenario scenario;
  public final Settings settings;
  private final Buffers buffers;
  private final boolean exact;

  /**
   * Checks the setup and the command.
   *
   * @param exact whether to simulate every message, even once the rate is steady
   */
  public Perftest(Setup setup, Command command, boolean exact) {
    this.buffers = setup.buffers();
    this.scenario = withPerftestsOwnSettings(setup.scenario(command).check(), command, buffers);
    this.exact = exact;
    int maxRdAtomic = Integer.MAX_VALUE;
    for (HostGroup group : scenario.hosts().values()) {
      if (group.spec().count() != 1 || scenario.hosts().size() != Testbed.HOSTS.size()) {
        throw new BadInputException("--set: perftest runs between one client and one server");
      }
      maxRdAtomic = Math.min(maxRdAtomic, group.hardware().adapter().maxRdAtomic());
      maxRdAtomic = Math.min(maxRdAtomic, group.hardware().adapter().maxDestRdAtomic());
    }
    DeviceInfo device =
        new DeviceInfo(
            hardware().profile().name(),
            hardware().profile().family().perftestEntry(),
            scenario.fabric().layer(),
            scenario.fabric().mtuBytes(),
            maxRdAtomic);
    settings = new Settings(command, device, buffers.memoriesFor(command));
  }

  private Perftest(Perftest other, Command command) {
    scenario = other.scenario;
    exact = other.exact;
    buffers = other.buffers;
    settings = new Settings(command, other.settings.device, buffers.memoriesFor(command));
  }

  private Perftest(Perftest other, Scenario changed) {
    scenario = changed;
    exact = false;
    buffers = other.buffers;
    settings = other.settings;
  }

  /** The same command on hosts that differ only in their times and ceilings. */
  Perftest on(Scenario changed) {
    return new Perftest(this, changed);
  }

  /**
   * perftest keeps payload for a GPU out of CQEs. {@code ib_write_lat} orders strictly, which is
   * charged only on a host whose cost for that is known.
   */
  private static Scenario withPerftestsOwnSettings(
      Scenario plain, Command command, Buffers buffers) {
    ScenarioSource source = plain.source();
    List<String> changes = new ArrayList<>();
    for (int end = 0; end < Testbed.HOSTS.size(); end++) {
      HostGroup group = plain.hosts().get(Testbed.HOSTS.get(end));
      if (group == null) {
        continue;
      }
      String keys = "hosts." + group.name();
      if (buffers.memoriesFor(command).get(end) == MemoryKind.GPU
          && command.program().verb() == PerftestProgram.Verb.SEND
          && group.hardware().adapterValues().has("scatter_to_cqe")) {
        changes.add(keys + ".adapter.scatter_to_cqe=false");
      }
      if (command.alwaysOrdersStrictly()
          && group.hardware().pcie().strictWriteBitsPerSecond() != null) {
        changes.add(keys + ".pcie.relaxed_ordering=false");
      }
    }
    return changes.isEmpty() ? plain : source.withAll(changes).check();
  }

  /** The client's group for 0, and the server's for 1. */
  private HostGroup host(int end) {
    return requireNonNull(scenario.hosts().get(Testbed.HOSTS.get(end)));
  }

  /** The same command with this {@code -s}. Defaults that depend on the size are derived again. */
  public Perftest withSize(int sizeBytes) {
    return with(command().with(Flag.SIZE, sizeBytes));
  }

  /** Other flags on the same hosts and fabric. */
  public Perftest with(Command command) {
    return new Perftest(this, command);
  }

  public Command command() {
    return settings.command;
  }

  public List<Integer> sizes() {
    return settings.sizes;
  }

  /** The client's hardware. */
  public Hardware hardware() {
    return host(0).hardware();
  }

  /** The setup with every default filled in. */
  public Setup setup() {
    FabricSpec fabric = scenario.fabric().given();
    Integer generation = hardware().pcie().generation();
    Integer lanes = hardware().pcie().lanes();
    int ports = settings.has(Flag.DUALPORT) ? 2 : 1;
    int hops =
        switch (fabric.topology()) {
          case DIRECT -> 0;
          case LINKS -> requireNonNull(fabric.links()).size() / ports - 1;
          default -> 1;
        };
    return new Setup(
        settings.device.name(),
        new Setup.Link(settings.device.layer(), scenario.fabric().nominalBitsPerSecond()),
        generation == null || lanes == null ? null : new Setup.Slot(generation, lanes),
        Math.max(0, Math.min(hops, Setup.MAX_HOPS)),
        null,
        List.of(),
        new Buffers(end(0), end(1)));
  }

  private Buffers.End end(int end) {
    MemoryKind memory = settings.memories.get(end);
    GpuSpec gpus = host(end).spec().gpus();
    return new Buffers.End(memory, memory == MemoryKind.GPU && gpus != null ? gpus.path() : null);
  }

  /**
   * Runs one size.
   *
   * @throws RunFailedException if the simulated system fails
   */
  public PerftestRow run(int sizeBytes) {
    boolean whole = exact || hasNoSteadyRate();
    long settlingPs = Math.max(settlingPs(0), settlingPs(1));
    if (settings.measuresLatency()) {
      LatencyRun run = new LatencyRun(scenario, settings, sizeBytes);
      // A tail is made of rare events, which a short run would miss. It would also have too
      // many samples from before the hosts have settled.
      boolean needsAllSamples = (hasJitter() || settlingPs > 0) && !settings.isTimed();
      return whole || needsAllSamples ? run.whole() : run.shortened(settlingPs);
    }
    BandwidthRun run = new BandwidthRun(scenario, settings, sizeBytes);
    return whole ? run.whole() : new SteadyRate(run, settings, sizeBytes, settlingPs).row();
  }

  /** For how long the link to this end's buffer may stay narrow. */
  private long settlingPs(int end) {
    return end(end).crossesSockets() ? host(end).layout().socketLink().widenedPs() : 0;
  }

  /** Warnings about the command and the setup, to print before the table. */
  public List<String> notices() {
    List<String> notices = new ArrayList<>(settings.notices);
    int grantedReads = hardware().model().grantedRdAtomic(settings.outstandingReads);
    if (settings.verb().isReadOrAtomic() && grantedReads != settings.outstandingReads) {
      notices.add(
          Format.format(
              "-o %d is rounded to %d: the driver gives the adapter a power of two",
              settings.outstandingReads, grantedReads));
    }
    ScenarioReview.of(scenario, 0).forEach(finding -> notices.add(finding.text()));
    for (int end = 0; end < Testbed.HOSTS.size(); end++) {
      HostReview.of(host(end), settings.memories.get(end))
          .forEach(finding -> notices.add(finding.text()));
    }
    if (settings.memories.contains(MemoryKind.GPU)
        && command().alwaysOrdersStrictly()
        && !settings.has(Flag.WRITE_WITH_IMM)) {
      notices.add(
          "a real CPU cannot poll a GPU's memory, so ib_write_lat needs --write_with_imm there; this run supposes that it can");
    }
    String fabric = setup().fabricOptions();
    for (HostGroup group : scenario.hosts().values()) {
      String fitted = group.calibration() == null ? null : group.calibration().setup();
      if (fitted != null && !fitted.equals(fabric)) {
        notices.add(
            "the calibration was fitted with "
                + Names.printable(fitted)
                + ", but this run has "
                + fabric);
        break;
      }
    }
    if (!exact && hasNoSteadyRate()) {
      notices.add("with loss or congestion control no rate is steady, so everything is simulated");
    }
    return notices;
  }

  /** Warnings about these rows, to print after the table. */
  public List<String> notices(List<PerftestRow> rows) {
    List<String> notices = new ArrayList<>();
    for (int end = 0; end < Testbed.HOSTS.size(); end++) {
      RowCeilings ceilings =
          new RowCeilings(
              rows, settings.memories.get(end), !host(end).hardware().pcie().relaxedOrdering());
      CeilingReview.of(host(end), scenario.fabric(), ceilings::reach)
          .ifPresent(finding -> notices.add(finding.text()));
    }
    long early = rows.stream().filter(PerftestRow::endedEarly).count();
    if (early > 0) {
      notices.add(
          (rows.size() == 1 ? "the run" : early + " of " + rows.size() + " sizes")
              + " ended early, once the rate was steady; --exact simulates every message");
    }
    String lossy =
        rows.stream()
            .filter(row -> row instanceof BandwidthRow bandwidth && bandwidth.lostMessages() > 0)
            .map(row -> Integer.toString(row.sizeBytes()))
            .collect(Collectors.joining(", "));
    if (!lossy.isEmpty()) {
      notices.add("the server did not receive every message at these sizes: " + lossy);
    }
    return notices;
  }

  private boolean hasJitter() {
    return scenario.hosts().values().stream().anyMatch(group -> group.jitter().isOn());
  }

  private boolean hasNoSteadyRate() {
    return scenario.fabric().given().loss() > 0
        || scenario.fabric().given().congestionControl() != FabricSpec.CongestionControlKind.NONE;
  }
}
