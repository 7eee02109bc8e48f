/** What is particular to Arbel in Linux's driver: rings read by index, and doorbell records. */
@Internal
@NullMarked
package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
