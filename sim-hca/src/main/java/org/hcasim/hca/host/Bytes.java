package org.hcasim.hca.host;

import com.google.common.math.LongMath;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes numbers in byte arrays. Methods are big-endian unless their names end in Le. */
public final class Bytes {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Bytes() {}

  public static int getByte(byte[] bytes, int at) {
    return bytes[at] & 0xff;
  }

  public static int getShort(byte[] bytes, int at) {
    return getByte(bytes, at) << 8 | getByte(bytes, at + 1);
  }

  public static int getShortLe(byte[] bytes, int at) {
    return getByte(bytes, at + 1) << 8 | getByte(bytes, at);
  }

  public static int getInt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  public static int getIntLe(byte[] bytes, int at) {
    return Integer.reverseBytes(getInt(bytes, at));
  }

  public static long getLong(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  public static long getLongLe(byte[] bytes, int at) {
    return Long.reverseBytes(getLong(bytes, at));
  }

  public static void putShort(byte[] bytes, int at, int value) {
    bytes[at] = (byte) (value >> 8);
    bytes[at + 1] = (byte) value;
  }

  public static void putShortLe(byte[] bytes, int at, int value) {
    bytes[at] = (byte) value;
    bytes[at + 1] = (byte) (value >> 8);
  }

  public static void putInt(byte[] bytes, int at, int value) {
    INT.set(bytes, at, value);
  }

  public static void putIntLe(byte[] bytes, int at, int value) {
    putInt(bytes, at, Integer.reverseBytes(value));
  }

  public static void putLong(byte[] bytes, int at, long value) {
    LONG.set(bytes, at, value);
  }

  public static void putLongLe(byte[] bytes, int at, long value) {
    putLong(bytes, at, Long.reverseBytes(value));
  }

  public static boolean allZero(byte[] bytes, int at, int lengthBytes) {
    int end = at + lengthBytes;
    int i = at;
    for (; i + Long.BYTES <= end; i += Long.BYTES) {
      if (getLong(bytes, i) != 0) {
        return false;
      }
    }
    for (; i < end; i++) {
      if (bytes[i] != 0) {
        return false;
      }
    }
    return true;
  }

  /** The checksum of RFC 1071 over whole 16-bit words, starting from {@code seed}. */
  public static int ipChecksum(int seed, byte[] bytes, int at, int lengthBytes) {
    int sum = seed;
    for (int i = at; i < at + lengthBytes; i += Short.BYTES) {
      sum += getShort(bytes, i);
      sum = (sum & 0xffff) + (sum >>> 16);
    }
    return ~sum & 0xffff;
  }

  /** The least power of two that is at least {@code value}, and at least 1. */
  public static long powerOfTwo(long value) {
    return LongMath.ceilingPowerOfTwo(Math.max(1, value));
  }

  public static long roundUp(long value, long multiple) {
    return (value + multiple - 1) / multiple * multiple;
  }
}
