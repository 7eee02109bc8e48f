/** The bytes that an mlx5 driver and its adapter exchange. Every field is big-endian. */
@Internal
@NullMarked
package org.hcasim.hca.family.mlx5.layout;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
