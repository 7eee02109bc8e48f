package org.hcasim.hca.node;

import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.fabric.node.Port;
import org.hcasim.hca.device.Device;
import org.hcasim.hca.device.format.Firmware;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.route.AdapterRoutes;
import org.hcasim.hca.verbs.Context;

/** An adapter in a host, with the driver that the host runs for it. */
public final class Adapter {
  private final AdapterModel<?> model;
  private final DriverKind driverKind;
  private final PcieSpec pcie;
  private final AdapterRoutes routes;
  private final Device.Slot slot;
  private final Device device;

  <O extends Record> Adapter(
      AdapterModel<O> model,
      DriverKind driverKind,
      PcieSpec pcie,
      AdapterRoutes routes,
      Device.Slot slot,
      UniformRandomProvider random) {
    this.model = model;
    this.driverKind = driverKind;
    this.pcie = pcie;
    this.routes = routes;
    this.slot = slot;
    this.device =
        new Device(
            model.spec(),
            slot,
            model.family().keyLayout(model.options()),
            model.family().rdAtomicEncoding(),
            target -> model.family().doorbellDecoder(model.options(), slot.memory(), target),
            random);
  }

  /** Opens the adapter as one process would, with doorbell registers of its own. */
  public Context open() {
    return open(AddressSpace.ofHost(slot.memory()));
  }

  /** The same for a process whose addresses are those of this space of the adapter's host. */
  public Context open(AddressSpace process) {
    if (!process.isOf(slot.memory())) {
      throw new IllegalArgumentException("the process is on another host than the adapter");
    }
    AsyncEvents events = new AsyncEvents(slot.cpu());
    Firmware firmware = device.open(events);
    Platform platform = new Platform(slot.memory(), process, slot.cpu(), firmware);
    return new OpenAdapter(this, platform, openDriver(model, platform), events);
  }

  /** The driver behind a context that {@link #open} gave. */
  public Driver driverOf(Context context) {
    return ((OpenAdapter) context).driver();
  }

  public AdapterView view() {
    return device.view();
  }

  public List<Port> ports() {
    return slot.ports();
  }

  public AdapterModel<?> model() {
    return model;
  }

  public DriverKind driverKind() {
    return driverKind;
  }

  public AdapterRoutes routes() {
    return routes;
  }

  public PcieSpec pcie() {
    return pcie;
  }

  private <O extends Record> Driver openDriver(AdapterModel<O> typed, Platform platform) {
    return typed.family().open(typed.options(), driverKind, platform);
  }
}
