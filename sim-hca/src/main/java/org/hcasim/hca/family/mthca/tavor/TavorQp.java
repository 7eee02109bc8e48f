package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaQp;
import org.hcasim.hca.family.mthca.driver.MthcaReceiveRing;
import org.hcasim.hca.family.mthca.driver.MthcaSendRing;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.Service;
import org.hcasim.hca.verbs.QpInit;

/** A Tavor QP. Its context does not describe its rings. */
final class TavorQp extends MthcaQp {
  private final TavorSendRing sends;
  private final TavorReceiveRing receives;

  TavorQp(MthcaContext adapter, QpInit init, QpSizing sizing) {
    super(adapter, init, sizing);
    sends = new TavorSendRing(adapter, buffer, Service.of(init.type), sizing, number());
    receives = new TavorReceiveRing(adapter, buffer, sizing, number());
    createOnAdapter(adapter, init.portIndex);
  }

  @Override
  protected MthcaSendRing sends() {
    return sends;
  }

  @Override
  protected MthcaReceiveRing receives() {
    return receives;
  }
}
