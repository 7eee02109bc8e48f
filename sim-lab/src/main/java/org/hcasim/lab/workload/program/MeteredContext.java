package org.hcasim.lab.workload.program;

import static org.hcasim.lab.verdict.wording.ProgramText.refusingInWords;

import java.util.function.Consumer;
import org.hcasim.hca.node.Adapter;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.CompletionChannel;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.DeviceAttributes;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Memory;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.PortAttributes;
import org.hcasim.hca.verbs.ProtectionDomain;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.SignatureFailure;
import org.hcasim.hca.verbs.SrqInit;
import org.hcasim.hca.verbs.XrcDomain;
import org.hcasim.lab.cluster.Site;
import org.jspecify.annotations.Nullable;

/** A context that wraps each QP and CQ that it creates, so that their requests are measured. */
record MeteredContext(MeteredQueues program, Host host, Adapter adapter, Context context)
    implements Context {
  @Override
  public CompletionQueue createCq(int entries) {
    CompletionQueue queue = refusingInWords(() -> context.createCq(entries));
    program.madeCq(adapter.view(), queue.number());
    return new MeteredCq(queue);
  }

  @Override
  public SharedReceiveQueue createXrcSrq(int maxWr, int maxSge, CompletionQueue cq) {
    return refusingInWords(() -> context.createXrcSrq(maxWr, maxSge, ((MeteredCq) cq).queue));
  }

  @Override
  public QueuePair createQp(QpInit init) {
    MeteredCq sendCq = (MeteredCq) init.sendCq;
    QpInit bare = init.withCqs(sendCq.queue, ((MeteredCq) init.receiveCq).queue);
    MeteredQp qp =
        program.meter(
            new Site(host, adapter, init.portIndex),
            refusingInWords(() -> context.createQp(bare)),
            sendCq,
            init.signalAll);
    sendCq.add(qp, init.sendCq == init.receiveCq);
    return qp;
  }

  @Override
  public Memory memory() {
    return context.memory();
  }

  @Override
  public int ports() {
    return context.ports();
  }

  @Override
  public int lid(int portIndex) {
    return context.lid(portIndex);
  }

  @Override
  public int mtuBytes(int portIndex) {
    return context.mtuBytes(portIndex);
  }

  @Override
  public int maxRdAtomic() {
    return context.maxRdAtomic();
  }

  @Override
  public int maxDestRdAtomic() {
    return context.maxDestRdAtomic();
  }

  @Override
  public MemoryRegion register(long address, long lengthBytes, int access) {
    return context.register(address, lengthBytes, access);
  }

  @Override
  public void deregister(MemoryRegion region) {
    context.deregister(region);
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    return context.allocateKey(kind, maxEntries);
  }

  @Override
  public int nextKey(int key) {
    return context.nextKey(key);
  }

  @Override
  public @Nullable SignatureFailure checkSignature(int key) {
    return context.checkSignature(key);
  }

  @Override
  public int dmaLkey() {
    return context.dmaLkey();
  }

  @Override
  public SharedReceiveQueue createSrq(SrqInit init) {
    CompletionQueue cq = init.xrcCq() instanceof MeteredCq metered ? metered.queue : init.xrcCq();
    return refusingInWords(
        () ->
            context.createSrq(
                new SrqInit(init.maxWr(), init.maxSge(), init.domain(), cq, init.xrcDomain())));
  }

  @Override
  public SharedReceiveQueue createSrq(int maxWr, int maxSge) {
    return refusingInWords(() -> context.createSrq(maxWr, maxSge));
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    return context.createAddressHandle(attributes);
  }

  @Override
  public @Nullable AsyncEvent takeAsyncEvent() {
    return context.takeAsyncEvent();
  }

  @Override
  public void onAsyncEvent(Consumer<AsyncEvent> listener) {
    context.onAsyncEvent(listener);
  }

  @Override
  public DeviceAttributes queryDevice() {
    return context.queryDevice();
  }

  @Override
  public PortAttributes queryPort(int portIndex) {
    return context.queryPort(portIndex);
  }

  @Override
  public ProtectionDomain allocateDomain() {
    return context.allocateDomain();
  }

  @Override
  public XrcDomain openXrcDomain(@Nullable String name) {
    return context.openXrcDomain(name);
  }

  @Override
  public CompletionChannel createChannel() {
    return context.createChannel();
  }
}
