package org.hcasim.lab.workload.operations;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.Finding;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.verdict.wording.ExchangeFindings;
import org.hcasim.lab.verdict.wording.NoEffect;
import org.hcasim.lab.verdict.wording.WorkloadFindings;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Exchange;
import org.hcasim.lab.workload.exchange.Incoming;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Reactor;
import org.hcasim.lab.workload.kind.OperationsKind;
import org.hcasim.lab.workload.kind.Traffic;
import org.hcasim.lab.workload.meter.OperationMeter;
import org.hcasim.lab.workload.operations.script.Cast;
import org.hcasim.lab.workload.operations.script.Move;
import org.hcasim.lab.workload.operations.script.Script;
import org.hcasim.lab.workload.spec.ArrivalSpec;
import org.hcasim.lab.workload.spec.Pattern;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.stream.Arrivals;

/**
 * Gives each connection between a caller and its callee a {@link Player} on every host that takes
 * part. A host assigns such connections to its threads in turn.
 */
public final class OperationsExchange implements Exchange {
  /** Two threads share the connection to a third host among all their operations with this QP. */
  private record SharedQp(Reactor near, Reactor far, int qp) {}

  private final Mesh mesh;
  private final WorkloadSpec spec;
  private final OperationsKind kind;
  private final OperationMeter meter;
  private final long perChannel;

  /** By channel and party. It does not change during the run. */
  private final List<Map<Integer, Player>> players = new ArrayList<>();

  private final Map<Host, List<Caller>> callers = new LinkedHashMap<>();
  private final Map<Host, List<Reactor>> servers = new HashMap<>();
  private final Map<Host, Integer> calledCounts = new HashMap<>();
  private final Map<Host, Integer> servedCounts = new HashMap<>();
  private final Map<SharedQp, Mesh.Ends> sharedQps = new HashMap<>();

  public OperationsExchange(Mesh mesh, OperationsKind kind) {
    this.mesh = mesh;
    this.spec = mesh.spec;
    this.kind = kind;
    this.meter = mesh.meter.countOperations();
    long perPair = kind.calls().traffic().messages().values().iterator().next();
    this.perChannel = perPair == Traffic.ENDLESS ? perPair : perPair / spec.qps();
    requireNonNull(spec.operations()).keySet().forEach(meter::declare);
    for (OperationsKind.Staging staging : kind.stagings().values()) {
      for (int qp = 0; qp < spec.qps(); qp++) {
        addChannel(staging, qp);
      }
    }
    startCallers();
  }

  @Override
  public double progress() {
    return spec.durationPs() == null
        ? meter.ended() / ((double) perChannel * players.size())
        : mesh.plan.shareOfDuration(mesh.cluster.engine().nowPs());
  }

  @Override
  public List<Finding> explainStall() {
    return List.of(
        ExchangeFindings.untakenMessage(
            mesh.meter.path(), meter.begun() - meter.ended(), mesh.cluster.engine().nowPs()));
  }

  @Override
  public void addResults(WorkloadExtras.Builder extras) {
    extras.operations = meter.results(mesh.meter.durationPs());
  }

  @Override
  public List<Finding> findings() {
    WorkloadFindings findings = new WorkloadFindings(mesh.meter.path());
    int calling = mesh.mostThreads(Reactor.Duty.CALLS);
    if (calling < spec.threads()) {
      findings.threadsCut(calling);
    }
    int serving = mesh.mostThreads(Reactor.Duty.SERVES);
    if (serving < mesh.plan.receiverThreads() && mesh.plan.receiverThreads() != spec.threads()) {
      findings.receiverThreadsCut(serving);
    }
    int most = mostConnectionsOfThread();
    if (spec.threadDepth() != null && spec.threadDepth() > (long) spec.depth() * most) {
      findings.noEffect("thread_depth", NoEffect.DEPTH_IS_LOWER);
    }
    if (most == 1
        && mesh.plan.qpOrder() == WorkloadSpec.QpOrder.RANDOM
        && spec.pattern() != Pattern.RANDOM) {
      findings.noEffect("qp_order", NoEffect.NO_CHOICE_OF_QP);
    }
    return findings.list();
  }

  private void addChannel(OperationsKind.Staging staging, int qp) {
    List<Host> hosts = staging.hosts();
    Map<Integer, Player> cast = new HashMap<>(4);
    Caller caller =
        inTurn(hosts.get(Cast.CALLER), callers, calledCounts, spec.threads(), this::newCaller);
    Function<Integer, Player> newPlayer =
        party -> {
          Reactor thread =
              party == Cast.CALLER
                  ? caller.thread
                  : inTurn(
                      hosts.get(party),
                      servers,
                      servedCounts,
                      mesh.plan.receiverThreads(),
                      this::newServer);
          return new Player(mesh, thread, party, staging.scripts(), kind.names());
        };
    Player calling = cast.computeIfAbsent(Cast.CALLER, newPlayer);
    Player called = cast.computeIfAbsent(Cast.CALLEE, newPlayer);
    Mesh.Ends own = mesh.connect(calling.thread, called.thread);
    calling.ends.put(Cast.CALLEE, own.near());
    called.ends.put(Cast.CALLER, own.far());
    for (Script script : staging.scripts()) {
      for (Move move : script.moves()) {
        Player by = cast.computeIfAbsent(move.by(), newPlayer);
        Player to = cast.computeIfAbsent(move.to(), newPlayer);
        if (move.by() != move.to() && !by.ends.containsKey(move.to())) {
          Mesh.Ends shared =
              sharedQps.computeIfAbsent(
                  new SharedQp(by.thread, to.thread, qp), key -> mesh.connect(key.near, key.far));
          by.ends.put(move.to(), shared.near());
          to.ends.put(move.by(), shared.far());
        }
      }
    }
    reserve(staging.scripts(), cast);
    caller.add(players.size(), calling, perChannel);
    players.add(cast);
  }

  /**
   * Each end gets room for a window of the operation that posts most on it. That is doubled, since
   * an operation can end before its last completions are polled and its receives posted again.
   */
  private void reserve(List<Script> scripts, Map<Integer, Player> cast) {
    long windows = Math.min(2L * spec.depth(), perChannel);
    Map<Duplex, Integer> most = new HashMap<>();
    for (Script script : scripts) {
      Map<Duplex, Integer> counts = new HashMap<>();
      for (Move move : script.moves()) {
        Op op = move.spec().op();
        if (op == null) {
          continue;
        }
        Duplex near = requireNonNull(requireNonNull(cast.get(move.by())).ends.get(move.to()));
        int count = counts.merge(near, 1, Integer::sum);
        boolean isMost = count > most.getOrDefault(near, 0);
        most.merge(near, count, Math::max);
        near.reserveSends(op, isMost ? windows : 0, move.key() + ".op");
        if (op.consumesReceive()) {
          requireNonNull(requireNonNull(cast.get(move.to())).ends.get(move.by()))
              .reserveReceives(move.to() == Cast.CALLER ? windows : perChannel);
        }
      }
    }
  }

  private void startCallers() {
    ArrivalSpec arrival = spec.arrival();
    double perSecond = arrival == null ? 0 : arrival.offeredPerSecond(this::meanBytes);
    callers.forEach(
        (host, threads) -> {
          for (int i = 0; i < threads.size(); i++) {
            double share =
                (double) threads.get(i).connections() / calledCounts.getOrDefault(host, 1);
            threads
                .get(i)
                .start(
                    arrival == null
                        ? null
                        : new Arrivals(
                            arrival,
                            perSecond * share,
                            spec.startPs(),
                            (double) i / threads.size(),
                            stream("arrivals", host, i)));
          }
        });
    if (spec.durationPs() != null) {
      mesh.meter.offerUntil(mesh.plan.deadlinePs());
    }
  }

  private double meanBytes() {
    return new OperationMix(kind, mesh.cluster.random().stream("mean size"))
        .meanBytes(kind.stagings().values().iterator().next().scripts());
  }

  private Caller newCaller(Host host) {
    int number = callers.getOrDefault(host, List.of()).size();
    Reactor thread = mesh.newThread(host, Reactor.Duty.CALLS);
    thread.onMessage(this::receive);
    return new Caller(
        mesh,
        thread,
        new OperationMix(kind, stream("operations", host, number)),
        mesh.plan.qpOrder() == WorkloadSpec.QpOrder.RANDOM ? stream("order", host, number) : null);
  }

  private Reactor newServer(Host host) {
    Reactor thread = mesh.newThread(host, Reactor.Duty.SERVES);
    thread.onMessage(this::receive);
    return thread;
  }

  private void receive(Incoming message) {
    Player.Cue cue = (Player.Cue) requireNonNull(message.header());
    requireNonNull(players.get(cue.call().channel()).get(cue.move().to()))
        .receive(cue, message.path());
  }

  private UniformRandomProvider stream(String what, Host host, int thread) {
    return mesh.cluster.random().stream(
        what + " of " + mesh.plan.name() + " at " + host.name() + " thread " + thread);
  }

  private int mostConnectionsOfThread() {
    return callers.values().stream()
        .flatMap(List::stream)
        .mapToInt(Caller::connections)
        .max()
        .orElse(0);
  }

  /**
   * The host's next thread of at most {@code most}, each of which is made when it is first used.
   */
  private static <T> T inTurn(
      Host host,
      Map<Host, List<T>> threads,
      Map<Host, Integer> uses,
      int most,
      Function<Host, T> make) {
    int index = (uses.merge(host, 1, Integer::sum) - 1) % most;
    List<T> ofHost = threads.computeIfAbsent(host, same -> new ArrayList<>());
    if (index == ofHost.size()) {
      ofHost.add(make.apply(host));
    }
    return ofHost.get(index);
  }
}
