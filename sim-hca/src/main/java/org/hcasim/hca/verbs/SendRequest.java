package org.hcasim.hca.verbs;

import org.jspecify.annotations.Nullable;

/** {@code ibv_send_wr}. The driver copies what it needs, so one object can be posted again. */
public final class SendRequest {
  public long wrId;
  public Opcode opcode = Opcode.SEND;

  /** Bits of {@link SendFlags}. */
  public int flags;

  public final SgList sges = new SgList();

  /** The number whose big-endian form goes on the wire. */
  public int immediate;

  /** For LOCAL_INV and SEND_WITH_INV. */
  public int invalidateKey;

  public long remoteAddress;
  public int rkey;

  /** The value to compare with, or to add. */
  public long compareAdd;

  public long swap;

  /** Where a UD send goes. */
  public @Nullable AddressHandle addressHandle;

  public int remoteQpn;
  public int remoteQkey;

  /** The SRQ that takes an XRC request. */
  public int remoteSrqn;

  /** For BIND_MW, REG_MR and REG_SIG_MR. */
  public @Nullable KeyOperation keyOperation;

  /** For TSO. */
  public @Nullable Segmentation segmentation;

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
