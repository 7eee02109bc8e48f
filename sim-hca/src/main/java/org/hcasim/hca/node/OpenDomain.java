package org.hcasim.hca.node;

import static org.hcasim.hca.driver.Refusals.checkRange;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.StaticRate;
import org.hcasim.hca.device.key.Domains;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.driver.ContextObject;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.PortAddresses;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.driver.Users;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.Gid;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.ProtectionDomain;

/** A protection domain of one context, with its keys and address handles. */
record OpenDomain(
    Adapter adapter,
    Platform platform,
    Driver driver,
    int number,
    Users users,
    Set<AddressHandle> addresses)
    implements ProtectionDomain, ContextObject {
  OpenDomain(Adapter adapter, Platform platform, Driver driver, int number) {
    this(
        adapter,
        platform,
        driver,
        number,
        new Users("protection domain", number),
        Collections.newSetFromMap(new IdentityHashMap<>(0)));
  }

  @Override
  public MemoryRegion register(long address, long lengthBytes, long iova, int access) {
    checkRegion(address, lengthBytes, access);
    int key = keys().register(platform.process().hostAddress(address), lengthBytes, iova, access);
    adopt(key);
    return new MemoryRegion(iova, lengthBytes, key, key);
  }

  @Override
  public MemoryRegion reregister(
      MemoryRegion region,
      ProtectionDomain to,
      long address,
      long lengthBytes,
      long iova,
      int access) {
    int key = region.lkey();
    checkOwn(key, "a registered region's");
    if (!(to instanceof OpenDomain next) || !next.platform.equals(platform)) {
      throw Refusals.invalid("the domain belongs to another context");
    }
    next.checkRegion(address, lengthBytes, access);
    long hostAddress = platform.process().hostAddress(address);
    platform.firmware().dropCached(keys().reregister(key, hostAddress, lengthBytes, iova, access));
    users.remove();
    next.adopt(key);
    return new MemoryRegion(iova, lengthBytes, key, key);
  }

  @Override
  public void deregister(MemoryRegion region) {
    checkOwn(region.lkey(), "a registered region's");
    platform.firmware().dropCached(keys().deregister(region.lkey()));
    users.remove();
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    users.checkAlive();
    int key = driver.allocateKey(kind, maxEntries);
    adopt(key);
    return key;
  }

  @Override
  public void freeKey(int key) {
    checkOwn(key, "an allocated key");
    keys().free(key);
    users.remove();
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    users.checkAlive();
    AddressHandle handle = driver.createAddressHandle(resolved(attributes));
    if (number != Domains.DEFAULT) {
      addresses.add(handle);
      users.add();
    }
    return handle;
  }

  @Override
  public void destroyAddressHandle(AddressHandle handle) {
    if (!addresses.remove(handle)) {
      throw Refusals.invalid("the address handle is not one of this protection domain");
    }
    driver.destroyAddressHandle(handle);
    users.remove();
  }

  @Override
  public void destroy() {
    users.destroy();
  }

  private void checkRegion(long address, long lengthBytes, int access) {
    users.checkAlive();
    if ((access & (Access.REMOTE_WRITE | Access.REMOTE_ATOMIC)) != 0
        && (access & Access.LOCAL_WRITE) == 0) {
      throw Refusals.invalid(
          "a region that allows remote writes or atomics must allow LOCAL_WRITE too");
    }
    if (lengthBytes < 0 || (access & ~Access.ALL) != 0) {
      throw Refusals.invalid(
          "a region needs a length of 0 or more, and no access bit beyond Access.ALL");
    }
    if (!platform.process().holds(address, lengthBytes)) {
      throw Refusals.invalid("the region goes beyond the addresses of its process");
    }
  }

  private void adopt(int key) {
    keys().place(key, number);
    users.add();
  }

  private void checkOwn(int key, String what) {
    if (!keys().isIn(key, number)) {
      throw Refusals.invalid(
          "key 0x" + Integer.toHexString(key) + " is not " + what + " in this protection domain");
    }
  }

  /** A value wider than its field would spill into the next one in the driver's encoding. */
  private AddressAttributes resolved(AddressAttributes address) {
    boolean infiniBand = platform.firmware().layer() == Layer.IB;
    if (infiniBand) {
      checkRange("dlid", address.dlid(), 0, 0xffff, "InfiniBand's 16-bit LID");
    } else {
      checkRange("dlid", address.dlid(), 0, Integer.MAX_VALUE);
    }
    checkRange("sl", address.serviceLevel(), 0, 15);
    checkRange("src_path_bits", address.sourcePathBits(), 0, 0x7f);
    checkRange("port_num", address.portNumber(), 1, adapter.ports().size());
    StaticRate.check(address.staticRate());
    AddressAttributes.GlobalRoute route = address.route();
    if (route != null) {
      PortAddresses.check(route);
    }
    if (infiniBand) {
      return address;
    }
    // A reply may name its peer by the IPv4 address in the header that came with the request.
    int lid =
        address.dlid() >= Gid.ipv4Address(0) ? address.dlid() - Gid.ipv4Address(0) : address.dlid();
    return new AddressAttributes(
        lid == 0 && route != null ? PortAddresses.resolve(route) : lid,
        address.serviceLevel(),
        address.sourcePathBits(),
        address.staticRate(),
        address.portNumber(),
        route);
  }

  private KeyTable keys() {
    return platform.firmware().keys();
  }
}
