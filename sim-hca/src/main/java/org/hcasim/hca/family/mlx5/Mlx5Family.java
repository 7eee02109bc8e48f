package org.hcasim.hca.family.mlx5;

import static org.hcasim.hca.driver.IdleOptions.changed;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.key.KeyLayout;
import org.hcasim.hca.device.observe.UnusedKeys;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.PerftestEntry;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.Vendor;
import org.hcasim.hca.family.mlx5.device.Mlx5DoorbellDecoder;
import org.hcasim.hca.family.mlx5.driver.Kernel;
import org.hcasim.hca.family.mlx5.driver.Mlx5Driver;
import org.hcasim.hca.family.mlx5.driver.Mlx5Options;
import org.hcasim.hca.family.mlx5.layout.Mlx5Cqe;
import org.hcasim.hca.host.HostMemory;

/** Connect-IB and ConnectX-4 to 7. */
public final class Mlx5Family implements Family<Mlx5Options> {
  @Override
  public String name() {
    return "mlx5";
  }

  @Override
  public Vendor vendor() {
    return Vendor.mellanox("mlx5_");
  }

  @Override
  public PerftestEntry perftestEntry() {
    return new PerftestEntry(220, 236, 188, /* postsByBuilder= */ true);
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
  public RdAtomicEncoding rdAtomicEncoding() {
    return RdAtomicEncoding.LOG2;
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

  @Override
  public List<String> idleOptions(Mlx5Options options, DriverKind kind) {
    if (kind == DriverKind.KERNEL) {
      List<String> idle =
          new ArrayList<>(
              changed(
                  options,
                  "only the user driver uses it",
                  "blueflame",
                  "prefer_blueflame",
                  "dedicated_registers",
                  "shared_registers",
                  "scatter_to_cqe"));
      if (options.kernel() == Kernel.FREEBSD) {
        idle.addAll(changed(options, "only Linux's kernel driver uses it", "umr_fence"));
      }
      return idle;
    }
    List<String> idle =
        new ArrayList<>(changed(options, "only the kernel driver uses it", "kernel", "umr_fence"));
    if (!options.blueFlame()) {
      idle.addAll(
          changed(
              options,
              "blueflame is off",
              "prefer_blueflame",
              "blueflame_register",
              "dedicated_registers",
              "shared_registers"));
    }
    return idle;
  }

  @Override
  public void addUnusedKeys(Mlx5Options options, UnusedKeys unused) {
    unused.onlyForSending("blueflame", "prefer_blueflame");
    unused.onlyForKeyUpdates("umr_fence");
    int limitBytes = Mlx5Cqe.scatterLimitBytes(options.cqeBytes());
    String reason = "no send of up to " + limitBytes + " bytes arrived there on RC or UC";
    if (unused.work().askedReadOrAtomic) {
      reason +=
          ", and a read's or atomic's result goes in the CQE only on a QP made with sq_sig_all, which the built-in workloads do not set";
    }
    unused.unless(unused.work().shortestSendBytes <= limitBytes, reason, "scatter_to_cqe");
  }
}
