package org.hcasim.hca.driver;

import java.util.List;
import java.util.Set;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.key.KeyLayout;
import org.hcasim.hca.device.observe.UnusedKeys;
import org.hcasim.hca.host.HostMemory;

/**
 * A family of adapters that share their WQE, CQE and doorbell formats. It supplies the drivers, and
 * the adapter's code for those formats. It has no state.
 *
 * @param <O> the family's limits and options: a record of {@code @Param} components that all have
 *     defaults. They are keys of a profile, beside those of {@code AdapterSpec}
 */
public interface Family<O extends Record> {
  /** The name used in profiles and by {@code decode --family}. */
  String name();

  Vendor vendor();

  default PerftestEntry perftestEntry() {
    return PerftestEntry.UNLISTED;
  }

  Class<O> optionsType();

  Set<DriverKind> drivers();

  KeyLayout keyLayout(O options);

  default RdAtomicEncoding rdAtomicEncoding() {
    return RdAtomicEncoding.COUNT;
  }

  /** Opens the adapter for one process. {@code kind} is one of {@link #drivers}. */
  Driver open(O options, DriverKind kind, Platform platform);

  DoorbellDecoder doorbellDecoder(O options, HostMemory memory, DoorbellTarget target);

  /** For each changed option that has no effect, a clause that starts with its key and says why. */
  default List<String> idleOptions(O options, DriverKind kind) {
    return List.of();
  }

  /** Adds the options that had no effect on a finished run of built-in workloads. */
  default void addUnusedKeys(O options, UnusedKeys unused) {}
}
