package org.hcasim.hca.device.key;

import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Protection;

/** The two 16-bit guards of T10-DIF. */
final class Guards {
  private static final int POLYNOMIAL = 0x8bb7;
  private static final int[] CRC_OF_BYTE = crcTable();

  private Guards() {}

  static int of(Protection.Guard kind, int seed, byte[] bytes, int from, int lengthBytes) {
    return kind == Protection.Guard.CRC
        ? crc(seed, bytes, from, lengthBytes)
        : Bytes.ipChecksum(seed, bytes, from, lengthBytes);
  }

  private static int crc(int seed, byte[] bytes, int from, int lengthBytes) {
    int crc = seed;
    for (int i = from; i < from + lengthBytes; i++) {
      crc = (crc << 8 ^ CRC_OF_BYTE[(crc >>> 8 ^ bytes[i]) & 0xff]) & 0xffff;
    }
    return crc;
  }

  private static int[] crcTable() {
    int[] table = new int[256];
    for (int value = 0; value < table.length; value++) {
      int crc = value << 8;
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = crc << 1 ^ ((crc & 0x8000) == 0 ? 0 : POLYNOMIAL);
      }
      table[value] = crc & 0xffff;
    }
    return table;
  }
}
