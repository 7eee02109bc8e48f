package org.hcasim.hca.device.transport;

import java.util.BitSet;

/**
 * Which of a peer's latest messages a UC QP has dropped. Packets may come in any order, so the
 * packets of one message can be discarded at different times, and it must count only once.
 */
final class DroppedMessages {
  /** How many messages are remembered. No packet is overtaken by this many. */
  private static final int WINDOW = 1 << 16;

  private final BitSet dropped = new BitSet();
  private long latest = -1;

  /** Whether this is the first time that the message is added. */
  boolean add(long message) {
    for (long each = Math.max(latest, message - WINDOW) + 1; each <= message; each++) {
      dropped.clear(bit(each));
    }
    latest = Math.max(latest, message);
    boolean isNew = !dropped.get(bit(message));
    dropped.set(bit(message));
    return isNew;
  }

  private static int bit(long message) {
    return Math.floorMod(message, WINDOW);
  }
}
