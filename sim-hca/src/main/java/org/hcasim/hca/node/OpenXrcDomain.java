package org.hcasim.hca.node;

import org.hcasim.hca.driver.ContextObject;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.Users;
import org.hcasim.hca.verbs.XrcDomain;

/** One context's hold on an XRC domain. */
record OpenXrcDomain(Platform platform, int number, Users users)
    implements XrcDomain, ContextObject {
  @Override
  public void close() {
    users.destroy();
  }
}
