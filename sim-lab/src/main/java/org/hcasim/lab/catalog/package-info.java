/** What hcasim says about itself: its adapters, its examples, and the keys of a scenario. */
@Internal
@NullMarked
package org.hcasim.lab.catalog;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
