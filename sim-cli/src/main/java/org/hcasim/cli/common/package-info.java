/** What the commands of several packages share. */
@Internal
@NullMarked
package org.hcasim.cli.common;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
