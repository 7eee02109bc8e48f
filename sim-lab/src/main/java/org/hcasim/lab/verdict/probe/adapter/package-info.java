/** Probes of an adapter's processing units, caches, buffers and bus. */
@Internal
@NullMarked
package org.hcasim.lab.verdict.probe.adapter;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
