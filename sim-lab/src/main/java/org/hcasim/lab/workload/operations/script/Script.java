package org.hcasim.lab.workload.operations.script;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.lab.workload.spec.OperationSpec;
import org.hcasim.lab.workload.spec.StepGroup;
import org.hcasim.lab.workload.spec.StepSpec;
import org.hcasim.lab.workload.spec.message.Op;

/**
 * One operation as the moves of a {@link Cast}, with what each party waits for.
 *
 * <p>A party learns that a move has ended from its own completion or timer, or by polling the
 * move's message. It begins its moves of a round when it has learnt all that it can of the round
 * before. The script holds no host, so pairs of hosts can share it.
 */
public final class Script {
  /** The most moves in one operation. */
  public static final int MAX_MOVES = 4096;

  private record Turn(int round, int party) {}

  private final List<Move> moves;
  private final int lastRound;
  private final Map<Turn, List<Move>> movesOfTurn = new LinkedHashMap<>();

  /** For each party that waits for a round, how many events that takes. */
  private final Map<Turn, Integer> awaited = new HashMap<>();

  private final Map<Integer, Integer> eventsOfParty = new HashMap<>();

  /** For a message, the steps of the writes that its receiver learns of through it. */
  private final IdentityHashMap<Move, List<Integer>> covered = new IdentityHashMap<>();

  private int finisher;

  /** Throws {@link BadKeyException}, with the step, if the moves cannot be played. */
  public Script(List<Move> moves, Cast cast) {
    this.moves = moves;
    this.lastRound = moves.get(moves.size() - 1).round();
    List<List<Move>> rounds = new ArrayList<>();
    for (Move move : moves) {
      if (move.round() == rounds.size()) {
        rounds.add(new ArrayList<>());
      }
      rounds.get(move.round()).add(move);
      movesOfTurn
          .computeIfAbsent(new Turn(move.round(), move.by()), t -> new ArrayList<>())
          .add(move);
    }
    for (Move move : rounds.get(0)) {
      if (move.by() != Cast.CALLER) {
        throw noTurn(move, cast);
      }
    }
    for (int round = 0; round < lastRound; round++) {
      handOver(rounds.get(round), rounds.get(round + 1), cast);
    }
    finish(rounds.get(lastRound));
    // The caller keeps the operation in its window for as long as it can learn of it.
    await(
        Lists.reverse(rounds).stream()
            .filter(round -> round.stream().anyMatch(move -> sees(Cast.CALLER, move)))
            .findFirst()
            .orElseThrow(),
        Cast.CALLER);
  }

  /** The moves of an operation, whose path within the workload is {@code key}. */
  public static List<Move> moves(String key, OperationSpec operation, Cast cast) {
    List<Move> moves = new ArrayList<>();
    int step = 0;
    for (int round = 0; round < operation.steps().size(); round++) {
      StepGroup group = operation.steps().get(round);
      for (int i = 0; i < group.steps().size(); i++, step++) {
        StepSpec spec = group.steps().get(i);
        String path = key + ".steps[" + round + "]" + (group.listed() ? "[" + i + "]" : "");
        for (int by : cast.select(spec.by(), path + ".by")) {
          for (int to : targets(spec, by, path, cast)) {
            moves.add(new Move(round, step, path, spec, by, to));
          }
          BadKeyException.check(
              moves.size() <= MAX_MOVES,
              path,
              "with each host and target counted, the operation is past the limit of "
                  + MAX_MOVES
                  + " steps");
        }
      }
    }
    return moves;
  }

  public List<Move> moves() {
    return moves;
  }

  /** What a party does in a round; nothing after the last round. */
  public List<Move> movesOf(int round, int party) {
    return movesOfTurn.getOrDefault(new Turn(round, party), List.of());
  }

  /** How many moves of a round a party waits for; 0 if it does not wait for that round. */
  public int awaited(int round, int party) {
    return awaited.getOrDefault(new Turn(round, party), 0);
  }

  /** How many moves a party waits for in all. */
  public int awaitedInAll(int party) {
    return eventsOfParty.getOrDefault(party, 0);
  }

  /** The steps of the writes that are in place when this message is polled. */
  public List<Integer> coveredBy(Move message) {
    return covered.getOrDefault(message, List.of());
  }

  /** Whether the operation has ended when this party has learnt of this round. */
  public boolean endsWith(int round, int party) {
    return round == lastRound && party == finisher;
  }

  public int rounds() {
    return lastRound + 1;
  }

  private static List<Integer> targets(StepSpec spec, int by, String path, Cast cast) {
    if (spec.op() == null) {
      return List.of(by);
    }
    if (spec.to() == null) {
      BadKeyException.check(
          by <= Cast.CALLEE, path, "a step by a third host needs to: caller, callee or hosts");
      return List.of(by == Cast.CALLER ? Cast.CALLEE : Cast.CALLER);
    }
    List<Integer> others =
        cast.select(spec.to(), path + ".to").stream().filter(party -> party != by).toList();
    BadKeyException.check(
        !others.isEmpty(),
        path + ".to",
        cast.hosts().get(by).name() + " would post to itself, and there is no loopback");
    return others;
  }

  private void handOver(List<Move> round, List<Move> next, Cast cast) {
    Set<Integer> actors = new LinkedHashSet<>();
    for (Move move : next) {
      if (actors.add(move.by())) {
        if (round.stream().noneMatch(before -> sees(move.by(), before))) {
          throw noTurn(move, cast);
        }
        await(round, move.by());
      }
    }
    for (Move move : round) {
      if (!actors.contains(move.by())
          && !(actors.contains(move.to()) && knows(move.to(), move, round))) {
        throw new BadKeyException(
            move.key(),
            "%s does the next step, and cannot learn that %s has ended this one. Give it a place of its own, before the message that hands the turn over"
                .formatted(cast.name(next.get(0).by()), cast.name(move.by())));
      }
    }
  }

  /** The receiver of the last message ends the operation if it can, and otherwise the sender. */
  private void finish(List<Move> round) {
    Move last = round.get(round.size() - 1);
    finisher =
        Stream.concat(round.stream().map(Move::to), round.stream().map(Move::by))
            .distinct()
            .filter(party -> round.stream().allMatch(move -> knows(party, move, round)))
            .findFirst()
            .orElseThrow(
                () ->
                    new BadKeyException(
                        last.key(),
                        "several hosts end the operation, and none learns that all have. Add a step in which they send to one of them"));
    await(round, finisher);
  }

  private void await(List<Move> round, int party) {
    int events = (int) round.stream().filter(move -> sees(party, move)).count();
    if (awaited.put(new Turn(round.get(0).round(), party), events) != null) {
      return;
    }
    eventsOfParty.merge(party, events, Integer::sum);
    for (Move move : round) {
      if (move.to() == party) {
        cover(move, round)
            .ifPresent(by -> covered.computeIfAbsent(by, m -> new ArrayList<>()).add(move.step()));
      }
    }
  }

  private static boolean sees(int party, Move move) {
    return move.by() == party || (move.to() == party && move.spec().isMessage());
  }

  private static boolean knows(int party, Move move, List<Move> round) {
    return sees(party, move) || (move.to() == party && cover(move, round).isPresent());
  }

  /** RC keeps order, so a write is in place when a message behind it on the same QP is polled. */
  private static Optional<Move> cover(Move write, List<Move> round) {
    return write.spec().op() != Op.WRITE
        ? Optional.empty()
        : round.stream()
            .filter(move -> move.step() > write.step() && move.spec().isMessage())
            .filter(move -> move.by() == write.by() && move.to() == write.to())
            .findFirst();
  }

  private static BadKeyException noTurn(Move move, Cast cast) {
    return new BadKeyException(
        move.key(),
        move.round() == 0
            ? "the caller does the first step; "
                + cast.name(move.by())
                + " acts only after a send or write_imm has reached it"
            : cast.name(move.by())
                + " cannot know that its turn has come: the step before must be its own, or a send or write_imm to it");
  }
}
