package org.hcasim.lab.workload.goal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.result.workload.ScheduleResult;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.verdict.wording.ExchangeFindings;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Exchange;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.goal.Destinations.Terminal;
import org.hcasim.lab.workload.goal.file.RankSchedule;
import org.hcasim.lab.workload.goal.file.RankSchedule.Verb;
import org.hcasim.lab.workload.kind.GoalKind;
import org.hcasim.lab.workload.spec.message.Op;

/** Connects the ranks of a schedule, and reports on them. */
public final class GoalExchange implements Exchange {
  /** The most send queue entries that a connection asks for by default. */
  private static final int USUAL_SEND_ENTRIES = 1024;

  private static final int LISTED_RANKS = 8;
  private static final int LISTED_OPERATIONS = 3;

  private record Way(int from, Terminal source, int to, Terminal target) {
    Way reversed() {
      return new Way(to, target, from, source);
    }
  }

  /** One direction of a connection, and how many requests it has been given room for. */
  private static final class Direction {
    final Duplex near;
    final Duplex far;
    int entries;

    Direction(Duplex near, Duplex far) {
      this.near = near;
      this.far = far;
    }

    void reserve(Op op) {
      near.reserveSends(op, entries < USUAL_SEND_ENTRIES ? 1 : 0, "schedule");
      entries++;
      far.reserveReceives(op == Op.SEND ? 1 : 0);
    }
  }

  private final Mesh mesh;
  private final List<Rank> ranks = new ArrayList<>();
  private final List<Destinations> destinations;

  /** It does not change during the run. */
  private final Map<Way, Direction> directions = new HashMap<>();

  private final long operations;

  public GoalExchange(Mesh mesh, GoalKind kind) {
    this.mesh = mesh;
    this.destinations = kind.ranks().stream().map(Destinations::new).toList();
    this.operations = kind.ranks().stream().mapToLong(RankSchedule::size).sum();
    mesh.meter.countOperations();
    for (RankSchedule schedule : kind.ranks()) {
      ranks.add(new Rank(mesh, kind.hosts().get(ranks.size()), ranks.size(), schedule));
    }
    for (Rank rank : ranks) {
      connect(rank);
      rank.start(op -> requireNonNull(directions.get(way(rank, op))).near);
    }
  }

  @Override
  public double progress() {
    return 1 - (double) unfinished() / Math.max(1, operations);
  }

  @Override
  public List<Finding> explainStall() {
    List<Rank> stuck = ranks.stream().filter(rank -> rank.unfinished() > 0).toList();
    List<String> waits =
        stuck.stream().limit(LISTED_RANKS).map(GoalExchange::describeWait).toList();
    boolean sends =
        stuck.stream()
            .anyMatch(rank -> rank.open().anyMatch(op -> rank.schedule.verb(op) == Verb.SEND));
    return List.of(
        ExchangeFindings.deadlock(
            mesh.meter.path(),
            waits,
            stuck.size() - waits.size(),
            sends,
            mesh.cluster.engine().nowPs()));
  }

  @Override
  public Optional<WorkloadLimits.Limit> dependencies() {
    KeyChange allEager =
        KeyChange.atLeast(
            mesh.meter.path() + ".eager_limit",
            Unit.SIZE,
            mesh.spec.eagerLimitBytes(),
            mesh.plan.traffic().maxBytes());
    return Optional.of(
        new WorkloadLimits.Limit(
            "each operation of the schedule waits for those that it requires",
            Remedy.list(Remedy.software(allEager))));
  }

  @Override
  public void addResults(WorkloadExtras.Builder extras) {
    List<Double> finishNs =
        ranks.stream()
            .map(
                rank ->
                    rank.finishPs() == Time.NEVER
                        ? Double.NaN
                        : Time.toNs(rank.finishPs() - mesh.spec.startPs()))
            .toList();
    // NaN compares above every number.
    extras.schedule =
        new ScheduleResult(
            ranks.size(), operations, unfinished(), Collections.max(finishNs), finishNs);
  }

  /**
   * A send that nothing receives is the usual cause of a deadlock, and a mistake even without one.
   */
  @Override
  public List<Finding> findings() {
    boolean settled = unfinished() == 0 || mesh.cluster.engine().ranDry();
    List<int[]> sends = ranks.stream().flatMap(Rank::unreceived).toList();
    if (!settled || sends.isEmpty()) {
      return List.of();
    }
    int[] first = Collections.min(sends, Arrays::compare);
    return List.of(
        ExchangeFindings.unreceived(
            mesh.meter.path(),
            sends.size(),
            first[0],
            ranks.get(first[0]).schedule.describe(first[1])));
  }

  private void connect(Rank rank) {
    RankSchedule schedule = rank.schedule;
    for (int op = 0; op < schedule.size(); op++) {
      if (schedule.verb(op) != Verb.SEND || schedule.peer(op) == rank.number) {
        continue;
      }
      Way way = way(rank, op);
      Direction out = directions.get(way);
      if (out == null) {
        Mesh.Ends ends =
            mesh.connect(
                rank.thread(way.source.cpu()),
                way.source.nic(),
                ranks.get(way.to).thread(way.target.cpu()),
                way.target.nic());
        out = new Direction(ends.near(), ends.far());
        directions.put(way, out);
        directions.put(way.reversed(), new Direction(ends.far(), ends.near()));
      }
      out.reserve(Op.SEND);
      if (schedule.amount(op) > mesh.spec.eagerLimitBytes()) {
        Direction back = requireNonNull(directions.get(way.reversed()));
        back.reserve(Op.READ);
        back.reserve(Op.SEND);
      }
    }
  }

  private Way way(Rank rank, int send) {
    int to = rank.schedule.peer(send);
    return new Way(
        rank.number,
        Terminal.of(rank.schedule, send),
        to,
        destinations.get(to).of(rank.number, rank.schedule.tag(send)));
  }

  private long unfinished() {
    return ranks.stream().mapToLong(Rank::unfinished).sum();
  }

  private static String describeWait(Rank rank) {
    long more = rank.open().count() - LISTED_OPERATIONS;
    return "Rank %s waits for %s%s."
        .formatted(
            rank.number,
            rank.open()
                .limit(LISTED_OPERATIONS)
                .mapToObj(rank.schedule::describe)
                .collect(Collectors.joining(" and ")),
            more > 0 ? " and " + more + " more" : "");
  }
}
