package org.hcasim.hca.node;

import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Memory;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.SignatureFailure;
import org.jspecify.annotations.Nullable;

/**
 * The verbs library: what is the same for all families is done here, and the rest by the driver.
 */
record OpenAdapter(Adapter adapter, Platform platform, Driver driver, AsyncEvents events)
    implements Context {
  @Override
  public Memory memory() {
    return platform.memory();
  }

  @Override
  public int ports() {
    return adapter.ports().size();
  }

  @Override
  public int lid(int portIndex) {
    return adapter.ports().get(portIndex).address() + 1;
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
    if ((access & (Access.REMOTE_WRITE | Access.REMOTE_ATOMIC)) != 0
        && (access & Access.LOCAL_WRITE) == 0) {
      throw new RefusedException(
          Errno.EINVAL, "a region that allows remote writes or atomics must allow LOCAL_WRITE too");
    }
    if (lengthBytes < 0 || (access & ~Access.ALL) != 0) {
      throw new RefusedException(
          Errno.EINVAL,
          "a region needs a length of 0 or more, and no access bit beyond Access.ALL");
    }
    int key = keys().register(address, lengthBytes, access);
    return new MemoryRegion(address, lengthBytes, key, key);
  }

  @Override
  public void deregister(MemoryRegion region) {
    keys().deregister(region.lkey());
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    return driver.allocateKey(kind, maxEntries);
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
    return driver.createSrq(maxWr, maxSge, null);
  }

  @Override
  public SharedReceiveQueue createXrcSrq(int maxWr, int maxSge, CompletionQueue cq) {
    return driver.createSrq(maxWr, maxSge, cq);
  }

  @Override
  public QueuePair createQp(QpInit init) {
    return driver.createQp(init);
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    return driver.createAddressHandle(attributes);
  }

  @Override
  public @Nullable AsyncEvent takeAsyncEvent() {
    return events.take();
  }

  private KeyTable keys() {
    return platform.firmware().keys();
  }
}
