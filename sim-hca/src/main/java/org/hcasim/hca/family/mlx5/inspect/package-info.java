/** Supports {@code inspect} and {@code decode} for mlx5. */
@Internal
@NullMarked
package org.hcasim.hca.family.mlx5.inspect;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
