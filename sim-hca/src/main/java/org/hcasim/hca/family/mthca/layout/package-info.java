/**
 * The InfiniHost's byte formats and set-up commands: all that its drivers and its device agree on.
 */
@Internal
@NullMarked
package org.hcasim.hca.family.mthca.layout;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
