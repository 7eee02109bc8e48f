package org.hcasim.hca.inspect;

import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.DriverKind;

/** The family, options, driver and host settings from which a {@link Bench} is built. */
public record BenchSetup<O extends Record>(
    Inspector<O> inspector, O options, DriverKind driver, Layer layer, long pageBytes) {
  public static final long DEFAULT_PAGE_BYTES = 4096;

  public BenchSetup(Inspector<O> inspector, O options, DriverKind driver) {
    this(inspector, options, driver, inspector.layer(), DEFAULT_PAGE_BYTES);
  }
}
