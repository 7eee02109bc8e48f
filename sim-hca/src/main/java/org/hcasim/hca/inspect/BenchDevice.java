package org.hcasim.hca.inspect;

import com.google.common.annotations.VisibleForTesting;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.format.Firmware;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.QpState;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the adapter on a {@link Bench}. It assigns the queue numbers that the script chose,
 * records each MMIO store, and passes it at once to the family's doorbell decoder.
 */
public final class BenchDevice implements Firmware {
  /** The objects that get numbers. By default pages count from 0, and the others from 1. */
  public enum Numbered {
    QP,
    CQ,
    SRQ,
    ADDRESS,
    PAGE
  }

  private static final int MTU_BYTES = 4096;

  private final Layer layer;
  private final KeyTable keys;
  private final DoorbellDecoder decoder;
  private final Map<Numbered, Deque<Integer>> chosenNumbers = new HashMap<>();
  private final Map<Numbered, Integer> lastNumbers = new HashMap<>(Map.of(Numbered.PAGE, -1));
  private final Map<Integer, QpContext> qps = new HashMap<>();
  private final Map<Integer, QpState> states = new HashMap<>();
  private final Map<Integer, CompletionWriter> cqs = new HashMap<>();
  private final Map<Integer, Runnable> interrupts = new HashMap<>();
  private final Map<Integer, ReceiveQueueReader> srqs = new HashMap<>();
  private final Map<Integer, AddressAttributes> addresses = new HashMap<>();
  private final List<MmioStore> stores = new ArrayList<>();

  <O extends Record> BenchDevice(BenchSetup<O> setup, HostMemory memory) {
    layer = setup.layer();
    keys =
        new KeyTable(
            memory, setup.inspector().family().keyLayout(setup.options()), (qpn, error) -> {});
    decoder = setup.inspector().family().doorbellDecoder(setup.options(), memory, new Target());
  }

  /** Sets the numbers of the next objects of this kind. */
  public void chooseNumbers(Numbered kind, Integer... numbers) {
    chosenNumbers.put(kind, new ArrayDeque<>(List.of(numbers)));
  }

  /** The stores since the last call. */
  public List<MmioStore> takeStores() {
    List<MmioStore> taken = List.copyOf(stores);
    stores.clear();
    return taken;
  }

  QpContext qp(int qpn) {
    return Objects.requireNonNull(qps.get(qpn));
  }

  ReceiveQueueReader srq(int srqn) {
    return Objects.requireNonNull(srqs.get(srqn));
  }

  /** Delivers a completion event. */
  @VisibleForTesting
  public void interrupt(int cqn) {
    Objects.requireNonNull(interrupts.get(cqn)).run();
  }

  private int next(Numbered kind) {
    Deque<Integer> chosen = chosenNumbers.get(kind);
    int number =
        chosen == null || chosen.isEmpty()
            ? lastNumbers.getOrDefault(kind, 0) + 1
            : chosen.remove();
    lastNumbers.put(kind, number);
    return number;
  }

  @Override
  public Layer layer() {
    return layer;
  }

  @Override
  public int mtuBytes(int portIndex) {
    return MTU_BYTES;
  }

  @Override
  public MmioPage mapDoorbellPage() {
    return new Page(next(Numbered.PAGE));
  }

  @Override
  public KeyTable keys() {
    return keys;
  }

  @Override
  public int newQpNumber() {
    return next(Numbered.QP);
  }

  @Override
  public int newCqNumber() {
    return next(Numbered.CQ);
  }

  @Override
  public int newSrqNumber() {
    return next(Numbered.SRQ);
  }

  @Override
  public int createAddress(AddressAttributes attributes) {
    int number = next(Numbered.ADDRESS);
    addresses.put(number, attributes);
    return number;
  }

  @Override
  public void createCq(int cqn, CompletionWriter writer, Runnable onInterrupt) {
    cqs.put(cqn, writer);
    interrupts.put(cqn, onInterrupt);
  }

  @Override
  public CompletionWriter writerOf(int cqn) {
    return Objects.requireNonNull(cqs.get(cqn));
  }

  @Override
  public void moderateCq(int cqn, int count, long periodPs) {}

  @Override
  public void createSrq(int srqn, ReceiveQueueReader reader, int xrcCqn) {
    srqs.put(srqn, reader);
  }

  @Override
  public void armSrq(int srqn, int limit) {}

  @Override
  public int querySrqLimit(int srqn) {
    return 0;
  }

  @Override
  public void setSrqDomains(int srqn, int domain, int xrcDomain) {}

  @Override
  public void destroySrq(int srqn) {}

  @Override
  public void destroyCq(int cqn) {}

  @Override
  public void destroyAddress(int number) {}

  @Override
  public void createQp(QpContext context) {
    qps.put(context.qpn(), context);
  }

  @Override
  public void modifyQp(int qpn, QpMove move) {
    move.checkStates();
    QpState next = move.to();
    states.put(qpn, next);
    SendQueueReader sends = qp(qpn).sendQueue();
    ReceiveQueueReader receives = qp(qpn).receiveQueue();
    if (next == QpState.RESET && sends != null) {
      sends.reset();
    }
    if (next == QpState.RESET && receives != null) {
      receives.reset();
    }
  }

  @Override
  public QpState queryQp(int qpn) {
    return states.getOrDefault(qpn, QpState.RESET);
  }

  @Override
  public void destroyQp(int qpn) {
    qps.remove(qpn);
  }

  private final class Page implements MmioPage {
    private final int number;

    Page(int number) {
      this.number = number;
    }

    @Override
    public int number() {
      return number;
    }

    @Override
    public void write64(int offset, long bigEndian) {
      byte[] bytes = new byte[Long.BYTES];
      Bytes.putLong(bytes, 0, bigEndian);
      write(offset, bytes, 0, bytes.length);
    }

    @Override
    public void write(int offset, byte[] bytes, int from, int lengthBytes) {
      byte[] stored = Arrays.copyOfRange(bytes, from, from + lengthBytes);
      stores.add(new MmioStore(number, offset, HexFormat.of().formatHex(stored)));
      decoder.decode(number, offset, stored, lengthBytes);
    }
  }

  /** The bench reads the rings only when it is asked to, so a doorbell starts no work. */
  private final class Target implements DoorbellTarget {
    @Override
    public @Nullable SendQueueReader sendQueue(int qpn) {
      QpContext qp = qps.get(qpn);
      return qp == null ? null : qp.sendQueue();
    }

    @Override
    public @Nullable ReceiveQueueReader receiveQueue(int qpn) {
      QpContext qp = qps.get(qpn);
      return qp == null ? null : qp.receiveQueue();
    }

    @Override
    public @Nullable ReceiveQueueReader sharedReceiveQueue(int srqn) {
      return srqs.get(srqn);
    }

    @Override
    public @Nullable CompletionWriter completionQueue(int cqn) {
      return cqs.get(cqn);
    }

    @Override
    public @Nullable AddressAttributes address(int number) {
      return addresses.get(number);
    }

    @Override
    public void sendRung(int qpn) {}

    @Override
    public void receiveRung(int qpn) {}

    @Override
    public void sharedReceiveRung(int srqn) {}

    @Override
    public void consumerRung(int cqn) {}

    @Override
    public void armRung(int cqn, boolean solicitedOnly, int completions, int unseen) {}

    @Override
    public void srqLimitRung(int srqn, int limit) {}
  }
}
