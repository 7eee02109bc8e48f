package org.hcasim.hca.family.mlx5;

import java.util.EnumSet;
import java.util.Set;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.key.KeyLayout;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.family.mlx5.device.Mlx5DoorbellDecoder;
import org.hcasim.hca.family.mlx5.driver.Mlx5Driver;
import org.hcasim.hca.family.mlx5.driver.Mlx5Options;
import org.hcasim.hca.host.HostMemory;

/** Connect-IB and ConnectX-4 to 7. */
public final class Mlx5Family implements Family<Mlx5Options> {
  @Override
  public String name() {
    return "mlx5";
  }

  @Override
  public Class<Mlx5Options> optionsType() {
    return Mlx5Options.class;
  }

  @Override
  public Set<DriverKind> drivers() {
    return EnumSet.of(DriverKind.USER, DriverKind.KERNEL);
  }

  @Override
  public KeyLayout keyLayout(Mlx5Options options) {
    return KeyLayout.TAG_IN_LOW_BYTE;
  }

  @Override
  public Driver open(Mlx5Options options, DriverKind kind, Platform platform) {
    return new Mlx5Driver(options, kind, platform);
  }

  @Override
  public DoorbellDecoder doorbellDecoder(
      Mlx5Options options, HostMemory memory, DoorbellTarget target) {
    return new Mlx5DoorbellDecoder(target);
  }
}
