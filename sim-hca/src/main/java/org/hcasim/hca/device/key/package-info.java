/** Memory keys: what each allows, and where its bytes lie. */
@Internal
@NullMarked
package org.hcasim.hca.device.key;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
