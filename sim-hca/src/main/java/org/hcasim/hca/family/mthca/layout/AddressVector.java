package org.hcasim.hca.family.mthca.layout;

import org.hcasim.hca.device.format.GrhFields;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.AddressAttributes;

/**
 * The path of a UD send.
 *
 * <pre>
 *  0: port 31:24, PD     5: global 7, source path bits     6: DLID     9: GID index
 * 10: message size 5:4, static rate     11: hop limit     12: SL 31:28, class 27:20, flow label
 * 16: DGID
 * </pre>
 */
public final class AddressVector {
  public static final int BYTES = 32;
  public static final int PATH_BITS = 5;
  public static final int DLID = 6;
  public static final int GID_INDEX = 9;
  public static final int RATE = 10;
  public static final int HOP_LIMIT = 11;
  public static final int LEVEL_CLASS_LABEL = 12;
  public static final int DGID = 16;

  private static final int GLOBAL = 0x80;
  private static final int MESSAGES_TO_2048 = 0x30;
  private static final int RATE_MASK = 0xf;
  private static final int GIDS_PER_PORT = 32;
  private static final int LEVEL_SHIFT = 28;

  /** Arbel needs this in the DGID's last byte when there is no GRH. */
  private static final int LOCAL_DGID = 2;

  private AddressVector() {}

  public static byte[] encode(AddressAttributes address, int protectionDomain) {
    byte[] vector = new byte[BYTES];
    AddressAttributes.GlobalRoute route = address.route();
    int levelClassLabel = address.serviceLevel() << LEVEL_SHIFT;
    Bytes.putInt(vector, 0, address.portNumber() << 24 | protectionDomain);
    vector[PATH_BITS] = (byte) (address.sourcePathBits() | (route == null ? 0 : GLOBAL));
    Bytes.putShort(vector, DLID, address.dlid());
    // The rates whose codes do not fit this field are all faster than an InfiniHost's port.
    int rate = address.staticRate() > RATE_MASK ? 0 : address.staticRate();
    vector[RATE] = (byte) (MESSAGES_TO_2048 | rate);
    if (route == null) {
      vector[BYTES - 1] = LOCAL_DGID;
    } else {
      vector[GID_INDEX] = (byte) ((address.portNumber() - 1) * GIDS_PER_PORT + route.sgidIndex());
      vector[HOP_LIMIT] = (byte) route.hopLimit();
      levelClassLabel |= route.trafficClass() << 20 | route.flowLabel();
      Bytes.putLong(vector, DGID, route.gidPrefix());
      Bytes.putLong(vector, DGID + Long.BYTES, route.gidInterface());
    }
    Bytes.putInt(vector, LEVEL_CLASS_LABEL, levelClassLabel);
    return vector;
  }

  public static int destinationLid(byte[] bytes, int at) {
    return Bytes.getShort(bytes, at + DLID);
  }

  public static int staticRate(byte[] bytes, int at) {
    return bytes[at + RATE] & RATE_MASK;
  }

  public static boolean isGlobal(byte[] bytes, int at) {
    return (bytes[at + PATH_BITS] & GLOBAL) != 0;
  }

  public static void readRoute(byte[] bytes, int at, GrhFields into) {
    int levelClassLabel = Bytes.getInt(bytes, at + LEVEL_CLASS_LABEL);
    into.trafficClass = levelClassLabel >>> 20 & 0xff;
    into.flowLabel = levelClassLabel & 0xf_ffff;
    into.hopLimit = Bytes.getByte(bytes, at + HOP_LIMIT);
    into.gidPrefix = Bytes.getLong(bytes, at + DGID);
    into.gidInterface = Bytes.getLong(bytes, at + DGID + Long.BYTES);
  }

  public static int serviceLevel(byte[] bytes, int at) {
    return Bytes.getInt(bytes, at + LEVEL_CLASS_LABEL) >>> LEVEL_SHIFT;
  }
}
