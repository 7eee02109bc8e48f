package org.hcasim.exec.network;

import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.exec.call.ProgramHost;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;

/**
 * An interface as {@code ip addr} would list it.
 *
 * @param hardware its {@code ARPHRD_} number
 */
public record NetworkInterface(String name, int address, int mtuBytes, int hardware) {
  private static final NetworkInterface LOOPBACK =
      new NetworkInterface("lo", 0x7f000001, 65536, 772);

  /** The loopback interface, and then one for each port. Their indices start at 1. */
  public static List<NetworkInterface> allOf(Host host) {
    List<NetworkInterface> all = new ArrayList<>(List.of(LOOPBACK));
    for (Adapter adapter : host.adapters()) {
      for (Port port : adapter.ports()) {
        int number = all.size() - 1;
        int address = ProgramHost.FIRST_ADDRESS + Lid.of(port.address());
        all.add(
            port.layer() == Layer.IB
                ? new NetworkInterface("ib" + number, address, 2044, 32)
                : new NetworkInterface("eth" + number, address, 9000, 1));
      }
    }
    return all;
  }

  String addressText() {
    return InetAddresses.fromInteger(address).getHostAddress();
  }
}
