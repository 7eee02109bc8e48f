package org.hcasim.hca.family.mlx5.layout;

import java.util.List;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Protection;
import org.jspecify.annotations.Nullable;

/**
 * The part of a signature UMR after its key context: a translation block, then the BSF (byte stream
 * format), which says how the data is protected in memory and on the wire. Offsets count from the
 * start of the WQE.
 *
 * <pre>
 *  128 one KLM, or a repeat header and two strided entries (data, protection)
 *  192 flags | 193 check mask | 194 copy mask or wire block | 195 memory block | 196 data length
 *  200 wire PSV | 204 memory PSV | 224 wire domain | 240 memory domain
 * </pre>
 */
public final class Bsf {
  public static final int WQE_BYTES = 256;
  public static final int SEGMENTS = 4;

  // The repeat header, and the entries after it: 0-1 stride | 2-3 length | 4-7 key | 8-15 address.
  public static final int REPEAT_BYTES = Umr.TRANSLATIONS;
  public static final int REPEAT_OPCODE = Umr.TRANSLATIONS + 4;
  public static final int REPEAT_COUNT = Umr.TRANSLATIONS + 8;
  public static final int REPEAT_ENTRIES = Umr.TRANSLATIONS + 14;
  public static final int DATA_ENTRY = Umr.TRANSLATIONS + 16;
  public static final int PROTECTION_ENTRY = Umr.TRANSLATIONS + 32;
  public static final int REPEATS = 0x400;

  public static final int FLAGS = 192;
  public static final int CHECK_MASK = FLAGS + 1;
  public static final int COPY_MASK_OR_WIRE_BLOCK = FLAGS + 2;
  public static final int MEMORY_BLOCK = FLAGS + 3;
  public static final int DATA_LENGTH = FLAGS + 4;
  public static final int WIRE_PSV = FLAGS + 8;
  public static final int MEMORY_PSV = FLAGS + 12;
  public static final int WIRE = FLAGS + 32;
  public static final int MEMORY = FLAGS + 48;
  public static final int FULL = 0x80;
  public static final int SAME_BLOCKS = 0x10;

  // Within a domain.
  public static final int APPLICATION_TAG = 2;
  public static final int REFERENCE_TAG = 4;
  public static final int GUARD_TYPE = 8;
  public static final int TAG_RULES = 13;
  public static final int APPLICATION_TAG_MASK = 14;
  private static final int VALID = 0xc000;
  private static final int FROM_SEED = 0x80;
  private static final int INCREMENT = 0x40;

  // A SET_PSV WQE, whose one segment follows the control segment.
  public static final int PSV_WQE_BYTES = 32;
  public static final int PSV_INDEX = 16;
  public static final int PSV_GUARD_SEED = 24;
  public static final int PSV_APPLICATION_TAG = 26;
  public static final int PSV_REFERENCE_TAG = 28;

  /** The block sizes of selectors 1 to 4. */
  private static final List<Integer> BLOCK_SIZES = List.of(512, 520, 4096, 4160);

  private static final List<Protection.Escape> ESCAPES =
      List.of(
          Protection.Escape.NONE,
          Protection.Escape.APPLICATION,
          Protection.Escape.APPLICATION_AND_REFERENCE);

  private Bsf() {}

  /** 0 for a size that the adapter does not know. */
  public static int selector(int blockBytes) {
    return BLOCK_SIZES.indexOf(blockBytes) + 1;
  }

  public static void putDomain(byte[] wqe, int at, Protection domain) {
    Bytes.putShort(wqe, at, VALID);
    Bytes.putShort(wqe, at + APPLICATION_TAG, domain.applicationTag());
    Bytes.putInt(wqe, at + REFERENCE_TAG, domain.referenceTag());
    Bytes.putShort(
        wqe, at + GUARD_TYPE, (domain.guard() == Protection.Guard.CRC ? 1 : 2) << 8 | FROM_SEED);
    wqe[at + TAG_RULES] =
        (byte) ((domain.incrementsReference() ? INCREMENT : 0) | ESCAPES.indexOf(domain.escape()));
    Bytes.putShort(wqe, at + APPLICATION_TAG_MASK, domain.applicationTagMask());
  }

  public static boolean isProtected(byte[] wqe, int at) {
    return Bytes.getShort(wqe, at) == VALID;
  }

  /**
   * Decodes the protection of memory or of the wire; null if it is invalid. The guard seed is in
   * the PSV, not here.
   */
  public static @Nullable Protection domain(byte[] wqe, int at, int selector) {
    int guard = wqe[at + GUARD_TYPE];
    int escape = wqe[at + TAG_RULES] & 3;
    if (selector < 1
        || selector > BLOCK_SIZES.size()
        || guard < 1
        || guard > 2
        || escape >= ESCAPES.size()) {
      return null;
    }
    return new Protection(
        BLOCK_SIZES.get(selector - 1),
        guard == 1 ? Protection.Guard.CRC : Protection.Guard.IP_CHECKSUM,
        0,
        Bytes.getShort(wqe, at + APPLICATION_TAG),
        Bytes.getShort(wqe, at + APPLICATION_TAG_MASK),
        Bytes.getInt(wqe, at + REFERENCE_TAG),
        (wqe[at + TAG_RULES] & INCREMENT) != 0,
        ESCAPES.get(escape));
  }
}
