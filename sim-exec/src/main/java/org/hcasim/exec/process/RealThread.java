package org.hcasim.exec.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.hcasim.core.Time;
import org.hcasim.exec.channel.Channel;
import org.hcasim.exec.channel.SilenceException;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.Task;
import org.jspecify.annotations.Nullable;

/**
 * A real thread as a simulated one. A step lets it run until its next call, and carries that call
 * out. The call returns in a later step, once its time has passed and its wait is over.
 */
final class RealThread implements Task {
  private static final int MAX_FREE_CALLS = 5000;
  private static final int CALLS_BETWEEN_OUTPUT_CHECKS = 8192;

  private static final String BUSY = "loops without using its adapter or waiting";

  final RealProcess process;
  final Channel channel;
  final VainLoop vainLoop = new VainLoop();
  int lastVainCall;
  private final CpuThread cpuThread;
  private @Nullable CallWait wait;
  private String lastActivity = "is running";

  /** What has happened since the real thread last ran, as the constants of {@link CallWait}. */
  private int news;

  /** When the current wait began, if the thread itself chose how long it lasts. */
  private long delayedSincePs = Time.NEVER;

  /** When the current wait began, if a timeout or a timer can end it. */
  private long timedSincePs = Time.NEVER;

  private long timeoutPs;

  private boolean hasCall;
  private boolean hasEnded;
  private long result;
  private long calls;
  private int freeCalls;
  private long busySinceCpuNs;

  /** Where the thread's id is cleared for {@code pthread_join}, once it has said that it exits. */
  private @Nullable Long joinAddress;

  RealThread(RealProcess process, Channel channel, long startPs) {
    this.process = process;
    this.channel = channel;
    this.cpuThread = process.program.owner.start(process.host().host(), this, startPs);
  }

  @Override
  public Next step(Cpu cpu) {
    try {
      long startPs = cpu.nowPs();
      news |= CallWait.RESUMED;
      while (!hasEnded && !process.program.isStopped()) {
        if (wait != null && !isOver(wait, cpu)) {
          return Next.SPIN;
        } else if (cpu.nowPs() > startPs) {
          freeCalls = 0;
          return Next.AGAIN;
        } else if (hasCall) {
          carryOutCall(cpu);
        } else {
          takeTurn(cpu);
        }
      }
    } catch (SilenceException silence) {
      process.killFor(silence.wasAsleep());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Next.DONE;
  }

  String activity() {
    return wait == null ? lastActivity : wait.activity();
  }

  /** Keeps the current call from returning for a while. */
  void await(CallWait newWait) {
    wait = newWait;
    lastActivity = newWait.activity();
    news &= ~CallWait.RESUMED;
  }

  /** The same for a sleep or a loop on the clock, which begins now. */
  void delay(CallWait newWait, long nowPs) {
    await(newWait);
    delayedSincePs = nowPs;
  }

  /** The same for a wait for something else, which counts as a delay if the clock ends it. */
  void awaitUntil(CallWait newWait, long deadlinePs, long nowPs) {
    await(newWait);
    timedSincePs = nowPs;
    timeoutPs = deadlinePs;
  }

  /** It has made a call that took time, which ends any loop of vain looks. */
  void worked(boolean hasFound, long startPs, long nowPs) {
    long onClockPs = hasFound ? 0 : vainLoop.onClockPs(startPs);
    if (onClockPs > 0) {
      process.program.owner.delayed(cpuThread, onClockPs);
    }
    vainLoop.endByWork(hasFound, nowPs);
  }

  /** Lets others run, when this one makes call after call and none takes any time. */
  void holdAsBusy(long nowPs) {
    long cpuNs = process.proc.cpuTimeNs();
    busySinceCpuNs = vainLoop.isBusy() ? busySinceCpuNs : cpuNs;
    if (cpuNs - busySinceCpuNs > process.program.patienceNs()) {
      process.killFor(false);
      return;
    }
    await(new CallWait(BUSY, CallWait.SIGNAL, nowPs + vainLoop.holdWhenBusyPs(nowPs)));
    process.program.checkOutputSize();
  }

  /** Tells it one of the constants of {@link CallWait}. */
  void tell(int kind) {
    boolean isNew = (news & kind) == 0;
    news |= kind;
    if ((kind & (CallWait.MEMORY | CallWait.IO)) != 0) {
      vainLoop.noteNews();
    }
    if (isNew && wait != null && (wait.endedBy() & kind) != 0) {
      cpuThread.notice();
    }
  }

  void willExit(long tidAddress) {
    joinAddress = tidAddress;
  }

  /** Its real thread is gone. */
  void end() throws IOException {
    hasEnded = true;
    channel.close();
    cpuThread.notice();
  }

  private boolean isOver(CallWait current, Cpu cpu) {
    long endPs = current.endPs(news);
    if ((current.endedBy() & CallWait.SIGNAL) != 0) {
      endPs = Math.min(endPs, process.timerPs);
    }
    if (endPs > cpu.nowPs()) {
      cpu.wakeAt(endPs);
      return false;
    }
    if ((current.endedBy() & CallWait.FUTEX_WAKE) != 0) {
      result = process.program.turns.futexes.leave(this) ? 0 : 1;
    }
    if (timedSincePs != Time.NEVER && Math.min(timeoutPs, process.timerPs) <= cpu.nowPs()) {
      delayedSincePs = timedSincePs;
    }
    timedSincePs = Time.NEVER;
    if (delayedSincePs != Time.NEVER) {
      process.program.owner.delayed(cpuThread, cpu.nowPs() - delayedSincePs);
      delayedSincePs = Time.NEVER;
    }
    wait = null;
    freeCalls = 0;
    return true;
  }

  private void takeTurn(Cpu cpu) throws IOException {
    news = 0;
    hasCall = channel.takeTurn(result, cpu.nowPs());
    process.program.host.announceTurn(this);
    if (!hasCall) {
      process.threadEnded(this, joinAddress);
      return;
    }
    process.timerPs = channel.timerPs();
    int deeds = channel.deeds();
    if ((deeds & Channel.DID_READ_CLOCK) != 0) {
      vainLoop.noteClockRead();
    }
    if ((deeds & Channel.DID_FIRE_TIMER) != 0) {
      process.tellThreads(CallWait.SIGNAL);
    }
    if ((deeds & Channel.DID_IO) != 0) {
      process.program.turns.announceIo();
      vainLoop.endLooks();
    }
    // What it did before this call is no news to the thread itself.
    news = 0;
    pay(Math.min(channel.owedPs(), Time.S * 3600), cpu);
  }

  /** A long time spent on reading the clock is a wait, and must not look like a busy CPU. */
  private void pay(long owedPs, Cpu cpu) {
    if (owedPs >= Time.US) {
      delay(new CallWait("reads the clock in a loop", 0, cpu.nowPs() + owedPs), cpu.nowPs());
    } else if (owedPs > 0) {
      cpu.spend(owedPs);
    }
  }

  private void carryOutCall(Cpu cpu) {
    hasCall = false;
    result = process.program.turns.call.carryOut(this, cpu);
    if (wait == null
        && joinAddress == null
        && channel.number() != Turns.NUMBER_OF
        && ++freeCalls > MAX_FREE_CALLS) {
      holdAsBusy(cpu.nowPs());
    } else if (++calls % CALLS_BETWEEN_OUTPUT_CHECKS == 0) {
      process.program.checkOutputSize();
    }
  }
}
