package org.hcasim.hca.host.bus;

import org.hcasim.core.param.Included;
import org.hcasim.core.param.Param;
import org.jspecify.annotations.Nullable;

/** The link from a PCIe switch to the CPU, which the adapters under that switch share. */
public record UpstreamSpec(
    @Included PcieLinkSpec link,
    @Param(
            key = "adapters",
            min = "1",
            max = "64",
            doc = "Adapters under each switch, taken in their order. By default all of the host's.")
        @Nullable Integer adapters) {

  /** The number of the switch above this adapter. */
  public int switchOf(int adapter) {
    return adapters == null ? 0 : adapter / adapters;
  }
}
