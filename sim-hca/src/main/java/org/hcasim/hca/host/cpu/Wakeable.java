package org.hcasim.hca.host.cpu;

/** A {@code Cpu} that the simulator has made, and which another thread can therefore wake. */
public interface Wakeable {
  CpuThread thread();
}
