package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.RingMemory;

/** What a QP of any InfiniHost driver has laid out, for those who look inside it. */
public interface QpMemory {
  QpSizing sizing();

  RingMemory buffer();

  /** The context as it stands after the latest change of state. */
  byte[] contextBytes();
}
