/**
 * Linux's user and kernel drivers for the InfiniHost, and the parts that uDAPL has in common with
 * them.
 */
@Internal
@NullMarked
package org.hcasim.hca.family.mthca.driver;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
