package org.hcasim.hca.family.mthca;

import com.google.common.collect.Sets;
import java.util.Set;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.key.KeyLayout;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.driver.Vendor;
import org.hcasim.hca.family.mthca.arbel.ArbelDriver;
import org.hcasim.hca.family.mthca.device.ArbelDoorbells;
import org.hcasim.hca.family.mthca.inspect.MthcaInspector;
import org.hcasim.hca.family.mthca.layout.Generation;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.inspect.Inspector;

/**
 * The InfiniHost III without on-board memory. It finds WQEs by ring index, and uses doorbell
 * records.
 */
public final class ArbelFamily implements Family<ArbelOptions> {
  public Inspector<ArbelOptions> inspector() {
    return new MthcaInspector<>(this, Generation.ARBEL);
  }

  @Override
  public String name() {
    return "arbel";
  }

  @Override
  public Vendor vendor() {
    return Vendor.mellanox("mthca");
  }

  @Override
  public Class<ArbelOptions> optionsType() {
    return ArbelOptions.class;
  }

  @Override
  public Set<DriverKind> drivers() {
    return Sets.immutableEnumSet(DriverKind.USER, DriverKind.KERNEL);
  }

  @Override
  public KeyLayout keyLayout(ArbelOptions options) {
    return KeyLayout.TAG_IN_LOW_BYTE;
  }

  @Override
  public RdAtomicEncoding rdAtomicEncoding() {
    return RdAtomicEncoding.LOG2;
  }

  @Override
  public Driver open(ArbelOptions options, DriverKind kind, Platform platform) {
    if (kind == DriverKind.UDAPL) {
      throw Refusals.lacks("Arbel", "uDAPL driver: use the adapter infinihost");
    }
    return new ArbelDriver(InfiniHost.open(options.limits(), kind, platform));
  }

  @Override
  public DoorbellDecoder doorbellDecoder(
      ArbelOptions options, HostMemory memory, DoorbellTarget target) {
    return new ArbelDoorbells(target);
  }
}
