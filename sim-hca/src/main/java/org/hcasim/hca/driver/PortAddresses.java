package org.hcasim.hca.driver;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Locale;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Gid;

/** A port's GIDs and P_Keys, and how the kernel finds a RoCE peer from its GID. */
public final class PortAddresses {
  /** Every port is a full member of the default partition, and there is no other. */
  public static final ImmutableList<Integer> PKEYS = ImmutableList.of(RdmaPacket.PKEY);

  private PortAddresses() {}

  public static List<Gid> gids(Layer layer, int lid) {
    return layer == Layer.IB
        ? List.of(Gid.linkLocal(lid))
        : List.of(Gid.linkLocal(lid), Gid.linkLocal(lid), Gid.ipv4(lid), Gid.ipv4(lid));
  }

  /** A value wider than its field would spill into the next one in the driver's encoding. */
  public static void check(AddressAttributes.GlobalRoute route) {
    Refusals.checkRange("sgid_index", route.sgidIndex(), 0, 0xff);
    Refusals.checkRange("flow_label", route.flowLabel(), 0, 0xf_ffff);
    Refusals.checkRange("hop_limit", route.hopLimit(), 0, 0xff);
    Refusals.checkRange("traffic_class", route.trafficClass(), 0, 0xff);
  }

  /** The LID that a RoCE route leads to. Linux refuses a GID whose MAC address it cannot find. */
  public static int resolve(AddressAttributes.GlobalRoute route) {
    int lid = route.gid().lid();
    if (lid == 0) {
      throw Refusals.invalid(
          String.format(
              Locale.ROOT,
              "no port has the GID %016x%016x",
              route.gidPrefix(),
              route.gidInterface()));
    }
    return lid;
  }
}
