package org.hcasim.hca.device;

import java.util.Arrays;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.verbs.SgList;

/** A WQE's scatter or gather list, with the keys that it passed its checks under. */
final class Buffers {
  final SgList sges;
  private KeyView[] keys = new KeyView[1];

  Buffers(SgList sges) {
    this.sges = sges;
  }

  /** Returns the index of the first entry that its key does not allow, or -1. */
  int check(KeyTable table, int access, int qpn) {
    if (keys.length < sges.size()) {
      keys = Arrays.copyOf(keys, sges.size());
    }
    for (int i = 0; i < sges.size(); i++) {
      if (sges.lengthBytes(i) > 0) {
        KeyView key = table.check(sges.lkey(i), sges.address(i), sges.lengthBytes(i), access, qpn);
        if (key == null) {
          return i;
        }
        keys[i] = key;
      }
    }
    return -1;
  }

  KeyView key(int index) {
    return keys[index];
  }

  /** Why {@link #check} stopped at this entry, as a clause. */
  String describeRefusal(int index) {
    return "lkey 0x"
        + Integer.toHexString(sges.lkey(index))
        + " is not valid for "
        + sges.lengthBytes(index)
        + " bytes at 0x"
        + Long.toHexString(sges.address(index));
  }
}
