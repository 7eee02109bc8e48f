package org.hcasim.hca.node;

import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.driver.Family;

/**
 * One model of adapter: its family, that family's options, the pipeline's numbers, and its PCI
 * device id.
 */
public record AdapterModel<O extends Record>(
    Family<O> family, O options, AdapterSpec spec, int partId) {
  /** The reads and atomics that a QP may have outstanding when it asks for this many. */
  public int grantedRdAtomic(int asked) {
    return family.rdAtomicEncoding().granted(asked, spec.maxRdAtomic());
  }

  /** The same for a QP as responder. */
  public int grantedDestRdAtomic(int asked) {
    return family.rdAtomicEncoding().grantedAsResponder(asked, spec.maxDestRdAtomic());
  }
}
