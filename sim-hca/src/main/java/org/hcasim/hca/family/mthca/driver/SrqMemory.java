package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;

/** What an SRQ of any InfiniHost driver has laid out, for those who look inside it. */
public interface SrqMemory {
  RingShape shape();

  RingMemory buffer();

  byte[] contextBytes();
}
