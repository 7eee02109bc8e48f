/** Works out which host does what in an operation, and refuses protocols that cannot work. */
@Internal
@NullMarked
package org.hcasim.lab.workload.operations.script;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
