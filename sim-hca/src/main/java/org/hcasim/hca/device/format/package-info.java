/**
 * What the device asks of a family: to decode doorbells, read rings and write CQEs. Implementations
 * know addresses and sizes from set-up, and otherwise only simulated memory and MMIO.
 */
@Internal
@NullMarked
package org.hcasim.hca.device.format;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
