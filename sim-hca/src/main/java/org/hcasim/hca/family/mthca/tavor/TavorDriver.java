package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaCq;
import org.hcasim.hca.family.mthca.driver.MthcaDriver;
import org.hcasim.hca.family.mthca.driver.MthcaQp;
import org.hcasim.hca.family.mthca.driver.MthcaSrq;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.AddressVector;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.QpInit;

/** Linux's driver for Tavor. */
public final class TavorDriver extends MthcaDriver {
  private long nextVectorAddress;
  private int vectorPageLkey;

  public TavorDriver(MthcaContext adapter) {
    super(adapter);
  }

  @Override
  protected MthcaCq newCq(int entries) {
    return new TavorCq(adapter, entries);
  }

  @Override
  protected MthcaSrq newSrq(RingShape shape, int maxSge) {
    return new TavorSrq(adapter, shape, maxSge);
  }

  @Override
  protected MthcaQp newQp(QpInit init, QpSizing sizing) {
    return new TavorQp(adapter, init, sizing);
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    if (nextVectorAddress % RingMemory.PAGE_BYTES == 0) {
      int pageBytes = RingMemory.PAGE_BYTES;
      nextVectorAddress = adapter.memory().allocateQueue(pageBytes, pageBytes);
      vectorPageLkey =
          adapter
              .platform()
              .firmware()
              .keys()
              .register(nextVectorAddress, pageBytes, Access.LOCAL_READ);
    }
    long address = nextVectorAddress;
    nextVectorAddress += AddressVector.BYTES;
    return createAddressHandle(attributes, address, vectorPageLkey);
  }

  /** Creates an address handle whose vector is stored at the given address. */
  public AddressHandle createAddressHandle(
      AddressAttributes attributes, long vectorAddress, int vectorLkey) {
    byte[] vector = addressVector(attributes);
    adapter.memory().write(vectorAddress, vector, 0, vector.length);
    return new TavorAddress(attributes, vectorAddress, vectorLkey);
  }
}
