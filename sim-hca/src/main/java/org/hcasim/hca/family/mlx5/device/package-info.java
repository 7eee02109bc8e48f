/**
 * The adapter's side of the mlx5 formats. It knows addresses and sizes from set-up, and no driver
 * object.
 */
@Internal
@NullMarked
package org.hcasim.hca.family.mlx5.device;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
