package org.hcasim.exec.ibverbs;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;

/**
 * An entry of a host's device list. Each port of an adapter is a device with one port, as Linux
 * shows ConnectX and Broadcom adapters.
 *
 * @param index its place in the list
 */
record VerbsDevice(int index, Adapter adapter, int portIndex) {
  /** The loopback interface has the index 1. */
  private static final int FIRST_INTERFACE_INDEX = 2;

  static List<VerbsDevice> of(Host host) {
    List<VerbsDevice> devices = new ArrayList<>();
    for (Adapter adapter : host.adapters()) {
      for (int port = 0; port < adapter.ports().size(); port++) {
        devices.add(new VerbsDevice(devices.size(), adapter, port));
      }
    }
    return devices;
  }

  String name() {
    return adapter.model().family().vendor().devicePrefix() + index;
  }

  Port port() {
    return adapter.ports().get(portIndex);
  }

  /** Its LID, which is also its GUID. */
  int lid() {
    return Lid.of(port().address());
  }

  boolean isRoce() {
    return port().layer() == Layer.ROCE;
  }

  String interfaceName() {
    return (isRoce() ? "eth" : "ib") + index;
  }

  int interfaceIndex() {
    return FIRST_INTERFACE_INDEX + index;
  }

  /** Linux lists each address for RoCE v1, and then for v2. */
  boolean isRoceV2(int gidIndex) {
    return isRoce() && gidIndex % 2 == 1;
  }
}
