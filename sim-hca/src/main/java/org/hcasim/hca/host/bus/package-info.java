/** The PCIe or PCI-X bus between an adapter and its host. */
@Internal
@NullMarked
package org.hcasim.hca.host.bus;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
