package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.lab.workload.Runs.run;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The way of a message makes no garbage. */
class AllocationTest {
  @ParameterizedTest
  @ValueSource(strings = {".op=write", ".op=send", ".op=read"})
  void aMessageAllocatesNothing(String op) {
    allocatedBytes(op, 1000);
    // Sampling the links allocates a little each time the run doubles, so both runs are long.
    assertThat(allocatedBytes(op, 120_000) - allocatedBytes(op, 20_000)).isLessThan(100_000L * 8);
  }

  /** The smallest object has 16 bytes. */
  private static long allocatedBytes(String op, int messages) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    run(op, ".size=64", ".messages_per_qp=" + messages);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
