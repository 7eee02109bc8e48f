package org.hcasim.hca.device.frame;

import java.nio.ByteBuffer;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.TransportHeaders;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Gid;

/** RoCEv2 and PFC frames without their FCS, as an adapter hands them to tcpdump. */
final class EthernetFrames implements FrameFormat {
  private static final int HEADER_BYTES = 14;
  private static final int LEAST_FRAME_BYTES = 60;
  private static final int VLAN_BYTES = 4;
  private static final int IPV6_EXTRA_BYTES = 20;
  private static final int UDP_BYTES = 8;

  private static final short TYPE_IPV4 = 0x0800;
  private static final short TYPE_IPV6 = (short) 0x86dd;
  private static final short TYPE_VLAN = (short) 0x8100;
  private static final short TYPE_MAC_CONTROL = (short) 0x8808;
  private static final short OPCODE_PFC = 0x0101;
  private static final short ROCE_PORT = 4791;
  private static final byte PROTOCOL_UDP = 17;
  private static final byte TTL = 64;
  private static final short DONT_FRAGMENT = 0x4000;
  private static final int ECN_CAPABLE = 2;
  private static final int ECN_MARKED = 3;
  private static final int PRIORITIES = 8;

  private final FabricConfig config;
  private final boolean tagged;
  private final boolean ipv6;

  EthernetFrames(FabricConfig config) {
    this.config = config;
    int extra = config.given().extraHeaderBytes();
    tagged = extra == VLAN_BYTES || extra == VLAN_BYTES + IPV6_EXTRA_BYTES;
    ipv6 = extra == IPV6_EXTRA_BYTES || extra == VLAN_BYTES + IPV6_EXTRA_BYTES;
  }

  @Override
  public int linkType() {
    return 1;
  }

  @Override
  public int extraHeaderBytes() {
    return (tagged ? VLAN_BYTES : 0) + (ipv6 ? IPV6_EXTRA_BYTES : 0);
  }

  @Override
  public byte[] frame(Packet packet, long timePs) {
    byte[] transport = TransportHeaders.encode((RdmaPacket) packet, Layer.ROCE);
    int udpBytes = UDP_BYTES + transport.length + Icrc.BYTES;
    byte[] ip = ipv6 ? ipv6Header(packet, udpBytes) : ipv4Header(packet, udpBytes);
    // Switches hash on the source port, so each flow has its own. RoCEv2 sends no UDP checksum.
    byte[] udp =
        ByteBuffer.allocate(UDP_BYTES)
            .putShort((short) (0xc000 | packet.pathHash()))
            .putShort(ROCE_PORT)
            .putShort((short) udpBytes)
            .array();
    ByteBuffer frame =
        ByteBuffer.allocate(HEADER_BYTES + (tagged ? VLAN_BYTES : 0) + ip.length + udpBytes);
    putMac(frame, packet.destination);
    putMac(frame, packet.source);
    if (tagged) {
      frame.putShort(TYPE_VLAN).putShort((short) (priority(packet) << 13));
    }
    byte[] maskedIp = ipv6 ? Icrc.maskedGrh(ip) : Icrc.masked(ip, 1, 8, 10, 11);
    return frame
        .putShort(ipv6 ? TYPE_IPV6 : TYPE_IPV4)
        .put(ip)
        .put(udp)
        .put(transport)
        .putInt(Icrc.of(transport, Icrc.maskedLrh(), maskedIp, Icrc.masked(udp, 6, 7)))
        .array();
  }

  /** A pause lasts until it is lifted, so it asks for the longest time, and a resume for none. */
  @Override
  public byte[] pauseFrame(Link sentOn, int lane, boolean pause) {
    int priority = lane % PRIORITIES;
    ByteBuffer frame = ByteBuffer.allocate(LEAST_FRAME_BYTES);
    frame.putShort((short) 0x0180).putInt(0xc200_0001);
    putMac(frame, sentOn.from().vertex().id());
    frame.putShort(TYPE_MAC_CONTROL).putShort(OPCODE_PFC).putShort((short) (1 << priority));
    return frame.putShort(frame.position() + 2 * priority, (short) (pause ? 0xffff : 0)).array();
  }

  private byte[] ipv4Header(Packet packet, int udpBytes) {
    ByteBuffer header = ByteBuffer.allocate(20);
    header.put((byte) 0x45).put((byte) trafficClass(packet)).putShort((short) (20 + udpBytes));
    header
        .putShort((short) 0)
        .putShort(DONT_FRAGMENT)
        .put(TTL)
        .put(PROTOCOL_UDP)
        .putShort((short) 0);
    header
        .putInt(Gid.ipv4Address(Lid.of(packet.source)))
        .putInt(Gid.ipv4Address(Lid.of(packet.destination)));
    return header.putShort(10, (short) Bytes.ipChecksum(0, header.array(), 0, 20)).array();
  }

  private byte[] ipv6Header(Packet packet, int udpBytes) {
    long prefix = 0xfd00L << 48;
    ByteBuffer header = ByteBuffer.allocate(40);
    header
        .putInt(6 << 28 | trafficClass(packet) << 20)
        .putShort((short) udpBytes)
        .put(PROTOCOL_UDP)
        .put(TTL);
    header.putLong(prefix).putLong(Lid.of(packet.source));
    return header.putLong(prefix).putLong(Lid.of(packet.destination)).array();
  }

  private int trafficClass(Packet packet) {
    boolean capable = config.ecn().isPresent() && packet.kind == Packet.Kind.DATA;
    return priority(packet) << 5
        | (packet.congestionMarked ? ECN_MARKED : capable ? ECN_CAPABLE : 0);
  }

  private int priority(Packet packet) {
    return config.laneOfServiceLevel().get(packet.serviceLevel) % PRIORITIES;
  }

  /** A locally administered address. A port's ends in its LID, and the switches' follow. */
  private static void putMac(ByteBuffer frame, int vertexId) {
    frame.putShort((short) 0x0200).putInt(Lid.of(vertexId));
  }
}
