package org.hcasim.hca.family.mthca.device;

import org.hcasim.hca.family.mthca.layout.Doorbell;
import org.hcasim.hca.family.mthca.layout.Wqe;

/** What a doorbell or a link has said about the send WQE that is to be read next. */
final class NextWqe {
  int offset;
  int opcode;
  int size;
  boolean fenced;

  void setFromDoorbell(int wqeOffset, long doorbell) {
    offset = wqeOffset;
    opcode = Doorbell.sendOpcode(doorbell);
    size = Doorbell.sendSize(doorbell);
    fenced = Doorbell.sendFenced(doorbell);
  }

  void setFromLink(int addressWord, int sizeWord) {
    offset = addressWord & Wqe.OFFSET_MASK;
    opcode = addressWord & Wqe.OPCODE_MASK;
    size = sizeWord & Wqe.SIZE_MASK;
    fenced = (sizeWord & Wqe.LINK_FENCE) != 0;
  }

  int bytes() {
    return size * Wqe.UNIT_BYTES;
  }
}
