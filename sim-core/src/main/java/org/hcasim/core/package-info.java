/** Time, the event scheduler, contended resources, timers and random streams. Knows no RDMA. */
@Internal
@NullMarked
package org.hcasim.core;

import org.jspecify.annotations.NullMarked;
