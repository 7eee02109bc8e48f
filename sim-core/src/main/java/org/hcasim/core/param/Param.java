package org.hcasim.core.param;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a record component as a key of a scenario or profile. Bounds and defaults are written as
 * a user would write them ({@code "4KiB"}, {@code "50ns"}); {@code "{}"} gives a nested record its
 * own defaults. Without a default, a {@code @Nullable} component is null when absent and any other
 * is required. An enum is spelt as its constant in lower case.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Param {
  String key();

  /** One or two sentences for the reference page. */
  String doc();

  Unit unit() default Unit.NONE;

  String byDefault() default "";

  String min() default "";

  String max() default "";

  boolean powerOfTwo() default false;

  /** A constant of the key's enum that its record refuses, and that is therefore not offered. */
  String except() default "";

  /** A clause added when a number is refused, for a key that is often misunderstood. */
  String hint() default "";
}
