package org.hcasim.lab.workload.operations;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableLongArray;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.lab.result.workload.Stage;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Outgoing;
import org.hcasim.lab.workload.exchange.Reactor;
import org.hcasim.lab.workload.meter.CriticalPath;
import org.hcasim.lab.workload.meter.OperationMeter;
import org.hcasim.lab.workload.meter.WorkloadEnd;
import org.hcasim.lab.workload.operations.script.Cast;
import org.hcasim.lab.workload.operations.script.Move;
import org.hcasim.lab.workload.operations.script.Script;
import org.hcasim.lab.workload.spec.message.Op;

/** One party's part in the operations of one connection between a caller and its callee. */
final class Player {
  /**
   * What a message of an operation tells its receiver.
   *
   * @param startPs when the sender began the move
   * @param stepsPs the times of the steps that the sender knows to have ended
   */
  record Cue(Invocation call, Move move, long startPs, ImmutableLongArray stepsPs) {}

  /** What this party has learnt of one operation. */
  private static final class Knowledge {
    final long[] stepsPs;
    final int[] seenOfRound;
    int seen;

    Knowledge(int steps, int rounds) {
      stepsPs = new long[steps];
      seenOfRound = new int[rounds];
    }

    void took(int step, long timePs) {
      stepsPs[step] = Math.max(stepsPs[step], timePs);
    }
  }

  final Reactor thread;

  /** Its connections to the other parties, by party. */
  final Map<Integer, Duplex> ends = new HashMap<>(2);

  /** Runs when this party has no more to learn of an operation. */
  Runnable onRetired = () -> {};

  private final int party;
  private final List<Script> scripts;
  private final List<String> names;
  private final OperationMeter.Recorder recorder;
  private final WorkloadEnd end;
  private final Map<Long, Knowledge> underWay = new HashMap<>(2);

  Player(Mesh mesh, Reactor thread, int party, List<Script> scripts, List<String> names) {
    this.thread = thread;
    this.party = party;
    this.scripts = scripts;
    this.names = names;
    this.recorder = mesh.meter.operations().recorder(thread.host);
    this.end = mesh.end;
  }

  /** For the caller. The workload goes on until the operation has ended and been retired. */
  void begin(Invocation call, long duePs) {
    end.expect(2);
    recorder.begin();
    play(
        call,
        0,
        CriticalPath.from(duePs).until(thread.nowPs(), Stage.OFFERED_WAIT),
        knowledge(call));
  }

  void receive(Cue cue, CriticalPath path) {
    Script script = scripts.get(cue.call.kind());
    if (script.awaited(cue.move.round(), party) == 0) {
      return;
    }
    Knowledge known = knowledge(cue.call);
    for (int step = 0; step < known.stepsPs.length; step++) {
      known.took(step, cue.stepsPs.get(step));
    }
    script.coveredBy(cue.move).forEach(step -> known.took(step, path.endPs() - cue.startPs));
    ended(cue.call, cue.move, cue.startPs, path);
  }

  private void play(Invocation call, int round, CriticalPath path, Knowledge known) {
    Script script = scripts.get(call.kind());
    boolean waits = script.awaited(round, party) > 0;
    long startPs = path.endPs();
    for (Move move : script.movesOf(round, party)) {
      long amount = call.amounts().get(move.step());
      Op op = move.spec().op();
      if (op == null) {
        Stage stage = party == Cast.CALLER ? Stage.POST : Stage.RESPONDER;
        Runnable done = () -> ended(call, move, startPs, path.until(thread.nowPs(), stage));
        if (move.spec().compute() != null) {
          thread.compute(amount, null, done);
        } else {
          thread.at(startPs + amount, done);
        }
        continue;
      }
      Outgoing request = new Outgoing(op, amount).after(path);
      if (op.consumesReceive()) {
        request.carrying(new Cue(call, move, startPs, ImmutableLongArray.copyOf(known.stepsPs)));
      }
      if (waits) {
        request.onCompleted(longer -> ended(call, move, startPs, longer));
      }
      requireNonNull(ends.get(move.to())).post(request);
    }
  }

  /** The last move of a round that this party learns of is the one on the critical path. */
  private void ended(Invocation call, Move move, long startPs, CriticalPath path) {
    Script script = scripts.get(call.kind());
    Knowledge known = knowledge(call);
    known.took(move.step(), path.endPs() - startPs);
    int round = move.round();
    if (++known.seenOfRound[round] == script.awaited(round, party)) {
      play(call, round + 1, path, known);
      if (script.endsWith(round, party)) {
        recorder.end(
            names.get(call.kind()),
            path,
            OperationMix.bytes(call, script),
            OperationMix.replyBytes(call, script),
            known.stepsPs);
        end.finishOne(thread.nowPs());
      }
    }
    if (++known.seen == script.awaitedInAll(party)) {
      underWay.remove(call.number());
      onRetired.run();
      if (party == Cast.CALLER) {
        end.finishOne(thread.nowPs());
      }
    }
  }

  private Knowledge knowledge(Invocation call) {
    return underWay.computeIfAbsent(
        call.number(),
        number -> new Knowledge(call.amounts().length(), scripts.get(call.kind()).rounds()));
  }
}
