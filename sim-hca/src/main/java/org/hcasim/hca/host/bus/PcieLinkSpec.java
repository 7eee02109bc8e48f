package org.hcasim.hca.host.bus;

import org.hcasim.core.param.Param;
import org.jspecify.annotations.Nullable;

/** The generation and width of a PCIe link. */
public record PcieLinkSpec(
    @Param(key = "gen", min = "1", max = "6", doc = "PCIe generation.")
        @Nullable Integer generation,
    @Param(
            key = "lanes",
            min = "1",
            max = "32",
            powerOfTwo = true,
            doc = "Lanes of each PCIe link.")
        @Nullable Integer lanes) {

  PcieLinkSpec over(PcieLinkSpec below) {
    return new PcieLinkSpec(
        generation == null ? below.generation : generation, lanes == null ? below.lanes : lanes);
  }
}
