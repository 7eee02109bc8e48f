/**
 * The programming interface of a simulated adapter, after libibverbs. This package is public API:
 * its interfaces, but for {@link org.hcasim.hca.verbs.Task}, are implemented by hcasim alone and
 * may gain methods.
 */
@NullMarked
package org.hcasim.hca.verbs;

import org.jspecify.annotations.NullMarked;
