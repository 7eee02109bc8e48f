package org.hcasim.exec.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.exec.call.EventFd;
import org.hcasim.exec.call.ProcessMemory;
import org.hcasim.exec.call.ProgramHost;
import org.hcasim.exec.call.ProgramProcess;
import org.hcasim.exec.channel.Channel;
import org.hcasim.exec.channel.Proc;
import org.hcasim.exec.channel.SilenceException;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.verbs.Context;
import org.jspecify.annotations.Nullable;

/** A real process, from its start or its {@code exec} until its end or its next {@code exec}. */
final class RealProcess implements ProgramProcess {
  final Program program;
  final int id;
  final Proc proc;
  final List<RealThread> threads = new ArrayList<>();
  final Set<EventPipe> eventPipes = new LinkedHashSet<>();
  long timerPs = Time.NEVER;
  private final RealMemory memory;
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();

  private RealProcess(Program program, int id, Proc proc) throws IOException {
    this.program = program;
    this.id = id;
    this.proc = proc;
    this.memory = new RealMemory(proc, () -> tellThreads(CallWait.MEMORY));
  }

  /**
   * Waits for a new process to connect, and makes its first thread a simulated one.
   *
   * @param former what it was before its {@code exec}
   */
  static void join(Program program, int id, Proc proc, @Nullable RealProcess former)
      throws IOException {
    Turns turns = program.turns;
    turns.ids.pair(id, proc.pid());
    Channel channel;
    try {
      channel = turns.switchboard.accept(id, proc, proc.pid(), program.patienceNs());
    } catch (SilenceException silence) {
      program.kill(
          "was killed: it runs a program that does not load hcasim's library, such as a statically"
              + " linked one");
      return;
    }
    if (channel == null) {
      if (former != null) {
        program.notice(
            "ran a program that did not load hcasim's library, such as a statically linked one."
                + " That program ran outside the simulation.");
      }
      announceEnd(program, id);
      return;
    }
    RealProcess process = new RealProcess(program, id, proc);
    program.processes.add(process);
    process.addThread(channel);
  }

  void addThread(Channel channel) {
    RealThread thread = new RealThread(this, channel, host().host().processor().nowPs());
    threads.add(thread);
    program.host.threads.add(thread);
    program.turns.threads.add(thread);
  }

  void tellThreads(int kind) {
    for (int i = 0; i < threads.size(); i++) {
      threads.get(i).tell(kind);
    }
  }

  /**
   * A thread's channel has closed.
   *
   * @param joinAddress null unless the thread had said that it alone would exit
   */
  void threadEnded(RealThread thread, @Nullable Long joinAddress) throws IOException {
    if (joinAddress != null && threads.size() > 1) {
      remove(thread);
      program.turns.futexes.wake(this, joinAddress, false, Integer.MAX_VALUE);
      // It may have been the one that watched the timers, or was to take a signal.
      tellThreads(CallWait.SIGNAL);
    } else if (thread.channel.isInExec()) {
      end();
      join(program, id, proc, this);
      program.turns.announceIo();
    } else {
      died();
    }
  }

  /** It has exited, crashed or been killed. */
  void died() throws IOException {
    proc.awaitEnd();
    end();
    announceEnd(program, id);
  }

  private static void announceEnd(Program program, int id) throws IOException {
    program.host.threads.forEach(thread -> thread.tell(CallWait.SIGNAL));
    program.turns.announceIo();
    program.processEnded(id);
  }

  void killFor(boolean wasAsleep) {
    String time = Format.time(program.launch().patiencePs()) + " of real time";
    program.kill(
        wasAsleep
            ? "was killed: it blocked for " + time + " in a call that hcasim does not simulate"
            : "was killed: it ran for "
                + time
                + " without a call that lets simulated time pass. It spins for ever, or needs a"
                + " higher real_time_limit");
  }

  /** Takes it out of the simulation. */
  void end() {
    try {
      for (RealThread thread : List.copyOf(threads)) {
        remove(thread);
      }
      while (!cleanUps.isEmpty()) {
        cleanUps.pop().run();
      }
      release();
      program.processes.remove(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes the simulator's descriptors for it. */
  void release() throws IOException {
    memory.close();
    List.copyOf(eventPipes).forEach(EventPipe::close);
    for (RealThread thread : threads) {
      thread.channel.close();
    }
  }

  private void remove(RealThread thread) throws IOException {
    threads.remove(thread);
    program.host.threads.remove(thread);
    program.turns.threads.remove(thread);
    program.turns.futexes.leave(thread);
    thread.end();
  }

  @Override
  public ProgramHost host() {
    return program.host.files;
  }

  @Override
  public ProcessMemory memory() {
    return memory;
  }

  @Override
  public Context open(Adapter adapter, AddressSpace space) {
    return program.owner.open(program, adapter, space);
  }

  @Override
  public EventFd eventFd(int descriptor) {
    return new EventPipe(this, descriptor);
  }

  @Override
  public void onExit(Runnable cleanUp) {
    cleanUps.push(cleanUp);
  }

  @Override
  public void notice(String text) {
    program.notice(text);
  }
}
