package org.hcasim.exec.channel;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What /proc says of a real process. */
public record Proc(int pid) {
  // Counted from the state, which follows the name.
  private static final int STATE = 0;
  private static final int GROUP = 2;
  private static final int USER_TICKS = 11;
  private static final int SYSTEM_TICKS = 12;
  private static final int THREADS = 17;

  private static final long TICK_NS = 10_000_000;
  private static final long LOOK_EVERY_NS = 100_000;
  private static final long LONGEST_DEATH_NS = TimeUnit.SECONDS.toNanos(10);

  public Path file(String name) {
    return Path.of("/proc/" + pid, name);
  }

  /** Whether it is gone, or is only waiting for its parent to take its status. */
  boolean hasEnded() {
    List<String> fields = stat("stat");
    return fields.isEmpty() || (fields.get(STATE).equals("Z") && fields.get(THREADS).equals("1"));
  }

  /**
   * Waits for a process that has begun to die. By its end its descriptors are closed and its parent
   * has its SIGCHLD, so what others see next is the same in every run.
   */
  public void awaitEnd() {
    long startNs = System.nanoTime();
    while (!hasEnded() && System.nanoTime() - startNs < LONGEST_DEATH_NS) {
      LockSupport.parkNanos(LOOK_EVERY_NS);
    }
  }

  /** Its process group, or 0 if it is gone. */
  public int group() {
    List<String> fields = stat("stat");
    return fields.isEmpty() ? 0 : Integer.parseInt(fields.get(GROUP));
  }

  public long cpuTimeNs() {
    List<String> fields = stat("stat");
    return fields.isEmpty()
        ? 0
        : TICK_NS
            * (Long.parseLong(fields.get(USER_TICKS)) + Long.parseLong(fields.get(SYSTEM_TICKS)));
  }

  /** Whether one of its threads is running, or waiting only for a core or a disk. */
  boolean isAtWork(int tid) {
    List<String> fields = stat("task/" + tid + "/stat");
    return !fields.isEmpty() && "RD".contains(fields.get(STATE));
  }

  private List<String> stat(String name) {
    try {
      String line = Files.readString(file(name), StandardCharsets.ISO_8859_1);
      return line.isEmpty()
          ? List.of()
          : Splitter.on(' ').splitToList(line.substring(line.lastIndexOf(')') + 2));
    } catch (IOException gone) {
      return List.of();
    }
  }
}
