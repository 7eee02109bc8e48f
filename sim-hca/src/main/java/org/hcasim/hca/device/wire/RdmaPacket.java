package org.hcasim.hca.device.wire;

import java.util.Arrays;
import java.util.Objects;
import org.hcasim.fabric.link.Packet;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.GrhFields;
import org.hcasim.hca.verbs.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * A packet's transport headers and payload; {@link Packet} has its addresses. Objects are reused,
 * and {@link #begin} sets the fields of all headers that the packet lacks to zero.
 */
public abstract class RdmaPacket extends ObservedPacket {
  public static final int ATOMIC_BYTES = 8;

  /** What a packet takes of an adapter's buffer beyond its payload. */
  private static final int HEADER_ROOM_BYTES = 64;

  /** Every port is a full member of the default partition, and there is no other. */
  public static final int PKEY = 0xffff;

  /** What the BTH opcode and the AETH syndrome say together. */
  public enum Type {
    REQUEST,
    READ_RESPONSE,
    ATOMIC_RESPONSE,
    ACK,
    RNR_NAK,
    SEQUENCE_NAK,
    FATAL_NAK,
    CNP;

    public boolean isResponseWithData() {
      return this == READ_RESPONSE || this == ATOMIC_RESPONSE;
    }
  }

  /** What most packets lack, kept apart so that the common packet stays small. */
  public static final class RareHeaders {
    /** ImmDt, or the key in an IETH. */
    public int immediate;

    // DETH.
    public int qkey;
    public int sourceQpn;

    /** XRCETH. */
    public int srqn;

    // AtomicETH, whose address and key are in the fields of the RETH.
    public long compareAdd;
    public long swap;

    /** A reserved bit of the BTH. Selective retransmission sets it on what it sends again. */
    public boolean resent;

    /** Another. It marks a request that is known to have arrived, and whose responses were lost. */
    public boolean asksAgain;

    /** Set by {@link RdmaPacket#addSack}. */
    public @Nullable Sack sack;

    /** The GRH or IP header of a packet with a global route. */
    @Nullable GrhFields route;

    private final GrhFields spareRoute = new GrhFields();
    private byte[] payload = new byte[0];

    GrhFields addRoute() {
      route = spareRoute;
      return spareRoute;
    }

    private void clear() {
      immediate = 0;
      qkey = 0;
      sourceQpn = 0;
      srqn = 0;
      compareAdd = 0;
      swap = 0;
      resent = false;
      asksAgain = false;
      sack = null;
      route = null;
    }
  }

  // BTH.
  private BthService service = BthService.RC;
  private BthOperation operation = BthOperation.SEND_ONLY;
  public int destinationQpn;
  public int psn;
  public boolean ackRequested;
  public boolean solicited;

  // RETH. Its length has 32 bits and no sign.
  public long remoteAddress;
  public int rkey;
  public int dmaLength;

  /** See {@link Aeth}. */
  public int aeth;

  private @Nullable RareHeaders rare;
  private boolean rareInUse;

  /** If false the payload is all zeros, and no array holds it. */
  private boolean hasData;

  /** Makes this a new packet without payload. The caller then sets its addresses. */
  public final void begin(BthService newService, BthOperation newOperation, long newPsn) {
    service = newService;
    operation = newOperation;
    psn = (int) newPsn & Psn.MASK;
    kind = newOperation.kind;
    extensionBytes = operation.headerBytes + (isRequest() ? service.requestHeaderBytes : 0);
    payloadBytes = 0;
    congestionMarked = false;
    ackRequested = false;
    solicited = false;
    remoteAddress = 0;
    rkey = 0;
    dmaLength = 0;
    aeth = 0;
    rareInUse = false;
    hasData = false;
    clearTrips();
  }

  /** Gives a RETH to a packet of a write whose opcode has none. */
  public final void addReth(long address, int key, int lengthBytes) {
    extensionBytes += BthOperation.WRITE_FIRST.headerBytes;
    remoteAddress = address;
    rkey = key;
    dmaLength = lengthBytes;
  }

  public final void addSack(Sack sack) {
    extensionBytes += sack.sizeBytes();
    rare().sack = sack;
  }

  /** Copies all that the responder of a connected QP reads. */
  protected final void copyRequest(RdmaPacket other) {
    begin(other.service, other.operation, other.psn);
    source = other.source;
    destination = other.destination;
    serviceLevel = other.serviceLevel;
    payloadBytes = other.payloadBytes;
    ackRequested = other.ackRequested;
    solicited = other.solicited;
    remoteAddress = other.remoteAddress;
    rkey = other.rkey;
    dmaLength = other.dmaLength;
    postedOpcode = other.postedOpcode;
    RareHeaders headers = rare();
    headers.immediate = other.rare().immediate;
    headers.srqn = other.rare().srqn;
    headers.compareAdd = other.rare().compareAdd;
    headers.swap = other.rare().swap;
    headers.resent = other.rare().resent;
    headers.asksAgain = other.rare().asksAgain;
    if (other.hasData) {
      System.arraycopy(other.rare().payload, 0, writableData(), 0, payloadBytes);
    }
    if (other.tripCount() > 0) {
      addTrip().copyFrom(other.trip(0));
      trip(0).note().copyFrom(other.trip(0).note());
    }
  }

  /** The first byte of the BTH. */
  public final int bthOpcode() {
    return operation == BthOperation.CNP ? operation.code : service.opcodeBits | operation.code;
  }

  final BthOperation operation() {
    return operation;
  }

  public final BthService service() {
    return service;
  }

  public final boolean isRequest() {
    return operation.verb != null;
  }

  public final Type type() {
    if (isRequest()) {
      return Type.REQUEST;
    }
    if (kind == Kind.ACK) {
      return acknowledgementType(Aeth.syndrome(aeth));
    }
    if (kind == Kind.CNP) {
      return Type.CNP;
    }
    return operation == BthOperation.ATOMIC_ACKNOWLEDGE ? Type.ATOMIC_RESPONSE : Type.READ_RESPONSE;
  }

  /** What a request packet asks for. */
  public final Opcode verb() {
    return Objects.requireNonNull(operation.verb);
  }

  /** Whether it starts its message. */
  public final boolean isFirst() {
    return operation.first;
  }

  public final boolean isLast() {
    return operation.last;
  }

  /** How much of the responder's memory a read, an atomic or a write's first packet names. */
  public final long remoteBytes() {
    return verb().isAtomic() ? ATOMIC_BYTES : Integer.toUnsignedLong(dmaLength);
  }

  /** What it takes of an adapter's transmit or loopback buffer. */
  public final int bufferBytes() {
    return payloadBytes + HEADER_ROOM_BYTES;
  }

  public final RareHeaders rare() {
    if (rare == null) {
      rare = new RareHeaders();
    } else if (!rareInUse) {
      rare.clear();
    }
    rareInUse = true;
    return rare;
  }

  /** The payload, for filling in. It starts as zeros. */
  public final byte[] writableData() {
    RareHeaders holder = rare();
    if (!hasData) {
      hasData = true;
      if (holder.payload.length < payloadBytes) {
        holder.payload = new byte[payloadBytes];
      } else {
        Arrays.fill(holder.payload, 0, payloadBytes, (byte) 0);
      }
    }
    return holder.payload;
  }

  /** The payload, or null if it is all zeros. */
  public final byte @Nullable [] data() {
    return hasData ? rare().payload : null;
  }

  /** Puts the payload in a CQE, which saves its DMA. */
  public final void scatterTo(Completion completion) {
    if (hasData) {
      System.arraycopy(rare().payload, 0, completion.scatter, 0, payloadBytes);
    } else {
      Arrays.fill(completion.scatter, 0, payloadBytes, (byte) 0);
    }
    completion.scatterBytes = payloadBytes;
  }

  private static Type acknowledgementType(int syndrome) {
    if (syndrome < Aeth.RNR_NAK) {
      return Type.ACK;
    }
    if (syndrome < Aeth.SEQUENCE_NAK) {
      return Type.RNR_NAK;
    }
    return syndrome == Aeth.SEQUENCE_NAK ? Type.SEQUENCE_NAK : Type.FATAL_NAK;
  }
}
