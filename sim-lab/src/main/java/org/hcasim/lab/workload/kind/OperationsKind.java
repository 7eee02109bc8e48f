package org.hcasim.lab.workload.kind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.operations.script.Cast;
import org.hcasim.lab.workload.operations.script.Move;
import org.hcasim.lab.workload.operations.script.Script;
import org.hcasim.lab.workload.spec.OperationSpec;
import org.hcasim.lab.workload.spec.StepSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;

/**
 * Named protocols of steps, between the pairs of hosts that the pattern gives.
 *
 * @param calls who calls whom, and how often
 * @param names the operations whose share is above 0
 * @param traffic each pair of hosts of which the first posts to the second
 */
public record OperationsKind(
    StreamKind calls, List<String> names, Map<Pair, Staging> stagings, Traffic traffic)
    implements ExchangeKind {
  /** The most moves, over all operations and all pairs of caller and callee. */
  public static final long MAX_MOVES = 20_000_000;

  private static final Set<String> KEYS =
      Set.of(
          "operations",
          "to",
          "shift",
          "peers",
          "messages_per_qp",
          "duration",
          "warmup",
          "qps",
          "threads",
          "qp_order",
          "depth",
          "thread_depth",
          "arrival",
          "receiver.threads",
          "receiver.completion");

  private static final String IN_STEPS = "whose steps say what is done";

  /** The hosts of one pair's operations, by party, and a script for each of {@link #names}. */
  public record Staging(List<Host> hosts, List<Script> scripts) {}

  static OperationsKind of(String name, WorkloadSpec spec, Cluster cluster, long maxFlows) {
    ExchangeKeys.check(
        spec, "operations", KEYS, Map.of("op", IN_STEPS, "size", IN_STEPS, "rpc", IN_STEPS));
    // By name, so that a tool that sorts the file's keys changes no random draw.
    Map<String, OperationSpec> operations = new TreeMap<>(requireNonNull(spec.operations()));
    checkNames(operations);
    StreamKind calls = StreamKind.of(name, spec, cluster, maxFlows);
    // Each step is at least one move, so most that are too large are refused before any is made.
    checkMoves(stepsOf(operations.values()).count() * calls.traffic().messages().size());
    Map<Pair, Staging> stagings = new LinkedHashMap<>();
    Map<List<Move>, Script> scripts = new HashMap<>();
    Map<Pair, Long> posting = new LinkedHashMap<>();
    long moveCount = 0;
    int mostMoves = 0;
    for (Pair pair : calls.traffic().messages().keySet()) {
      Cast cast = new Cast(cluster, pair.from(), pair.to());
      List<Script> ofPair = new ArrayList<>();
      posting.put(pair, Traffic.ENDLESS);
      for (Map.Entry<String, OperationSpec> operation : operations.entrySet()) {
        List<Move> moves =
            Script.moves("operations." + operation.getKey(), operation.getValue(), cast);
        moveCount += moves.size();
        mostMoves = Math.max(mostMoves, moves.size());
        checkMoves(moveCount);
        // One with no share is checked all the same, since a study may give it one.
        Script script = scripts.computeIfAbsent(moves, same -> new Script(moves, cast));
        if (operation.getValue().share() > 0) {
          ofPair.add(script);
          moves.stream()
              .filter(move -> move.by() != move.to())
              .map(move -> new Pair(cast.hosts().get(move.by()), cast.hosts().get(move.to())))
              .forEach(each -> posting.put(each, Traffic.ENDLESS));
        }
      }
      stagings.put(pair, new Staging(cast.hosts(), ofPair));
    }
    Participants.checkFlows((long) posting.size() * spec.qps(), maxFlows);
    BadKeyException.check(
        spec.arrival() != null || begunAtOnce(spec, calls) * mostMoves <= MAX_MOVES,
        "depth",
        "the operations in flight times the steps of the longest are past the limit of %s; lower depth, qps or thread_depth"
            .formatted(MAX_MOVES));
    Map<String, OperationSpec> drawn = Maps.filterValues(operations, each -> each.share() > 0);
    return new OperationsKind(
        calls, List.copyOf(drawn.keySet()), stagings, traffic(posting, drawn.values()));
  }

  /** The operations that a closed loop begins at its start. */
  private static double begunAtOnce(WorkloadSpec spec, StreamKind calls) {
    Map<Pair, Long> messages = calls.traffic().messages();
    double windows =
        messages.values().stream()
            .mapToDouble(all -> Math.min(all, (long) spec.qps() * spec.depth()))
            .sum();
    long threads = messages.keySet().stream().map(Pair::from).distinct().count() * spec.threads();
    return spec.threadDepth() == null
        ? windows
        : Math.min(windows, (double) threads * spec.threadDepth());
  }

  /**
   * Whether each operation with a message ends in one to its caller, who so cannot outrun the
   * others.
   */
  public boolean answersEveryCall() {
    return stagings.values().iterator().next().scripts().stream()
        .map(script -> script.moves().stream().filter(move -> move.spec().isMessage()).toList())
        .allMatch(
            messages ->
                messages.isEmpty() || messages.get(messages.size() - 1).to() == Cast.CALLER);
  }

  /** The operation with this index in {@link #names}. */
  public OperationSpec operation(int index) {
    return requireNonNull(requireNonNull(calls.spec().operations()).get(names.get(index)));
  }

  @Override
  public Set<String> keys() {
    return Sets.union(Sets.difference(calls.keys(), Set.of("op", "size")), Set.of("depth"));
  }

  @Override
  public boolean takes(String key) {
    return ExchangeKeys.includes(KEYS, key);
  }

  @Override
  public void fillDefaults(ObjectNode keys) {
    calls.fillDefaults(keys);
    keys.remove(List.of("op", "size"));
  }

  private static void checkMoves(long count) {
    BadKeyException.check(
        count <= MAX_MOVES,
        "operations",
        "steps times pairs of hosts are past the limit of " + MAX_MOVES);
  }

  private static Stream<StepSpec> stepsOf(Collection<OperationSpec> operations) {
    return operations.stream()
        .flatMap(operation -> operation.steps().stream())
        .flatMap(group -> group.steps().stream());
  }

  private static void checkNames(Map<String, OperationSpec> operations) {
    BadKeyException.check(
        operations.values().stream().anyMatch(each -> each.share() > 0),
        "operations",
        "give at least one operation, with a share above 0");
    BadKeyException.check(
        operations.size() <= OperationSpec.MAX_NAMES,
        "operations",
        operations.size() + " operations are past the limit of " + OperationSpec.MAX_NAMES);
    operations.keySet().forEach(OperationSpec::checkName);
  }

  private static Traffic traffic(Map<Pair, Long> posting, Collection<OperationSpec> operations) {
    List<StepSpec> requests = stepsOf(operations).filter(step -> step.op() != null).toList();
    Set<Op> ops = EnumSet.noneOf(Op.class);
    requests.forEach(step -> ops.add(requireNonNull(step.op())));
    return new Traffic(
        posting,
        ops,
        requests.stream().mapToLong(step -> step.bytes().minBytes()).min().orElse(0),
        requests.stream().mapToLong(step -> step.bytes().maxBytes()).max().orElse(0));
  }
}
