/**
 * The InfiniHost adapters, Tavor and Arbel. This package joins their drivers to their device side.
 */
@Internal
@NullMarked
package org.hcasim.hca.family.mthca;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
