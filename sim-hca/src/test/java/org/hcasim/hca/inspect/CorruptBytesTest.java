package org.hcasim.hca.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.hcasim.core.param.Params;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.family.Families;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No bytes in a ring, a doorbell or a dump may make any family throw. The seeds are fixed. */
class CorruptBytesTest {
  private static final int TRIALS = 400;
  private static final int REQUESTS = 6;
  private static final int MAX_FETCHES = 50;

  static Stream<Named<BenchSetup<?>>> subjects() {
    List<Named<BenchSetup<?>>> subjects = new ArrayList<>();
    for (Inspector<?> inspector : Families.inspectors()) {
      subjects.add(subject(inspector, "{}"));
      if (Params.keyNames(inspector.family().optionsType()).contains("wqe_mode")) {
        subjects.add(subject(inspector, "{\"wqe_mode\": \"variable\", \"push\": true}"));
      }
    }
    return subjects.stream();
  }

  private static <O extends Record> Named<BenchSetup<?>> subject(
      Inspector<O> inspector, String json) {
    O options = Params.bind(inspector.family().optionsType(), json);
    return Named.of(
        inspector.family().name() + " " + json,
        new BenchSetup<>(inspector, options, DriverKind.USER));
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void theAdapterFailsAWqeThatMakesNoSense(BenchSetup<?> subject) {
    int faults = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
      Random random = new Random(seed);
      Bench<?> bench = loaded(subject, random);
      for (QueueKind queue :
          List.of(QueueKind.SEND, seed % 2 == 0 ? QueueKind.RECV : QueueKind.SRQ)) {
        corrupt(bench, queue, random);
      }
      List<SendWqe> wqes = fetch(bench);
      assertThat(wqes).as("seed %d", seed).isNotEmpty();
      assertThat(bench.fetchReceives()).as("seed %d", seed).hasSize(REQUESTS);
      faults += wqes.stream().anyMatch(wqe -> wqe.fault != Status.SUCCESS) ? 1 : 0;
    }
    assertThat(faults).isBetween(TRIALS / 20, TRIALS - 1);
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void aCorruptDoorbellAnnouncesNothingOrWorkThatCanBeFetched(BenchSetup<?> subject) {
    int announced = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
      Random random = new Random(seed);
      Bench<?> bench = loaded(subject, random);
      List<MmioStore> stores = bench.device().takeStores();
      fetch(bench);
      MmioStore store = stores.get(random.nextInt(stores.size()));
      byte[] bytes = store.bytes();
      bytes[random.nextInt(Long.BYTES)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      bench.device().chooseNumbers(BenchDevice.Numbered.PAGE, store.page());
      MmioPage page = bench.device().mapDoorbellPage();
      page.write(store.offset(), bytes, 0, bytes.length);
      boolean hasWork = bench.context().sendQueue().hasUnfetched();
      announced += hasWork ? 1 : 0;
      assertThat(fetch(bench).isEmpty() && bench.context().sendQueue().hasUnfetched())
          .as("stuck, with seed %d", seed)
          .isFalse();
    }
    assertThat(announced).isLessThan(TRIALS);
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void anyBytesCanBeAnnotatedAndEachFieldLiesWithinThem(BenchSetup<?> subject) {
    Annotator annotator = subject.inspector().annotator();
    int withProblems = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
      Random random = new Random(seed);
      Bench<?> bench = loaded(subject, random);
      corrupt(bench, QueueKind.SEND, random);
      byte[] bytes = bench.ring(QueueKind.SEND).read(bench.memory(), 0, random.nextInt(300));
      if (seed % 3 == 0) {
        random.nextBytes(bytes);
      }
      Annotator.Hints hints =
          new Annotator.Hints(
              pick(QpType.values(), random),
              random.nextBoolean() ? null : pick(Opcode.values(), random),
              random.nextBoolean());
      for (int kind = 0; kind < 4; kind++) {
        Annotation annotation = new Annotation(bytes, annotator.byteOrder());
        switch (kind) {
          case 0 -> annotator.completion(annotation);
          case 1 -> annotator.send(annotation, hints);
          case 2 -> annotator.receive(annotation, hints);
          default -> annotator.store(annotation, 8 * random.nextInt(6));
        }
        for (Annotation.Field field : annotation.fields()) {
          assertThat(field.offset() + field.lengthBytes()).isBetween(0, bytes.length);
        }
        withProblems += annotation.problems().isEmpty() ? 0 : 1;
      }
    }
    assertThat(withProblems).isBetween(TRIALS, 4 * TRIALS - 1);
  }

  /** A bench with a list of sends and one of receives posted, and nothing fetched. */
  private static Bench<?> loaded(BenchSetup<?> subject, Random random) {
    Bench<?> bench = new Bench<>(subject);
    bench.createCq(16);
    boolean shared = random.nextBoolean();
    if (shared) {
      bench.createSrq(8, 2);
    }
    QpType type = random.nextInt(3) == 0 ? QpType.UD : QpType.RC;
    bench
        .createQp(new QpInit(type, new QpCaps(8, 8, 2, 2, 32), bench.cq(), bench.cq()))
        .connect(new QpAttributes());
    SendRequest[] sends = new SendRequest[REQUESTS];
    for (int i = 0; i < REQUESTS; i++) {
      sends[i] = new SendRequest();
      sends[i].opcode =
          type == QpType.UD ? Opcode.SEND : pick(Arrays.copyOf(Opcode.values(), 7), random);
      sends[i].flags = sends[i].opcode.isReadOrAtomic() ? 0 : random.nextInt(2) * SendFlags.INLINE;
      sends[i].sges.add(0x1000, 8, 0x55);
      sends[i].addressHandle = bench.driver().createAddressHandle(AddressAttributes.of(2, 0));
      ReceiveRequest receive = new ReceiveRequest();
      receive.sges.add(0x2000, 64, 0x55);
      assertThat(shared ? bench.srq().postReceive(receive) : bench.qp().postReceive(receive))
          .isTrue();
    }
    assertThat(bench.qp().postSend(sends, REQUESTS)).isEqualTo(REQUESTS);
    return bench;
  }

  private static void corrupt(Bench<?> bench, QueueKind queue, Random random) {
    RingLocation ring = bench.ring(queue);
    for (int left = 1 + random.nextInt(40);
        ring != null && ring.entries() > 0 && left > 0;
        left--) {
      long at = ring.offset() + random.nextInt((int) Math.min(ring.lengthBytes(), 512));
      int value = random.nextBoolean() ? random.nextInt(256) : random.nextInt(0x30);
      bench.memory().writeByte(ring.buffer().address(at), value);
    }
  }

  /** Corrupt links can form a circle, which the adapter would follow for ever. */
  private static List<SendWqe> fetch(Bench<?> bench) {
    SendQueueReader reader = bench.context().sendQueue();
    List<SendWqe> wqes = new ArrayList<>();
    for (int fetch = 0; fetch < MAX_FETCHES && reader.hasUnfetched(); fetch++) {
      reader.planFetch(256, bench.reads());
      reader.decodeFetched(
          () -> {
            wqes.add(new SendWqe());
            return wqes.get(wqes.size() - 1);
          });
    }
    for (SendWqe wqe : wqes) {
      if (wqe.keyUpdate != null) {
        wqe.keyUpdate.applyTo(bench.device().keys(), bench.qp().number());
      }
    }
    return wqes;
  }

  private static <T> T pick(T[] choices, Random random) {
    return choices[random.nextInt(choices.length)];
  }
}
