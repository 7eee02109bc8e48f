/** Connect-IB and ConnectX-4 to 7. */
@Internal
@NullMarked
package org.hcasim.hca.family.mlx5;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
