package org.hcasim.hca.node;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Scheduler;
import org.hcasim.core.TraceSink;
import org.hcasim.fabric.node.Port;
import org.hcasim.hca.device.Device;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.Jitter;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.hca.host.Placement;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.host.route.AdapterRoutes;
import org.hcasim.hca.host.route.HostLayout;
import org.hcasim.hca.host.route.Interconnect;
import org.jspecify.annotations.Nullable;

/** One machine: its memory, its CPU and its adapters. */
public final class Host {
  private final Scheduler scheduler;
  private final RandomStreams random;
  private final String name;
  private final HostMemory memory;
  private final Processor processor;
  private final HostLayout layout;
  private final @Nullable Jitter jitter;
  private final Interconnect interconnect;
  private final List<Adapter> adapters = new ArrayList<>();

  public Host(
      Scheduler scheduler,
      RandomStreams random,
      String name,
      CpuSpec cpu,
      long pageBytes,
      HostLayout layout,
      JitterSpec jitterSpec,
      @Nullable TraceSink trace) {
    this.scheduler = scheduler;
    this.random = random;
    this.name = name;
    this.memory = new HostMemory(pageBytes);
    this.processor = new Processor(scheduler, memory, cpu, name, trace);
    this.layout = layout;
    this.jitter = jitterSpec.isOn() ? new Jitter(jitterSpec, random, name) : null;
    this.interconnect = new Interconnect(scheduler, layout, pageBytes, jitter);
    if (jitter != null) {
      processor.disturbWith(jitter);
    }
  }

  public String name() {
    return name;
  }

  /** The partition that runs this host, its adapters and its ports. */
  public Scheduler scheduler() {
    return scheduler;
  }

  public HostMemory memory() {
    return memory;
  }

  public Processor processor() {
    return processor;
  }

  public List<Adapter> adapters() {
    return Collections.unmodifiableList(adapters);
  }

  /** Its sockets and GPUs, and the limits that its adapters share. */
  public HostLayout layout() {
    return layout;
  }

  public Interconnect interconnect() {
    return interconnect;
  }

  /** The time for which its jitter has held work up. */
  public long jitteredPs() {
    return jitter == null ? 0 : jitter.heldPs();
  }

  /** Returns the address of a new page-aligned buffer in one of the host's memories. */
  public long allocate(Placement placement, long lengthBytes) {
    return placement.equals(Placement.LOCAL)
        ? memory.allocate(lengthBytes)
        : interconnect.allocate(placement, lengthBytes);
  }

  /** A real process's memory, as if all of it lay in one of the host's memories. */
  public AddressSpace place(AddressSpace process, Placement placement) {
    if (!placement.equals(Placement.LOCAL)) {
      // The first buffer there makes the adapters route their DMA.
      interconnect.allocate(placement, 1);
    }
    return process.placedIn(placement);
  }

  /** The memory of the GPU that is nearest to one of this host's adapters. */
  public Placement nearestGpu(Adapter adapter) {
    return Placement.gpu(layout.nearestGpu(adapters.indexOf(adapter)));
  }

  /** Adds an adapter on a bus of its own, which its ports share. */
  public Adapter install(
      AdapterModel<?> model, DriverKind driver, PcieSpec pcie, List<Port> ports) {
    String adapterName = adapters.isEmpty() ? name : name + " adapter " + adapters.size();
    AdapterRoutes routes = interconnect.attach(pcie);
    Device.Slot slot =
        new Device.Slot(
            adapterName, scheduler, memory, processor, routes.bus(), List.copyOf(ports));
    Adapter adapter =
        new Adapter(model, driver, pcie, routes, slot, random.stream("caches of " + adapterName));
    adapters.add(adapter);
    return adapter;
  }
}
