package org.hcasim.hca.family.mthca;

import org.hcasim.core.param.Params;
import org.hcasim.fabric.config.AdapterDefaults;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.family.Families;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.Inspector;

/** A family under one of its drivers. Options are JSON with single quotes. */
enum Stack {
  TAVOR("tavor", DriverKind.USER),
  TAVOR_KERNEL("tavor", DriverKind.KERNEL),
  UDAPL("tavor", DriverKind.UDAPL),
  ARBEL("arbel", DriverKind.USER),
  ARBEL_KERNEL("arbel", DriverKind.KERNEL),
  MLX5("mlx5", DriverKind.USER);

  static final long REGION_BYTES = 1L << 32;

  final String family;
  final DriverKind driver;

  Stack(String family, DriverKind driver) {
    this.family = family;
    this.driver = driver;
  }

  Inspector<?> inspector() {
    return Families.inspectors().stream()
        .filter(inspector -> inspector.family().name().equals(family))
        .findFirst()
        .orElseThrow();
  }

  Bench<?> bench(String options) {
    return bench(inspector(), options);
  }

  TwoHosts twoHosts() {
    return twoHosts(this, "{}", 0);
  }

  /** This stack on host a, with a direct cable to the server's on host b. */
  TwoHosts twoHosts(Stack server, String options, double loss) {
    return TwoHosts.onFabric(
        "{'topology': 'direct', 'loss': " + loss + "}",
        new AdapterDefaults(Layer.IB, 10_000_000_000L, 2048),
        setup(options),
        server.setup(options));
  }

  private TwoHosts.Setup setup(String options) {
    TwoHosts.Setup setup = new TwoHosts.Setup(family, driver);
    setup.familyOptions = options;
    setup.pcie = "{'gen': 1, 'lanes': 8}";
    setup.regionBytes = REGION_BYTES;
    setup.cqEntries = 1023;
    setup.attributes =
        qp -> {
          qp.timeout = 6;
          qp.minRnrTimer = 1;
        };
    return setup;
  }

  private <O extends Record> Bench<O> bench(Inspector<O> inspector, String options) {
    return new Bench<>(new BenchSetup<>(inspector, bind(inspector.family(), options), driver));
  }

  private static <O extends Record> O bind(Family<O> family, String options) {
    return Params.bind(family.optionsType(), options);
  }
}
