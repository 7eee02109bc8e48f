package org.hcasim.hca.device.format;

import java.util.Arrays;
import org.hcasim.hca.device.key.KeyUpdate;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.SgList;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * A send WQE as the device understands it, whatever bytes it came from. Objects are reused: {@link
 * #clear} resets what is optional, and a reader sets all that its opcode uses.
 */
public class SendWqe {
  public Opcode opcode = Opcode.SEND;

  /**
   * Anything but SUCCESS marks a WQE that could not be decoded. It completes in order, with this
   * status.
   */
  public Status fault = Status.SUCCESS;

  /**
   * The WQE's place in its ring, in the family's own terms. It is copied to its {@link Completion}.
   */
  public long position;

  /** True for each WQE after the first of a work request that takes several. */
  public boolean continuesRequest;

  public boolean signaled;
  public boolean solicited;

  /** Its CQE raises an event whether or not the CQ is armed. */
  public boolean forcesEvent;

  /** Waits for earlier reads and atomics. */
  public boolean fenced;

  /** Waits for earlier key updates. */
  public boolean smallFenced;

  /** Waits for every earlier WQE to complete. */
  public boolean stronglyOrdered;

  /** The immediate, or the key that a SEND_WITH_INV invalidates. */
  public int immediate;

  public long remoteAddress;
  public int rkey;
  public long compareAdd;
  public long swap;

  public int destinationLid;
  public int serviceLevel;
  public int remoteQpn;
  public int remoteQkey;
  public int remoteSrqn;

  /** The {@link StaticRate} of a datagram's address. */
  public int staticRate;

  /** Whether a datagram's address has a global route; see {@link #addRoute}. */
  public boolean global;

  private @Nullable GrhFields route;

  public final SgList sges = new SgList();

  /** Payload inside the WQE, which goes before that of the SGEs. For TSO it is the header. */
  public byte[] inline = new byte[0];

  public int inlineBytes;

  /** For TSO, the payload of each packet after the header. */
  public int mssBytes;

  /** For a local opcode; null makes it a no-op. */
  public @Nullable KeyUpdate keyUpdate;

  /** Bytes that the device must read before it can start: an address vector or a page list. */
  public int indirectBytes;

  /** The size of the WQE itself. */
  public int wqeBytes;

  public void clear() {
    fault = Status.SUCCESS;
    continuesRequest = false;
    signaled = false;
    solicited = false;
    forcesEvent = false;
    fenced = false;
    smallFenced = false;
    stronglyOrdered = false;
    sges.clear();
    inlineBytes = 0;
    keyUpdate = null;
    indirectBytes = 0;
    staticRate = StaticRate.NONE;
    global = false;
  }

  /** Makes the datagram global, and returns its route for the caller to fill. */
  public GrhFields addRoute() {
    global = true;
    return route();
  }

  /** Meaningful only if the datagram is {@link #global}. */
  public GrhFields route() {
    if (route == null) {
      route = new GrhFields();
    }
    return route;
  }

  public void appendInline(byte[] bytes, int from, int lengthBytes) {
    if (inlineBytes + lengthBytes > inline.length) {
      inline = Arrays.copyOf(inline, Math.max(inlineBytes + lengthBytes, 2 * inline.length));
    }
    System.arraycopy(bytes, from, inline, inlineBytes, lengthBytes);
    inlineBytes += lengthBytes;
  }
}
