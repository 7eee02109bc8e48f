package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaAddress;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.AddressAttributes;

/** An address whose vector lies in registered memory. The WQE points to it. */
record TavorAddress(AddressAttributes attributes, long vectorAddress, int lkey)
    implements MthcaAddress {
  @Override
  public void writeTo(HostMemory memory, long segmentAddress) {
    memory.writeInt(segmentAddress + MthcaWqe.UD_VECTOR_LKEY, lkey);
    memory.writeLong(segmentAddress + MthcaWqe.UD_VECTOR_ADDRESS, vectorAddress);
  }
}
