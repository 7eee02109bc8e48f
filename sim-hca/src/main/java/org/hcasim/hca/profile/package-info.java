/** Adapters as data: the built-in profiles and users' own, with where each number came from. */
@Internal
@NullMarked
package org.hcasim.hca.profile;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
