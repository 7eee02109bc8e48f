/**
 * Runs scenarios from Java, and reads their results. This package and {@code org.hcasim.hca.verbs}
 * are the public API.
 */
@NullMarked
package org.hcasim.lab.api;

import org.jspecify.annotations.NullMarked;
