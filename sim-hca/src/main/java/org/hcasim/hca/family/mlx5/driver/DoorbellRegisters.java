package org.hcasim.hca.family.mlx5.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.family.mlx5.layout.Mlx5Doorbell;
import org.hcasim.hca.host.bus.MmioPage;

/**
 * Assigns a process's doorbell registers to its QPs. The first QPs get one each, and later QPs get
 * the least used of the shared registers. Without BlueFlame, as in the kernel, all QPs ring one
 * register and need no lock.
 */
final class DoorbellRegisters {
  private final Platform platform;
  private final Mlx5Options options;
  private final boolean kernel;
  private final List<MmioPage> pages = new ArrayList<>();
  private final List<DoorbellRegister> registers = new ArrayList<>();

  DoorbellRegisters(Platform platform, Mlx5Options options, boolean kernel) {
    this.platform = platform;
    this.options = options;
    this.kernel = kernel;
  }

  MmioPage armingPage() {
    return page(0);
  }

  DoorbellRegister take() {
    int halfBytes = options.blueFlameRegisterBytes() / 2;
    if (kernel || !options.blueFlame()) {
      return (registers.isEmpty() ? add(kernel ? halfBytes : 0, false) : registers.get(0)).take();
    }
    for (DoorbellRegister register : registers) {
      if (register.users() == 0) {
        return register.take();
      }
    }
    int dedicated = options.dedicatedRegisters();
    if (registers.size() < dedicated + options.sharedRegisters()) {
      return add(halfBytes, registers.size() >= dedicated).take();
    }
    List<DoorbellRegister> shared = registers.subList(dedicated, registers.size());
    return Collections.min(shared, Comparator.comparingInt(DoorbellRegister::users)).take();
  }

  private DoorbellRegister add(int halfBytes, boolean locked) {
    int index = registers.size();
    MmioPage page = page(index / Mlx5Doorbell.REGISTERS_PER_PAGE);
    int offset =
        Mlx5Doorbell.FIRST_REGISTER
            + index % Mlx5Doorbell.REGISTERS_PER_PAGE * options.blueFlameRegisterBytes();
    registers.add(new DoorbellRegister(platform.cpu(), page, offset, halfBytes, locked));
    return registers.get(index);
  }

  private MmioPage page(int index) {
    if (index == pages.size()) {
      pages.add(platform.firmware().mapDoorbellPage());
    }
    return pages.get(index);
  }
}
