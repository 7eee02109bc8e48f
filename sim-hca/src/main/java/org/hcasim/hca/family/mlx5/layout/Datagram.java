package org.hcasim.hca.family.mlx5.layout;

import org.hcasim.hca.device.format.GrhFields;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.AddressAttributes;

/**
 * The address segment of a datagram WQE.
 *
 * <pre>
 *  0-3 Q_Key | 8-11 0x80000000 + QPN | 12 rate, SL | 13 path bits | 14-15 DLID or UDP source port
 *  20-25 MAC | 26 traffic class | 27 hop limit | 28-31 GRH, GID index, flow label | 32-47 DGID
 * </pre>
 */
public final class Datagram {
  public static final int BYTES = 48;
  public static final int QKEY = 0;
  public static final int QPN = 8;
  public static final int RATE_AND_LEVEL = 12;
  public static final int PATH_BITS = 13;
  public static final int DLID = 14;
  public static final int MAC = 20;
  public static final int TRAFFIC_CLASS = 26;
  public static final int HOP_LIMIT = 27;
  public static final int FLOW = 28;
  public static final int DGID = 32;
  public static final int EXTENDED = 0x8000_0000;

  private static final int MAC_TAIL = MAC + 2;
  private static final int HAS_GRH = 1 << 30;
  private static final int FIRST_UDP_PORT = 0xc000;

  private Datagram() {}

  /** Encodes the segment without its Q_Key and QPN. On RoCE the MAC ends in the port's LID. */
  public static byte[] encode(AddressAttributes to, boolean roce) {
    byte[] bytes = new byte[BYTES];
    AddressAttributes.GlobalRoute route = to.route();
    int level = roce ? (to.serviceLevel() & 7) << 1 : to.serviceLevel() & 0xf;
    bytes[RATE_AND_LEVEL] = (byte) (rateCode(to.staticRate()) << 4 | level);
    if (roce) {
      int flow = route == null ? 0 : route.flowLabel();
      Bytes.putShort(bytes, DLID, FIRST_UDP_PORT | (flow ^ flow >> 14));
      Bytes.putInt(bytes, MAC_TAIL, to.dlid());
    } else {
      bytes[PATH_BITS] = (byte) (to.sourcePathBits() & 0x7f);
      Bytes.putShort(bytes, DLID, to.dlid());
    }
    if (route != null) {
      bytes[TRAFFIC_CLASS] = (byte) route.trafficClass();
      bytes[HOP_LIMIT] = (byte) route.hopLimit();
      int flow = (route.sgidIndex() & 0xff) << 20 | (route.flowLabel() & 0xf_ffff);
      Bytes.putInt(bytes, FLOW, roce ? flow : flow | HAS_GRH);
      Bytes.putLong(bytes, DGID, route.gidPrefix());
      Bytes.putLong(bytes, DGID + Long.BYTES, route.gidInterface());
    }
    return bytes;
  }

  public static int destinationLid(byte[] wqe, int at, boolean roce) {
    return roce ? Bytes.getInt(wqe, at + MAC_TAIL) : Bytes.getShort(wqe, at + DLID);
  }

  public static int serviceLevel(byte[] wqe, int at, boolean roce) {
    return (wqe[at + RATE_AND_LEVEL] & 0xf) >> (roce ? 1 : 0);
  }

  /** The {@code ibv_rate} that the adapter's code stands for. */
  public static int staticRate(byte[] wqe, int at) {
    return Math.max(0, (Bytes.getByte(wqe, at + RATE_AND_LEVEL) >>> 4) - 5);
  }

  /**
   * Whether the address has a GRH. RoCE has no bit for that, so there it counts as global if any
   * GRH field is set.
   */
  public static boolean isGlobal(byte[] wqe, int at, boolean roce) {
    return roce
        ? !Bytes.allZero(wqe, at + TRAFFIC_CLASS, BYTES - TRAFFIC_CLASS)
        : (Bytes.getInt(wqe, at + FLOW) & HAS_GRH) != 0;
  }

  public static void readRoute(byte[] wqe, int at, GrhFields into) {
    into.trafficClass = Bytes.getByte(wqe, at + TRAFFIC_CLASS);
    into.hopLimit = Bytes.getByte(wqe, at + HOP_LIMIT);
    into.flowLabel = Bytes.getInt(wqe, at + FLOW) & 0xf_ffff;
    into.gidPrefix = Bytes.getLong(wqe, at + DGID);
    into.gidInterface = Bytes.getLong(wqe, at + DGID + Long.BYTES);
  }

  /** The adapter's code for an {@code ibv_rate}. */
  private static int rateCode(int rate) {
    return switch (rate) {
      case 2, 3, 4, 5, 6, 7, 8, 9, 10 -> rate + 5;
      case 11 -> 11;
      case 12, 20 -> 13;
      case 13, 16 -> 15;
      case 15, 19 -> 9;
      default -> 0;
    };
  }
}
