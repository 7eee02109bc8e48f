package org.hcasim.exec.process;

import com.google.common.base.Splitter;
import java.util.List;
import org.hcasim.exec.call.Errnos;

/**
 * How a program ended.
 *
 * @param exitStatus as a shell gives it: 128 plus the number of a signal that killed it
 * @param text continues a sentence that starts with the program's name
 */
public record Ending(long timePs, int exitStatus, String text) {
  static final int SIGNALLED = 128;
  static final int SIGKILL = 9;
  private static final int CANNOT_RUN = 126;

  private static final List<String> SIGNALS =
      Splitter.on(' ')
          .splitToList("0 HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM");

  static Ending ofWaitStatus(long timePs, int status) {
    int signal = status & 0x7f;
    if (signal == 0) {
      return new Ending(timePs, status >> 8, "exited with status " + (status >> 8));
    }
    String name = signal < SIGNALS.size() ? "SIG" + SIGNALS.get(signal) : "signal " + signal;
    return new Ending(timePs, SIGNALLED + signal, "was killed by " + name);
  }

  static Ending ofFailedExec(long timePs, int errno) {
    String cause = errno == Errnos.ENOENT ? "its interpreter does not exist" : "errno " + errno;
    return new Ending(timePs, CANNOT_RUN, "could not be started (" + cause + ")");
  }
}
