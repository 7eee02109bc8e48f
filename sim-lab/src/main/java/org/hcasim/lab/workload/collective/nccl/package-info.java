/** What NCCL makes of a collective: its algorithm, protocol, channels, chunks and connections. */
@Internal
@NullMarked
package org.hcasim.lab.workload.collective.nccl;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
