package org.hcasim.hca.driver;

import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.SignatureFailure;
import org.jspecify.annotations.Nullable;

/**
 * The part of a verbs context that differs between families. If it cannot create something, it
 * throws a RefusedException that names the scenario keys at fault and the values that would fit.
 */
public interface Driver {
  CompletionQueue createCq(int entries);

  /** Creates an SRQ, for XRC if {@code xrcCq} is not null. */
  BaseSharedReceiveQueue createSrq(int maxWr, int maxSge, @Nullable CompletionQueue xrcCq);

  BaseQueuePair createQp(QpInit init);

  AddressHandle createAddressHandle(AddressAttributes attributes);

  /** Frees what the adapter holds of an address handle. */
  default void destroyAddressHandle(AddressHandle handle) {}

  QueueLimits limits();

  int allocateKey(KeyKind kind, int maxEntries);

  /**
   * Whether this driver on this adapter can post the opcode, so that a run can be refused early.
   */
  boolean supports(Opcode opcode);

  /** Returns and clears a signature key's first error; null if every block matched. */
  default @Nullable SignatureFailure checkSignature(int key) {
    throw Refusals.unsupported("this adapter has no signature offload");
  }

  /** Whether XRC requests carry the remote SRQ's number. If not, none of them can succeed. */
  default boolean namesRemoteSrq() {
    return true;
  }

  default boolean stampsCompletions() {
    return false;
  }
}
