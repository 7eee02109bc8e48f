/**
 * The one pipeline that every adapter runs: doorbell, fetch, arbitration, DMA, transport and
 * completion.
 */
@Internal
@NullMarked
package org.hcasim.hca.device;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
