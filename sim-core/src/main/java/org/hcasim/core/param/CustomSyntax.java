package org.hcasim.core.param;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A value with a syntax of its own. The type also declares {@code public static T read(Input)},
 * which may throw a plain {@code BadInputException}: the binder adds the place. A record that is
 * either a word or an object of its {@link Param} keys uses {@link Params#bindKeys} and {@link
 * Params#keysToJson} for the object form.
 */
public interface CustomSyntax {
  /** A form from which {@code read} gives an equal value. */
  JsonNode toJson();
}
