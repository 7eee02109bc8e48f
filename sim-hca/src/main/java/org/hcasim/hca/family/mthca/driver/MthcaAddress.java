package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.AddressHandle;

/** An address handle, which writes the start of a WQE's UD segment. */
public interface MthcaAddress extends AddressHandle {
  void writeTo(HostMemory memory, long segmentAddress);
}
