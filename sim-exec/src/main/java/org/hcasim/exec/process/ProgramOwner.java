package org.hcasim.exec.process;

import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Task;

/** The workload that a program belongs to, which measures its queues and its threads. */
public interface ProgramOwner {
  Context open(Program program, Adapter adapter, AddressSpace space);

  CpuThread start(Host host, Task task, long startPs);

  /** The thread has just waited this long for the clock: asleep, in a loop or until a timeout. */
  void delayed(CpuThread thread, long durationPs);

  /** The program's first process has ended, other than by {@link Program#stop}. */
  void ended(Program program);
}
