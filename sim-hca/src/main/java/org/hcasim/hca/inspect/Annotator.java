package org.hcasim.hca.inspect;

import java.nio.ByteOrder;
import java.util.List;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * Names the fields of a family's descriptors. The bytes may be corrupt, too short, or another kind
 * of descriptor; that is reported by {@link Annotation#problem}, never by an exception. There may
 * be more bytes after the end of a WQE.
 */
public interface Annotator {
  /**
   * What is known about a WQE apart from its bytes.
   *
   * @param opcode for families whose WQEs do not hold their own opcode; null if it is not known
   * @param shared whether a receive WQE is from an SRQ
   */
  record Hints(QpType qpType, @Nullable Opcode opcode, boolean shared) {}

  ByteOrder byteOrder();

  /** Words by which a log shows that it is of this family: its names, and its drivers' messages. */
  List<String> logWords();

  /** The sizes that a CQE can have, the usual one first. */
  List<Integer> cqeSizes();

  /**
   * Annotates a CQE. Records the {@link Annotation#outcome}, a note if the vendor code is known,
   * and those of the facts {@code qpn}, {@code opcode}, {@code wqe_counter} and {@code queue} that
   * the CQE holds.
   */
  void completion(Annotation cqe);

  /** The vendor codes whose meaning is known, for a log that has no dump. */
  default List<VendorCode> vendorCodes() {
    return List.of();
  }

  /** The status for a CQE's raw syndrome, if software prints this family's syndromes. */
  default @Nullable Status statusOfSyndrome(int syndrome) {
    return null;
  }

  /** Annotates a send WQE, and records the fact {@code opcode} if it is known. */
  void send(Annotation wqe, Hints hints);

  void receive(Annotation wqe, Hints hints);

  /** Annotates one MMIO store at this offset in its page. For a copy of a WQE, a note is enough. */
  void store(Annotation store, int offset);
}
