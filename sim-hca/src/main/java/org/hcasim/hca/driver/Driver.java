package org.hcasim.hca.driver;

import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.SignatureFailure;
import org.jspecify.annotations.Nullable;

/**
 * The part of a verbs context that differs by family. What it cannot create it refuses with a
 * RefusedException that names the inputs at fault, by their scenario keys, and what would fit.
 */
public interface Driver {
  CompletionQueue createCq(int entries);

  /** {@code xrcCq} makes it an XRC SRQ. */
  SharedReceiveQueue createSrq(int maxWr, int maxSge, @Nullable CompletionQueue xrcCq);

  QueuePair createQp(QpInit init);

  AddressHandle createAddressHandle(AddressAttributes attributes);

  int allocateKey(KeyKind kind, int maxEntries);

  /**
   * Whether this driver on this adapter can post the opcode, so that a run can be refused early.
   */
  boolean supports(Opcode opcode);

  /** Takes the status of a signature key; null if every block matched. */
  default @Nullable SignatureFailure checkSignature(int key) {
    throw new RefusedException(Errno.EOPNOTSUPP, "this adapter has no signature offload");
  }

  /** False if its XRC requests go out without the number of an SRQ, so that none can succeed. */
  default boolean namesRemoteSrq() {
    return true;
  }
}
