package org.hcasim.hca.device.doorbell;

import java.util.function.Function;
import org.hcasim.hca.device.completion.DeviceCq;
import org.hcasim.hca.device.control.DeviceQp;
import org.hcasim.hca.device.control.QueueTables;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.receive.ReceivePrefetcher;
import org.hcasim.hca.verbs.AddressAttributes;
import org.jspecify.annotations.Nullable;

/** Has the family decode each store that arrives, and takes the doorbell to the queue it names. */
public final class DoorbellRouter implements DoorbellTarget {
  private final QueueTables queues;
  private final AdapterCounters counters;
  private final DoorbellDecoder decoder;
  private int pages;

  // Stores are numbered as the CPU makes them, to recognise one that is older than a QP's reset.
  private long storesMade;
  private long arrivingStore;

  public DoorbellRouter(
      QueueTables queues,
      AdapterCounters counters,
      Function<DoorbellTarget, DoorbellDecoder> newDecoder) {
    this.queues = queues;
    this.counters = counters;
    this.decoder = newDecoder.apply(this);
  }

  public long storesMade() {
    return storesMade;
  }

  int newPageNumber() {
    return pages++;
  }

  long newStoreNumber() {
    return storesMade++;
  }

  void decode(long store, int page, int offset, byte[] bytes, int lengthBytes) {
    arrivingStore = store;
    decoder.decode(page, offset, bytes, lengthBytes);
  }

  @Override
  public @Nullable SendQueueReader sendQueue(int qpn) {
    QpContext context = rungQp(qpn);
    return context == null ? null : context.sendQueue();
  }

  @Override
  public @Nullable ReceiveQueueReader receiveQueue(int qpn) {
    QpContext context = rungQp(qpn);
    return context == null ? null : context.receiveQueue();
  }

  @Override
  public @Nullable ReceiveQueueReader sharedReceiveQueue(int srqn) {
    ReceivePrefetcher srq = queues.srqs().find(srqn);
    return srq == null ? null : srq.reader();
  }

  @Override
  public @Nullable CompletionWriter completionQueue(int cqn) {
    DeviceCq cq = queues.cqs().find(cqn);
    return cq == null ? null : cq.writer();
  }

  @Override
  public @Nullable AddressAttributes address(int number) {
    return queues.addresses().find(number);
  }

  @Override
  public void sendRung(int qpn) {
    counters.doorbells++;
    DeviceQp qp = queues.qps().find(qpn);
    if (qp != null) {
      qp.sendDoorbellRung();
    }
  }

  @Override
  public void receiveRung(int qpn) {
    counters.recvDoorbells++;
    DeviceQp qp = queues.qps().find(qpn);
    if (qp != null) {
      qp.receiveDoorbellRung();
    }
  }

  @Override
  public void sharedReceiveRung(int srqn) {
    counters.recvDoorbells++;
    ReceivePrefetcher srq = queues.srqs().find(srqn);
    if (srq != null) {
      srq.prefetch();
    }
  }

  @Override
  public void consumerRung(int cqn) {
    counters.cqDoorbells++;
  }

  @Override
  public void armRung(int cqn, boolean solicitedOnly, int completions, int unseen) {
    counters.cqDoorbells++;
    DeviceCq cq = queues.cqs().find(cqn);
    if (cq != null) {
      cq.interrupts().arm(solicitedOnly, completions, unseen);
    }
  }

  @Override
  public void srqLimitRung(int srqn, int limit) {
    ReceivePrefetcher srq = queues.srqs().find(srqn);
    if (srq != null) {
      srq.armLimit(limit);
    }
  }

  private @Nullable QpContext rungQp(int qpn) {
    DeviceQp qp = queues.qps().find(qpn);
    return qp == null || qp.ignoresStore(arrivingStore) ? null : qp.core().context();
  }
}
