/**
 * What the device lets an observer see: milestones, waits and counters. The model never reads any
 * of it.
 */
@Internal
@NullMarked
package org.hcasim.hca.device.observe;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
