/**
 * Sun's uDAPL provider for Tavor: the same formats as Linux writes, posted and polled in its own
 * way.
 */
@Internal
@NullMarked
package org.hcasim.hca.family.mthca.udapl;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
