package org.hcasim.hca.verbs;

import org.jspecify.annotations.Nullable;

/**
 * An open adapter with one protection domain: {@code ibv_context} and {@code ibv_pd}. These calls
 * are set-up and take no simulated time. They throw {@link RefusedException} as a driver refuses.
 */
public interface Context {
  Memory memory();

  int ports();

  int lid(int portIndex);

  int mtuBytes(int portIndex);

  /** The most reads and atomics that one QP may have outstanding as requester. */
  int maxRdAtomic();

  /** The most reads and atomics that one QP may have outstanding as responder. */
  int maxDestRdAtomic();

  /** Registers a buffer, with bits of {@link Access}. */
  MemoryRegion register(long address, long lengthBytes, int access);

  void deregister(MemoryRegion region);

  /**
   * A key that names nothing yet, to be filled by a work request of up to {@code maxEntries} pages
   * or pieces.
   */
  int allocateKey(KeyKind kind, int maxEntries);

  /** The same key with its tag advanced, for its next bind or registration. */
  int nextKey(int key);

  /**
   * Takes the status of a {@link KeyKind#SIGNATURE} key: its first bad block, or null. A bad block
   * does not fail its transfer, and is known once the send CQ of the QP that registered the key has
   * been polled. The key cannot be registered again until this is called.
   */
  @Nullable SignatureFailure checkSignature(int key);

  /** A local key for all of memory by bus address, as kernel code has. */
  int dmaLkey();

  CompletionQueue createCq(int entries);

  SharedReceiveQueue createSrq(int maxWr, int maxSge);

  /** An SRQ that XRC requests name by number, and whose receives complete into {@code cq}. */
  SharedReceiveQueue createXrcSrq(int maxWr, int maxSge, CompletionQueue cq);

  QueuePair createQp(QpInit init);

  AddressHandle createAddressHandle(AddressAttributes attributes);

  /** The oldest event not yet taken. A new one wakes every thread that has asked. */
  @Nullable AsyncEvent takeAsyncEvent();
}
