package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaCq;
import org.hcasim.hca.family.mthca.driver.MthcaDriver;
import org.hcasim.hca.family.mthca.driver.MthcaQp;
import org.hcasim.hca.family.mthca.driver.MthcaSrq;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.QpInit;

/** Linux's driver for Arbel. */
public final class ArbelDriver extends MthcaDriver {
  private final RecordTable records;

  public ArbelDriver(MthcaContext adapter) {
    super(adapter);
    records = new RecordTable(adapter);
  }

  @Override
  protected MthcaCq newCq(int entries) {
    return new ArbelCq(adapter, records, entries);
  }

  @Override
  protected MthcaSrq newSrq(RingShape shape, int maxSge) {
    return new ArbelSrq(adapter, records, shape, maxSge);
  }

  @Override
  protected MthcaQp newQp(QpInit init, QpSizing sizing) {
    return new ArbelQp(adapter, records, init, sizing);
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    return new ArbelAddress(attributes, addressVector(attributes));
  }
}
