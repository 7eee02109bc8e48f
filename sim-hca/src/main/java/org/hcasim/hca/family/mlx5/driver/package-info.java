/** The mlx5 user and kernel drivers: they size rings, write WQEs, ring doorbells and read CQEs. */
@Internal
@NullMarked
package org.hcasim.hca.family.mlx5.driver;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
