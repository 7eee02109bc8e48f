package org.hcasim.fabric.routing;

import com.google.common.base.Suppliers;
import java.util.BitSet;
import java.util.function.Supplier;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.routing.SwitchMesh.Trunk;
import org.jspecify.annotations.Nullable;

/**
 * The forwarding tables that a subnet manager gives the switches of a {@link SwitchMesh}: one link
 * for each destination. They are computed when a packet first needs them.
 */
final class BalancedTables {
  private final SwitchMesh mesh;
  private final BitSet withdrawnCables;
  private final Supplier<RouteBalancer> healthy;
  private Supplier<RouteBalancer> current;

  BalancedTables(SwitchMesh mesh, BitSet withdrawnCables) {
    this.mesh = mesh;
    this.withdrawnCables = withdrawnCables;
    healthy = Suppliers.memoize(() -> new RouteBalancer(mesh, new BitSet(), null));
    current = healthy;
  }

  Router newRouter(int here) {
    return packet -> route(packet, here);
  }

  /** A cable was withdrawn or restored. The tables depend only on which are withdrawn now. */
  void clear() {
    current =
        withdrawnCables.isEmpty()
            ? healthy
            : Suppliers.memoize(() -> new RouteBalancer(mesh, withdrawnCables, healthy.get()));
  }

  private @Nullable Link route(Packet packet, int here) {
    int target = mesh.switchOf(packet.destination);
    if (target < 0) {
      return null;
    }
    if (target == here) {
      return mesh.linkInto(packet.destination);
    }
    Trunk trunk = current.get().trunk(here, target, mesh.slotOf(packet.destination));
    return trunk == null ? null : trunk.link();
  }
}
