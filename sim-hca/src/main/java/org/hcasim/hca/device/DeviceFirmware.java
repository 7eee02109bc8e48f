package org.hcasim.hca.device;

import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.completion.DeviceCq;
import org.hcasim.hca.device.control.DeviceQp;
import org.hcasim.hca.device.control.QpMoveCheck;
import org.hcasim.hca.device.control.QpParts;
import org.hcasim.hca.device.control.QueueTables;
import org.hcasim.hca.device.doorbell.DoorbellPage;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.format.Firmware;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.key.Domains;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.memory.MemoryCaches;
import org.hcasim.hca.device.receive.ReceivePrefetcher;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.RefusedException;

/** The set-up commands of one process, whose queues send their asynchronous events to it. */
record DeviceFirmware(
    QpParts parts,
    DoorbellPage.Parts doorbell,
    DeviceCq.Parts completion,
    MemoryCaches caches,
    QueueTables queues,
    Consumer<AsyncEvent> events)
    implements Firmware {
  @Override
  public Layer layer() {
    return port(0).layer();
  }

  @Override
  public int mtuBytes(int portIndex) {
    return port(portIndex).mtuBytes();
  }

  @Override
  public MmioPage mapDoorbellPage() {
    return new DoorbellPage(doorbell);
  }

  @Override
  public KeyTable keys() {
    return parts.send().keys();
  }

  @Override
  public void dropCached(KeyView region) {
    caches.drop(region);
  }

  @Override
  public int newQpNumber() {
    if (queues.qps().size() >= parts.send().spec().maxQp()) {
      throw new RefusedException(
          Errno.ENOMEM,
          "this adapter holds at most "
              + parts.send().spec().maxQp()
              + " QPs (max_qp); lower qps, or use more adapters");
    }
    return queues.qps().newNumber();
  }

  @Override
  public int newCqNumber() {
    return queues.cqs().newNumber();
  }

  @Override
  public int newSrqNumber() {
    return queues.srqs().newNumber();
  }

  @Override
  public int createAddress(AddressAttributes attributes) {
    int number = queues.addresses().newNumber();
    queues.addresses().put(number, attributes);
    return number;
  }

  @Override
  public void createCq(int cqn, CompletionWriter writer, Runnable onInterrupt) {
    Consumer<DeviceCq> onOverrun =
        cq -> {
          long nowPs = completion.scheduler().nowPs();
          events.accept(new AsyncEvent(AsyncEvent.Kind.CQ_ERR, cqn, nowPs));
          queues.qps().stream().forEach(qp -> qp.cqOverran(cq));
        };
    queues.cqs().put(cqn, new DeviceCq(completion, cqn, writer, onInterrupt, onOverrun));
  }

  @Override
  public CompletionWriter writerOf(int cqn) {
    return queues.cqs().get(cqn).writer();
  }

  @Override
  public void moderateCq(int cqn, int count, long periodPs) {
    if (count < 0 || periodPs < 0) {
      throw new RefusedException(Errno.EINVAL, "a CQ's moderation cannot be negative");
    }
    queues.cqs().get(cqn).interrupts().moderate(count, periodPs);
  }

  @Override
  public void createSrq(int srqn, ReceiveQueueReader reader, int xrcCqn) {
    DeviceCq xrcCq = xrcCqn == NO_CQ ? null : queues.cqs().get(xrcCqn);
    queues.srqs().put(srqn, new ReceivePrefetcher(parts.receive(), reader, srqn, xrcCq, events));
  }

  @Override
  public void armSrq(int srqn, int limit) {
    queues.srqs().get(srqn).armLimit(limit);
  }

  @Override
  public int querySrqLimit(int srqn) {
    return queues.srqs().get(srqn).limit();
  }

  @Override
  public void setSrqDomains(int srqn, int domain, int xrcDomain) {
    queues.srqs().get(srqn).setDomains(domain, xrcDomain);
  }

  @Override
  public void destroySrq(int srqn) {
    queues.srqs().get(srqn).discardFetched();
    queues.srqs().remove(srqn);
  }

  @Override
  public void destroyCq(int cqn) {
    queues.cqs().remove(cqn);
  }

  @Override
  public void destroyAddress(int number) {
    queues.addresses().remove(number);
  }

  @Override
  public void createQp(QpContext context) {
    checkPortIndex(context.portIndex());
    DeviceQp qp = new DeviceQp(parts, context, events);
    qp.ignoreStoresBefore(doorbell.router().storesMade());
    queues.qps().put(context.qpn(), qp);
  }

  @Override
  public void modifyQp(int qpn, QpMove move) {
    DeviceQp qp = queues.qps().get(qpn);
    QpMoveCheck.check(move, parts.send().spec(), parts.transports().encoding());
    if (move.to() == QpState.RESET) {
      qp.ignoreStoresBefore(doorbell.router().storesMade());
    }
    qp.move(move);
  }

  @Override
  public void onLateCqe(int qpn, IntConsumer discard) {
    queues.qps().get(qpn).completions().onLateCqe(discard);
  }

  @Override
  public QpState queryQp(int qpn) {
    return queues.qps().get(qpn).core().state();
  }

  @Override
  public void destroyQp(int qpn) {
    queues.qps().get(qpn).destroy();
    queues.qps().remove(qpn);
    keys().domains().placeQp(qpn, Domains.DEFAULT);
  }

  @Override
  public void observePosted(int qpn, int requests, long doorbellArrivalPs) {
    queues.qps().get(qpn).core().monitor().posted(requests, doorbellArrivalPs);
  }

  private Port port(int index) {
    checkPortIndex(index);
    return parts.ports().get(index).fabricPort();
  }

  private void checkPortIndex(int index) {
    QpMoveCheck.checkRange("the port index", index, 0, parts.ports().size() - 1);
  }
}
