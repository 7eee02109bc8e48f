package org.hcasim.hca.family.mlx5.driver;

import org.hcasim.hca.driver.Platform;

final class KernelKeys {
  KernelKeys(Platform platform) {}
}
