package org.hcasim.hca.node;

import org.hcasim.fabric.config.AdapterDefaults;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.Refused;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpCaps;

/** Two hosts on one cable, for each family that has a user driver. */
final class Pairs {
  private Pairs() {}

  static TwoHosts of(String family) {
    return of(family, family.equals("bnxt_re") ? Layer.ROCE : Layer.IB);
  }

  static TwoHosts of(String family, Layer layer) {
    TwoHosts.Setup setup = new TwoHosts.Setup(family, DriverKind.USER);
    setup.caps = new QpCaps(64, 64, 2, 2, 32);
    return TwoHosts.onFabric(
        "{'topology': 'direct'}", new AdapterDefaults(layer, 25_000_000_000L, 1024), setup, setup);
  }

  static void assertRefused(Errno errno, String text, Runnable call) {
    Refused.assertRefused(call::run, errno, text);
  }
}
