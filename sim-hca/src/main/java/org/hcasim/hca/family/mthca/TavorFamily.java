package org.hcasim.hca.family.mthca;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import org.hcasim.core.param.Params;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.key.KeyLayout;
import org.hcasim.hca.device.observe.UnusedKeys;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.IdleOptions;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.Vendor;
import org.hcasim.hca.family.mthca.device.TavorDoorbells;
import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.inspect.MthcaInspector;
import org.hcasim.hca.family.mthca.layout.Generation;
import org.hcasim.hca.family.mthca.tavor.TavorDriver;
import org.hcasim.hca.family.mthca.udapl.UdaplDriver;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.inspect.Inspector;

/**
 * The first InfiniHost, and later chips in its compatibility mode. WQEs are linked, and every post
 * and poll rings a doorbell.
 */
public final class TavorFamily implements Family<TavorOptions> {
  public Inspector<TavorOptions> inspector() {
    return new MthcaInspector<>(this, Generation.TAVOR);
  }

  @Override
  public String name() {
    return "tavor";
  }

  @Override
  public Vendor vendor() {
    return Vendor.mellanox("mthca");
  }

  @Override
  public Class<TavorOptions> optionsType() {
    return TavorOptions.class;
  }

  @Override
  public Set<DriverKind> drivers() {
    return Sets.immutableEnumSet(DriverKind.USER, DriverKind.KERNEL, DriverKind.UDAPL);
  }

  @Override
  public KeyLayout keyLayout(TavorOptions options) {
    return new KeyLayout(0, options.udapl().keyIndexBits());
  }

  @Override
  public RdAtomicEncoding rdAtomicEncoding() {
    return RdAtomicEncoding.LOG2;
  }

  @Override
  public Driver open(TavorOptions options, DriverKind kind, Platform platform) {
    MthcaContext adapter = InfiniHost.open(options.limits(), kind, platform);
    return kind == DriverKind.UDAPL
        ? new UdaplDriver(adapter, options.udapl())
        : new TavorDriver(adapter);
  }

  @Override
  public DoorbellDecoder doorbellDecoder(
      TavorOptions options, HostMemory memory, DoorbellTarget target) {
    return new TavorDoorbells(target);
  }

  @Override
  public void addUnusedKeys(TavorOptions options, UnusedKeys unused) {
    unused.onlyForJava("peeks", "dapl_peek_cost");
  }

  @Override
  public List<String> idleOptions(TavorOptions options, DriverKind kind) {
    String[] keys =
        Params.keyNames(TavorOptions.class).stream()
            .filter(key -> key.startsWith("dapl_"))
            .toArray(String[]::new);
    return kind == DriverKind.UDAPL
        ? List.of()
        : IdleOptions.changed(options, "only the udapl driver uses it", keys);
  }
}
