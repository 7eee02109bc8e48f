package org.hcasim.hca.family.mlx5;

import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.config.AdapterDefaults;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.TwoHosts;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.family.mlx5.driver.Mlx5Options;
import org.hcasim.hca.family.mlx5.inspect.Mlx5Inspector;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchDevice;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;

/** Benches with one QP, numbered 0x123 and ready to send. */
final class Benches {
  static final QpCaps SMALL = new QpCaps(8, 4, 2, 2, 0);
  private static final Pattern ZEROS = Pattern.compile("z(\\d+)");

  private Benches() {}

  /** Options are written with single quotes and no braces. */
  static Mlx5Options options(String options) {
    return Params.bind(Mlx5Options.class, "{" + options + "}");
  }

  static Bench<Mlx5Options> empty(DriverKind driver, String options) {
    Bench<Mlx5Options> bench =
        new Bench<>(new BenchSetup<>(new Mlx5Inspector(), options(options), driver));
    bench.device().chooseNumbers(BenchDevice.Numbered.QP, 0x123);
    bench.createCq(7);
    return bench;
  }

  static Bench<Mlx5Options> with(
      Bench<Mlx5Options> bench, QpType type, QpCaps caps, Consumer<QpInit> change) {
    QpInit init = new QpInit(type, caps, bench.cq(), bench.cq());
    change.accept(init);
    bench.createQp(init).connect(new QpAttributes());
    return bench;
  }

  static Bench<Mlx5Options> rc(DriverKind driver, String options) {
    return with(empty(driver, options), QpType.RC, SMALL, init -> {});
  }

  static SendRequest request(Opcode opcode, int flags) {
    SendRequest request = new SendRequest();
    request.opcode = opcode;
    request.flags = flags;
    return request;
  }

  static String sendRing(Bench<?> bench, int from, int count) {
    return HexFormat.of().formatHex(bench.ring(QueueKind.SEND).read(bench.memory(), from, count));
  }

  /** Hex digits without their spacing; z12 stands for twelve zero bytes. */
  static String hex(String text) {
    return ZEROS
        .matcher(text)
        .replaceAll(run -> "00".repeat(Integer.parseInt(run.group(1))))
        .replaceAll("\\s", "");
  }

  /** Two hosts on an InfiniBand switch with an MTU of 1024. */
  static TwoHosts twoHosts(DriverKind driver, String options) {
    TwoHosts.Setup setup = new TwoHosts.Setup("mlx5", driver);
    setup.familyOptions = "{" + options + "}";
    setup.pcie = "{'gen': 4, 'lanes': 16}";
    setup.cqEntries = 63;
    setup.caps = new QpCaps(16, 16, 2, 2, 0);
    return TwoHosts.onFabric(
        "{}", new AdapterDefaults(Layer.IB, 100_000_000_000L, 1024), setup, setup);
  }

  static SendRequest keyRequest(Opcode opcode, KeyOperation operation) {
    SendRequest request = request(opcode, SendFlags.SIGNALED);
    request.keyOperation = operation;
    return request;
  }

  static SendRequest invalidation(Opcode opcode, int key) {
    SendRequest request = request(opcode, SendFlags.SIGNALED);
    request.invalidateKey = key;
    return request;
  }
}
