package org.hcasim.lab.workload.goal.file;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hcasim.core.Format;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;

/**
 * Times the loading of a schedule: reading and checking it, and making its hosts, QPs and threads.
 * {@code bench/goal} runs it. The arguments are the operations and the ranks.
 */
public final class GoalBenchmark {
  private GoalBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    int operations = Integer.parseInt(arguments[0]);
    int ranks = Integer.parseInt(arguments[1]);
    Path file = Files.createTempFile("ring", ".goal");
    try {
      try (Writer out = Files.newBufferedWriter(file)) {
        writeRing(out, ranks, operations);
      }
      String scenario =
          """
          {"time_limit": "1ns", "hosts": {"node": {"adapter": "connectx-6", "count": %s}},
           "workloads": {"w": {"pattern": "goal", "from": "node", "schedule": "%s"}}}
          """
              .formatted(ranks, file);
      OperatingSystemMXBean system =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      long cpuNs = system.getProcessCpuTime();
      long wallNs = System.nanoTime();
      Result result = Runner.run(ScenarioSource.parse(scenario).check());
      System.out.println(
          Format.format(
              "%,.0f operations on %d ranks, %d MB of text: %.1f s, %.1f s of CPU, in a heap of %d MB",
              result.number("workloads.w.schedule.operations"),
              ranks,
              Files.size(file) >> 20,
              (System.nanoTime() - wallNs) / 1e9,
              (system.getProcessCpuTime() - cpuNs) / 1e9,
              Runtime.getRuntime().maxMemory() >> 20));
    } finally {
      Files.delete(file);
    }
  }

  /** Steps of a ring, each of which is a send, a receive and a calc, with three dependencies. */
  static void writeRing(Writer out, int ranks, int operations) throws IOException {
    out.write("num_ranks " + ranks + "\n");
    for (int rank = 0; rank < ranks; rank++) {
      out.write("rank " + rank + " {\n");
      for (int step = 0; 3L * step * ranks < operations; step++) {
        out.write("s" + step + ": send 4096b to " + (rank + 1) % ranks + " tag " + step + "\n");
        out.write(
            "r" + step + ": recv 4096b from " + (rank + ranks - 1) % ranks + " tag " + step + "\n");
        out.write("c" + step + ": calc 100\nc" + step + " requires r" + step + "\n");
        if (step > 0) {
          out.write(
              "s"
                  + step
                  + " requires c"
                  + (step - 1)
                  + "\nr"
                  + step
                  + " requires r"
                  + (step - 1)
                  + "\n");
        }
      }
      out.write("}\n");
    }
  }
}
