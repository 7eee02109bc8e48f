package org.hcasim.exec.process;

import org.hcasim.core.Time;

/** The runtime's calls by which a thread lets simulated time pass. */
final class WaitCalls {
  /** A system call that finds nothing must take some time, or a loop of them would take none. */
  private static final long VAIN_CALL_PS = 20 * Time.NS;

  /** A system call, by its number on x86-64. */
  record SystemCall(long number) {
    String waiting() {
      return switch ((int) number) {
        case 42 -> "waits for a server to listen";
        case 43, 288 -> "waits for a client to connect";
        case 0, 19, 45, 47 -> "waits for data on a socket or pipe, or for an event";
        case 1, 20, 44, 46 -> "waits for room to write to a socket or pipe";
        case 7, 23, 232, 270, 271, 281 -> "waits in poll, select or epoll_wait";
        case 61, 247 -> "waits for a child process";
        case 34, 128, 130 -> "waits for a signal";
        default -> isSleep() ? "sleeps" : "waits for a lock on a file";
      };
    }

    boolean isSleep() {
      return number == 35 || number == 230;
    }

    String polling() {
      return "repeats a system call that finds nothing";
    }
  }

  private WaitCalls() {}

  static void define(Turns turns) {
    // The time that it owes is paid before any call.
    turns.define("catch_up", (thread, call) -> 0);
    turns.define("wait", WaitCalls::block);
    turns.define("woke", WaitCalls::woke);
    turns.define("found_nothing", WaitCalls::foundNothing);
    turns.define("busy", WaitCalls::busy);
    turns.define("spin", WaitCalls::spin);
    turns.define("futex_wait", WaitCalls::futexWait);
    turns.define(
        "futex_wake",
        (thread, call) ->
            turns.futexes.wake(
                thread.process, call.get64(), call.get64() != 0, (int) call.get64()));
  }

  private static long block(RealThread thread, CurrentCall call) {
    SystemCall blocked = new SystemCall(call.get64());
    long deadlinePs = call.get64();
    thread.vainLoop.end();
    CallWait wait =
        new CallWait(
            blocked.waiting(), CallWait.SIGNAL | (call.get64() != 0 ? CallWait.IO : 0), deadlinePs);
    if (blocked.isSleep()) {
      thread.delay(wait, call.cpu().nowPs());
    } else {
      thread.awaitUntil(wait, deadlinePs, call.cpu().nowPs());
    }
    return 0;
  }

  /** A thread pays for waking only once its wait has proved to be over. */
  private static long woke(RealThread thread, CurrentCall call) {
    thread.process.host().host().processor().chargeWakeup();
    return 0;
  }

  private static long foundNothing(RealThread thread, CurrentCall call) {
    call.cpu().spend(VAIN_CALL_PS);
    call.foundNothing(new SystemCall(call.get64()));
    return 0;
  }

  private static long busy(RealThread thread, CurrentCall call) {
    thread.holdAsBusy(call.cpu().nowPs());
    return 0;
  }

  private static long spin(RealThread thread, CurrentCall call) {
    boolean isSameSpin = call.get64() != 0;
    if (call.get64() != 0) {
      thread.process.notice(
          "waits for memory to change in a loop that also counts. Its count is not simulated, and"
              + " may differ from run to run.");
    }
    if (!isSameSpin) {
      thread.vainLoop.end();
    }
    long nowPs = call.cpu().nowPs();
    thread.await(
        new CallWait(
            "spins on memory that nothing changes",
            CallWait.MEMORY | CallWait.SIGNAL | CallWait.OTHERS_TURN,
            Time.NEVER,
            nowPs + thread.vainLoop.holdInSpinPs(nowPs)));
    return 0;
  }

  /** The call returns 1 if the thread was woken, and 0 if it should look at its futex again. */
  private static long futexWait(RealThread thread, CurrentCall call) {
    thread.process.program.turns.futexes.enter(thread, call.get64(), call.get64() != 0);
    thread.vainLoop.end();
    long deadlinePs = call.get64();
    thread.awaitUntil(
        new CallWait(
            "waits for a lock, a condition or another thread",
            CallWait.FUTEX_WAKE | CallWait.SIGNAL,
            deadlinePs),
        deadlinePs,
        call.cpu().nowPs());
    return 0;
  }
}
