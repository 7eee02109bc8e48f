package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.hca.family.mthca.driver.MthcaAddress;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.AddressAttributes;

/** An address whose vector is copied into each WQE. */
final class ArbelAddress implements MthcaAddress {
  private final AddressAttributes attributes;
  private final byte[] vector;

  ArbelAddress(AddressAttributes attributes, byte[] vector) {
    this.attributes = attributes;
    this.vector = vector;
  }

  @Override
  public AddressAttributes attributes() {
    return attributes;
  }

  @Override
  public void writeTo(HostMemory memory, long segmentAddress) {
    memory.write(segmentAddress, vector, 0, vector.length);
  }
}
