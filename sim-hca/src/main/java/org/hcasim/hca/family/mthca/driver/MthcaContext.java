package org.hcasim.hca.family.mthca.driver;

import java.util.Set;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.QueueLimits;
import org.hcasim.hca.family.mthca.layout.Limits;
import org.hcasim.hca.family.mthca.layout.MthcaCommands;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.verbs.QpType;

/**
 * The state that all queues of one process share, such as its doorbell page. It also allocates
 * their buffers.
 */
public record MthcaContext(
    Platform platform,
    Limits limits,
    MthcaCommands commands,
    boolean kernel,
    MmioPage doorbellPage,
    Segments segments) {
  /** The kernel asks for contiguous memory up to this many pages, and for single pages beyond. */
  private static final int KERNEL_DIRECT_PAGES = 4;

  public MthcaContext(Platform platform, Limits limits, MthcaCommands commands, boolean kernel) {
    this(
        platform,
        limits,
        commands,
        kernel,
        platform.firmware().mapDoorbellPage(),
        new Segments(platform));
  }

  public HostMemory memory() {
    return platform.memory();
  }

  public Processor cpu() {
    return platform.cpu();
  }

  public QueueLimits queueLimits(Set<QpType> qpTypes) {
    return new QueueLimits(
        limits.maxWr(),
        limits.maxSge(),
        limits.maxCompletions(),
        limits.maxWr(),
        limits.maxSrqSge(),
        qpTypes);
  }

  /** Charges the CPU time of one doorbell, and stores it. */
  public void ring(int register, long doorbell) {
    platform.cpu().chargeDoorbell();
    doorbellPage.write64(register, doorbell);
  }

  RingMemory allocateBuffer(int lengthBytes) {
    int pages = RingMemory.pagesFor(lengthBytes);
    if (kernel && pages > KERNEL_DIRECT_PAGES) {
      return RingMemory.pageList(
          memory().allocateScatteredPages(pages, RingMemory.PAGE_BYTES), lengthBytes);
    }
    long wholePagesBytes = (long) pages * RingMemory.PAGE_BYTES;
    return RingMemory.direct(
        memory().allocateQueue(wholePagesBytes, RingMemory.PAGE_BYTES), lengthBytes);
  }
}
