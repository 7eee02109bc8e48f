/** Names the fields of mlx5 WQEs, CQEs and doorbells for the inspect and decode commands. */
@Internal
@NullMarked
package org.hcasim.hca.family.mlx5.annotate;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
