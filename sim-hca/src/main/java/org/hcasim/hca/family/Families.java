package org.hcasim.hca.family;

import java.util.List;
import java.util.Optional;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.family.bnxtre.BnxtFamily;
import org.hcasim.hca.family.bnxtre.inspect.BnxtInspector;
import org.hcasim.hca.family.mlx5.Mlx5Family;
import org.hcasim.hca.family.mlx5.inspect.Mlx5Inspector;
import org.hcasim.hca.family.mthca.ArbelFamily;
import org.hcasim.hca.family.mthca.TavorFamily;
import org.hcasim.hca.inspect.Inspector;

/** Every family of adapters. This is the one class that names them. */
public final class Families {
  private Families() {}

  public static List<Family<?>> all() {
    return List.of(new TavorFamily(), new ArbelFamily(), new Mlx5Family(), new BnxtFamily());
  }

  /** One for each of {@link #all}. */
  public static List<Inspector<?>> inspectors() {
    return List.of(
        new TavorFamily().inspector(),
        new ArbelFamily().inspector(),
        new Mlx5Inspector(),
        new BnxtInspector());
  }

  public static Optional<Family<?>> named(String name) {
    return all().stream().filter(family -> family.name().equals(name)).findFirst();
  }
}
