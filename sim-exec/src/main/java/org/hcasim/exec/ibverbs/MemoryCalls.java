package org.hcasim.exec.ibverbs;

import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Errnos;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.MemoryRegion;

/** Protection domains and what is in them: regions, windows and address handles. */
final class MemoryCalls {
  private static final int PAGE_BYTES = 4096;

  private MemoryCalls() {}

  static void define(VerbsCalls calls) {
    calls.define("ibv_alloc_pd", MemoryCalls::allocateDomain);
    calls.defineExplained("ibv_reg_mr", MemoryCalls::register);
    calls.defineExplained("ibv_alloc_mw", MemoryCalls::allocateWindow);
    calls.defineExplained("ibv_create_ah", MemoryCalls::createAddressHandle);
  }

  private static long allocateDomain(Call call, VerbsProcess process) {
    OpenDevice device = process.get(call.get32(), OpenDevice.class);
    return process.add(new VerbsObject.Domain(device, device.context.allocateDomain()));
  }

  /** Registers a region, or changes the one whose handle is given. */
  private static long register(Call call, VerbsProcess process) {
    int handle = call.get32();
    VerbsObject.Region old = process.getOptional(handle, VerbsObject.Region.class);
    VerbsObject.Domain pd = process.get(call.get32(), VerbsObject.Domain.class);
    long address = call.get64();
    long lengthBytes = call.get64();
    long iova = call.get64();
    int access = call.get32();
    if (lengthBytes == 0 || (address - iova) % PAGE_BYTES != 0) {
      throw Refusals.invalid(
          "a region cannot be empty, and its iova must lie in a page as its address does");
    }
    boolean writable = (access & (Access.ALL & ~Access.REMOTE_READ)) != 0;
    if (!process.memory().space.holds(address, lengthBytes)
        || !process.program.memory().isMapped(address, lengthBytes, writable)) {
      return -Errnos.EFAULT;
    }
    MemoryRegion region =
        old == null
            ? pd.domain().register(address, lengthBytes, iova, access)
            : old.domain()
                .reregister(old.region(), pd.domain(), address, lengthBytes, iova, access);
    call.put32(region.lkey()).put32(region.rkey());
    VerbsObject.Region object = new VerbsObject.Region(pd.device(), pd.domain(), region);
    if (old == null) {
      return process.add(object);
    }
    process.replace(handle, object);
    return handle;
  }

  private static long allocateWindow(Call call, VerbsProcess process) {
    VerbsObject.Domain pd = process.get(call.get32(), VerbsObject.Domain.class);
    int key = pd.domain().allocateKey(Codes.windowKind(call.get32()), 0);
    call.put32(key);
    return process.add(new VerbsObject.Window(pd.device(), pd.domain(), key));
  }

  private static long createAddressHandle(Call call, VerbsProcess process) {
    VerbsObject.Domain pd = process.get(call.get32(), VerbsObject.Domain.class);
    AddressHandle handle = pd.domain().createAddressHandle(Addresses.read(call, pd.device()));
    return process.add(new VerbsObject.Address(pd.device(), pd.domain(), handle));
  }
}
