package org.hcasim.hca.device.wire;

import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.GrhFields;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Gid;
import org.jspecify.annotations.Nullable;

/** A packet's GRH or, on RoCE, its IP header: its effect on the wire, and its 40 bytes. */
public final class Grh {
  public static final int BYTES = 40;

  private static final int BTH_AND_ICRC_BYTES = TransportHeaders.BTH_BYTES + 4;
  private static final int NEXT_HEADER_BTH = 0x1b;
  private static final int USUAL_TTL = 64;

  private Grh() {}

  /**
   * On InfiniBand the route adds a GRH. On RoCE it fills the IP header that every packet has: the
   * top three bits of a traffic class are the priority, and a flow label picks the path.
   */
  public static void add(RdmaPacket packet, GrhFields route, Layer layer) {
    packet.rare().addRoute().copyFrom(route);
    if (layer == Layer.IB) {
      packet.extensionBytes += BYTES;
      return;
    }
    if (route.trafficClass != 0) {
      packet.serviceLevel = route.trafficClass >>> 5;
    }
    if (route.flowLabel != 0) {
      packet.flowLabel = route.flowLabel;
    }
  }

  public static boolean isIn(RdmaPacket datagram, Layer layer) {
    return layer == Layer.ROCE || datagram.rare().route != null;
  }

  /**
   * The bytes that go before a datagram in its receive buffer. Null stands for zeros, which are
   * written if the datagram has neither data nor a route.
   */
  public static byte @Nullable [] bytesOf(RdmaPacket datagram, Layer layer) {
    GrhFields route = datagram.rare().route;
    if (datagram.data() == null && route == null) {
      return null;
    }
    int transportBytes =
        BTH_AND_ICRC_BYTES + datagram.extensionBytes + ((datagram.payloadBytes + 3) & ~3);
    return layer == Layer.IB && route != null
        ? grh(datagram, route, transportBytes - BYTES)
        : ipHeader(datagram, route, transportBytes);
  }

  /** The GRH of a packet that has no route of its own, on a fabric where all packets have one. */
  public static byte[] withinSubnet(RdmaPacket packet, int transportBytes) {
    GrhFields route = new GrhFields();
    route.hopLimit = 1;
    Gid destination = Gid.linkLocal(Lid.of(packet.destination));
    route.gidPrefix = destination.prefix();
    route.gidInterface = destination.interfaceId();
    return grh(packet, route, transportBytes);
  }

  /** A port's GID ends in its LID. */
  private static byte[] grh(RdmaPacket datagram, GrhFields route, int transportBytes) {
    byte[] grh = new byte[BYTES];
    Bytes.putInt(grh, 0, 6 << 28 | route.trafficClass << 20 | route.flowLabel);
    Bytes.putShort(grh, 4, transportBytes);
    grh[6] = NEXT_HEADER_BTH;
    grh[7] = (byte) route.hopLimit;
    Gid source = Gid.linkLocal(Lid.of(datagram.source));
    Bytes.putLong(grh, 8, source.prefix());
    Bytes.putLong(grh, 16, source.interfaceId());
    Bytes.putLong(grh, 24, route.gidPrefix);
    Bytes.putLong(grh, 32, route.gidInterface);
    return grh;
  }

  /** The IPv4 header takes the last 20 of the 40 bytes. */
  private static byte[] ipHeader(
      RdmaPacket datagram, @Nullable GrhFields route, int transportBytes) {
    byte[] grh = new byte[BYTES];
    grh[20] = 0x45;
    grh[21] = (byte) (route == null ? 0 : route.trafficClass);
    Bytes.putShort(grh, 22, 20 + 8 + transportBytes);
    grh[28] = (byte) (route == null ? USUAL_TTL : route.hopLimit);
    grh[29] = 17;
    Bytes.putInt(grh, 32, Gid.ipv4Address(Lid.of(datagram.source)));
    Bytes.putInt(grh, 36, Gid.ipv4Address(Lid.of(datagram.destination)));
    Bytes.putShort(grh, 30, Bytes.ipChecksum(0, grh, 20, 20));
    return grh;
  }
}
