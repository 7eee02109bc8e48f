package org.hcasim.lab.workload.traffic;

import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.jspecify.annotations.Nullable;

/** One end of a flow: its QP, its memory, and how it addresses the other end. */
final class Terminal {
  static final int QKEY = 0x11111111;

  final Context context;
  final QueuePair qp;
  final Buffers buffers;
  @Nullable AddressHandle addressHandle;
  int remoteQpn;
  int remoteSrqn;

  Terminal(Context context, QueuePair qp, Buffers buffers) {
    this.context = context;
    this.qp = qp;
    this.buffers = buffers;
  }

  /** Begins a request with no payload. */
  SendRequest begin(SendRequest request, long wrId, Opcode opcode, int flags) {
    request.wrId = wrId;
    request.opcode = opcode;
    request.flags = flags;
    request.sges.clear();
    request.addressHandle = addressHandle;
    request.remoteQpn = remoteQpn;
    request.remoteQkey = QKEY;
    request.remoteSrqn = remoteSrqn;
    return request;
  }

  /** Gives a request its payload, in up to {@code pieces} pieces, inlined if it is small enough. */
  static void load(
      SendRequest request, long address, long bytes, int lkey, int pieces, long inlineUpToBytes) {
    if (bytes == 0) {
      return;
    }
    SgList sges = request.sges;
    long done = 0;
    for (long left = Math.min(pieces, bytes); left > 1; left--) {
      long pieceBytes = (bytes - done) / left;
      sges.add(address + done, pieceBytes, lkey);
      done += pieceBytes;
    }
    sges.add(address + done, bytes - done, lkey);
    if (bytes <= inlineUpToBytes && !request.opcode.isReadOrAtomic()) {
      request.flags |= SendFlags.INLINE;
    }
  }
}
