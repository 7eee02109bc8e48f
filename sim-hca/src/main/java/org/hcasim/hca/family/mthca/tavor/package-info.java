/** What is particular to Tavor in Linux's driver: chains of WQEs, and doorbells for all work. */
@Internal
@NullMarked
package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
