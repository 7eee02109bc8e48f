package org.hcasim.hca.family.bnxtre;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.key.KeyLayout;
import org.hcasim.hca.device.observe.UnusedKeys;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.PerftestEntry;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.Vendor;
import org.hcasim.hca.family.bnxtre.device.BnxtDoorbells;
import org.hcasim.hca.family.bnxtre.device.BnxtFirmware;
import org.hcasim.hca.family.bnxtre.driver.BnxtDriver;
import org.hcasim.hca.family.bnxtre.layout.BnxtOptions;
import org.hcasim.hca.host.HostMemory;

/** Broadcom NetXtreme: paged rings of 16-byte slots, index doorbells and phase-bit CQEs. */
public final class BnxtFamily implements Family<BnxtOptions> {
  @Override
  public String name() {
    return "bnxt_re";
  }

  @Override
  public Vendor vendor() {
    return new Vendor(0x14e4, 0x14e4, "bnxt_re");
  }

  @Override
  public PerftestEntry perftestEntry() {
    return new PerftestEntry(96, 96, 96, /* postsByBuilder= */ false);
  }

  @Override
  public Class<BnxtOptions> optionsType() {
    return BnxtOptions.class;
  }

  @Override
  public Set<DriverKind> drivers() {
    return Sets.immutableEnumSet(DriverKind.USER, DriverKind.KERNEL);
  }

  @Override
  public KeyLayout keyLayout(BnxtOptions options) {
    return KeyLayout.TAG_IN_LOW_BYTE;
  }

  @Override
  public Driver open(BnxtOptions options, DriverKind kind, Platform platform) {
    BnxtFirmware firmware = new BnxtFirmware(platform.memory(), platform.firmware());
    return new BnxtDriver(options, kind, platform, firmware);
  }

  @Override
  public DoorbellDecoder doorbellDecoder(
      BnxtOptions options, HostMemory memory, DoorbellTarget target) {
    return new BnxtDoorbells(target);
  }

  /** Push is on by default for every chip after P4, so only turning it off counts as a change. */
  @Override
  public List<String> idleOptions(BnxtOptions options, DriverKind kind) {
    boolean changed = options.push() == (options.chip() == BnxtOptions.Chip.P4);
    return kind == DriverKind.KERNEL && changed
        ? List.of("push had no effect: only the user driver uses it")
        : List.of();
  }

  @Override
  public void addUnusedKeys(BnxtOptions options, UnusedKeys unused) {
    unused.onlyForSending("push");
  }
}
