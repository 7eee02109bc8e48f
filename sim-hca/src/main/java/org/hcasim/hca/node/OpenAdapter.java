package org.hcasim.hca.node;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.device.key.Domains;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.driver.BaseQueuePair;
import org.hcasim.hca.driver.BaseSharedReceiveQueue;
import org.hcasim.hca.driver.ContextObject;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.PortAddresses;
import org.hcasim.hca.driver.QueueLimits;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.driver.Users;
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
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.PortAttributes;
import org.hcasim.hca.verbs.ProtectionDomain;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.SignatureFailure;
import org.hcasim.hca.verbs.SrqInit;
import org.hcasim.hca.verbs.XrcDomain;
import org.jspecify.annotations.Nullable;

/**
 * The verbs library: what is the same for all families is done here, and the rest by the driver.
 */
record OpenAdapter(
    Adapter adapter, Platform platform, Driver driver, AsyncEvents events, OpenDomain defaultDomain)
    implements Context {
  OpenAdapter(Adapter adapter, Platform platform, Driver driver, AsyncEvents events) {
    this(
        adapter,
        platform,
        driver,
        events,
        new OpenDomain(adapter, platform, driver, Domains.DEFAULT));
  }

  @Override
  public Memory memory() {
    return platform.process().memory();
  }

  @Override
  public int ports() {
    return adapter.ports().size();
  }

  @Override
  public int lid(int portIndex) {
    return Lid.of(adapter.ports().get(portIndex).address());
  }

  @Override
  public int mtuBytes(int portIndex) {
    return platform.firmware().mtuBytes(portIndex);
  }

  @Override
  public int maxRdAtomic() {
    return adapter.model().spec().maxRdAtomic();
  }

  @Override
  public int maxDestRdAtomic() {
    return adapter.model().spec().maxDestRdAtomic();
  }

  @Override
  public MemoryRegion register(long address, long lengthBytes, int access) {
    return defaultDomain.register(address, lengthBytes, access);
  }

  @Override
  public void deregister(MemoryRegion region) {
    defaultDomain.deregister(region);
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    return defaultDomain.allocateKey(kind, maxEntries);
  }

  @Override
  public int nextKey(int key) {
    return keys().layout().nextKey(key);
  }

  @Override
  public @Nullable SignatureFailure checkSignature(int key) {
    return driver.checkSignature(key);
  }

  @Override
  public int dmaLkey() {
    return keys().dmaKey();
  }

  @Override
  public CompletionQueue createCq(int entries) {
    return driver.createCq(entries);
  }

  @Override
  public SharedReceiveQueue createSrq(int maxWr, int maxSge) {
    return createSrq(new SrqInit(maxWr, maxSge, null, null, null));
  }

  @Override
  public SharedReceiveQueue createSrq(SrqInit init) {
    if (init.xrcDomain() != null && init.xrcCq() == null) {
      throw Refusals.invalid("an SRQ in an XRC domain needs a CQ");
    }
    List<Users> used = usersOf(init.domain(), init.xrcDomain(), init.xrcCq());
    BaseSharedReceiveQueue srq = driver.createSrq(init.maxWr(), init.maxSge(), init.xrcCq());
    srq.use(used);
    platform
        .firmware()
        .setSrqDomains(
            srq.number(),
            init.domain() == null ? Domains.DEFAULT : init.domain().number(),
            init.xrcDomain() == null ? Domains.DEFAULT : init.xrcDomain().number());
    return srq;
  }

  @Override
  public SharedReceiveQueue createXrcSrq(int maxWr, int maxSge, CompletionQueue cq) {
    return createSrq(new SrqInit(maxWr, maxSge, null, cq, null));
  }

  @Override
  public QueuePair createQp(QpInit init) {
    boolean target = init.type == QpType.XRC_RECV;
    if (target ? init.domain != null : init.xrcDomain != null) {
      throw Refusals.invalid(
          "an XRC_RECV QP is in an XRC domain, and any other in a protection domain");
    }
    List<Users> used = usersOf(init.domain, init.xrcDomain, init.sendCq, init.receiveCq, init.srq);
    BaseQueuePair qp = driver.createQp(init);
    qp.use(used);
    if (init.domain != null) {
      keys().domains().placeQp(qp.number(), init.domain.number());
    } else if (init.xrcDomain != null) {
      keys().domains().placeQp(qp.number(), init.xrcDomain.number());
    }
    return qp;
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    return defaultDomain.createAddressHandle(attributes);
  }

  @Override
  public @Nullable AsyncEvent takeAsyncEvent() {
    return events.take();
  }

  @Override
  public void onAsyncEvent(Consumer<AsyncEvent> listener) {
    events.divertTo(listener);
  }

  @Override
  public DeviceAttributes queryDevice() {
    QueueLimits limits = driver.limits();
    return new DeviceAttributes(
        adapter.model().family().vendor().id(),
        adapter.model().partId(),
        adapter.model().spec().maxQp(),
        limits.maxQpWr(),
        limits.maxSge(),
        limits.maxCqe(),
        limits.maxSrqWr(),
        limits.maxSrqSge(),
        driver.stampsCompletions(),
        Arrays.stream(Opcode.values()).filter(driver::supports).collect(Sets.toImmutableEnumSet()),
        Sets.immutableEnumSet(limits.qpTypes()));
  }

  @Override
  public PortAttributes queryPort(int portIndex) {
    int mtuBytes = mtuBytes(portIndex);
    Port port = adapter.ports().get(portIndex);
    return new PortAttributes(
        port.layer() == Layer.ROCE,
        lid(portIndex),
        mtuBytes,
        port.bitsPerSecond(),
        port.lanes(),
        PortAddresses.gids(port.layer(), lid(portIndex)),
        PortAddresses.PKEYS);
  }

  @Override
  public ProtectionDomain allocateDomain() {
    return new OpenDomain(adapter, platform, driver, keys().domains().newNumber());
  }

  @Override
  public XrcDomain openXrcDomain(@Nullable String name) {
    if (!driver.limits().qpTypes().contains(QpType.XRC_RECV)) {
      throw Refusals.lacks(adapter.model().family().name(), "XRC");
    }
    int number = name == null ? keys().domains().newNumber() : keys().domains().numberOf(name);
    return new OpenXrcDomain(platform, number, new Users("XRC domain", number));
  }

  @Override
  public CompletionChannel createChannel() {
    return new OpenChannel(platform.cpu());
  }

  /** Checks that each object that is not null is of this context, and still exists. */
  private List<Users> usersOf(@Nullable Object... objects) {
    List<Users> all = new ArrayList<>(0);
    for (Object object : objects) {
      if (object != null) {
        Users users = usersOfOwn(object);
        users.checkAlive();
        all.add(users);
      }
    }
    return List.copyOf(all);
  }

  private Users usersOfOwn(Object object) {
    if (object instanceof ContextObject own && own.platform().equals(platform)) {
      return own.users();
    }
    String kind =
        object instanceof CompletionQueue
            ? "CQ"
            : object instanceof SharedReceiveQueue ? "SRQ" : "domain";
    throw Refusals.invalid("the " + kind + " belongs to another context");
  }

  private KeyTable keys() {
    return platform.firmware().keys();
  }
}
