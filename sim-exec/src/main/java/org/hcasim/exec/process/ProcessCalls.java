package org.hcasim.exec.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.channel.Channel;
import org.hcasim.exec.channel.Proc;

/** The runtime's calls about the start and end of processes and threads, and their signals. */
final class ProcessCalls {
  /** Each takes two descriptors of the simulator's and a real thread, so a fork loop must end. */
  private static final int MAX_THREADS = 4096;

  private ProcessCalls() {}

  static void define(Turns turns) {
    turns.define("new_id", ProcessCalls::newId);
    turns.define("cloned", ProcessCalls::cloned);
    turns.define("signalled", ProcessCalls::signalled);
    turns.define("real_id", (thread, call) -> turns.ids.realOf((int) call.get64()));
    turns.define("simulated_id", (thread, call) -> turns.ids.simulatedOf((int) call.get64()));
    turns.define(
        "thread_exits",
        (thread, call) -> {
          thread.willExit(call.get64());
          return 0;
        });
    turns.define(
        "notice",
        (thread, call) -> {
          thread.process.notice(call.getText());
          return 0;
        });
  }

  private static long newId(RealThread thread, CurrentCall call) {
    Turns turns = thread.process.program.turns;
    if (turns.threads.size() >= MAX_THREADS) {
      thread.process.notice("got EAGAIN: a run may have " + MAX_THREADS + " threads at once.");
      return -Errnos.EAGAIN;
    }
    return turns.ids.next();
  }

  /** The child exists already, so the simulator never waits for one that does not. */
  private static long cloned(RealThread thread, CurrentCall call) {
    RealProcess parent = thread.process;
    Program program = parent.program;
    int id = (int) call.get64();
    int realId = (int) call.get64();
    try {
      if (call.get64() == 0) {
        RealProcess.join(program, id, new Proc(realId), null);
        return id;
      }
      program.turns.ids.pair(id, realId);
      Channel channel =
          program.turns.switchboard.accept(id, parent.proc, realId, program.patienceNs());
      if (channel != null) {
        parent.addThread(channel);
      }
      return id;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The target is a real id, or minus that of a group, or 0 for the caller's group. */
  private static long signalled(RealThread thread, CurrentCall call) {
    int target = (int) call.get64();
    boolean isKill = call.get64() != 0;
    List<RealThread> threads = List.copyOf(thread.process.program.turns.threads);
    threads.forEach(each -> each.tell(CallWait.SIGNAL));
    thread.process.program.turns.announceIo();
    int group = target == 0 ? thread.process.proc.group() : -target;
    for (RealProcess process : threads.stream().map(each -> each.process).distinct().toList()) {
      if (isKill && (process.proc.pid() == target || process.proc.group() == group)) {
        try {
          process.died();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return 0;
  }
}
