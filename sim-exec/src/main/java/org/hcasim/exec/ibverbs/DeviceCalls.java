package org.hcasim.exec.ibverbs;

import java.util.List;
import org.hcasim.core.Time;
import org.hcasim.exec.call.BadCallException;
import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.call.EventFd;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.DeviceAttributes;
import org.hcasim.hca.verbs.Gid;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;

/** The calls of device.c and query.c. */
final class DeviceCalls {
  private static final int GID_TYPE_ROCE_V1 = 1;
  private static final int GID_TYPE_ROCE_V2 = 2;

  /** Reading the adapter's clock crosses the bus and back. */
  private static final long CLOCK_READ_PS = Time.US;

  private DeviceCalls() {}

  static void define(VerbsCalls calls) {
    calls.define("ibv_get_device_list", (call, process) -> list(call));
    calls.defineExplained("ibv_open_device", DeviceCalls::open);
    calls.define("ibv_query_device", DeviceCalls::queryDevice);
    calls.define("ibv_query_port", DeviceCalls::queryPort);
    calls.define("ibv_query_gid", DeviceCalls::queryGid);
    calls.define("ibv_query_pkey", DeviceCalls::queryPkey);
    calls.define("ibv_query_rt_values_ex", DeviceCalls::readClock);
  }

  private static long list(Call call) {
    List<VerbsDevice> devices = VerbsDevice.of(call.process().host().host());
    devices.forEach(device -> call.putText(device.name()).put64(device.lid()));
    return devices.size();
  }

  private static long open(Call call, VerbsProcess process) {
    List<VerbsDevice> devices = VerbsDevice.of(process.program.host().host());
    int index = call.get32();
    if (index < 0 || index >= devices.size()) {
      throw new BadCallException("the host has no device " + index);
    }
    VerbsDevice device = devices.get(index);
    if (device.adapter().driverKind() != DriverKind.USER) {
      throw Refusals.unsupported("programs need the user driver; set the host's driver to user");
    }
    EventFd descriptor = process.program.eventFd(call.get32());
    Context context = process.program.open(device.adapter(), process.memory().space);
    return process.add(new OpenDevice(device, context, descriptor));
  }

  private static long queryDevice(Call call, VerbsProcess process) {
    OpenDevice device = process.get(call.get32(), OpenDevice.class);
    DeviceAttributes attributes = device.attributes;
    call.put64(device.listed.lid())
        .put32(attributes.vendorId())
        .put32(attributes.vendorPartId())
        .put32(attributes.maxQp())
        .put32(attributes.maxQpWr())
        .put32(attributes.maxSge())
        .put32(attributes.maxCqe())
        .put32(attributes.maxSrqWr())
        .put32(attributes.maxSrqSge())
        .put32(device.context.maxRdAtomic())
        .put32(device.context.maxDestRdAtomic())
        .put32(attributes.opcodes().contains(Opcode.ATOMIC_FETCH_AND_ADD) ? 1 : 0)
        .put32(attributes.qpTypes().contains(QpType.XRC_SEND) ? 1 : 0)
        .put32(attributes.opcodes().contains(Opcode.BIND_MW) ? 1 : 0)
        .put32(attributes.timestamps() ? 1 : 0);
    return 0;
  }

  private static long queryPort(Call call, VerbsProcess process) {
    OpenDevice device = process.get(call.get32(), OpenDevice.class);
    LinkSpeed link = LinkSpeed.of(device.listed.port());
    call.put32(device.port.roce() ? 1 : 0)
        .put32(device.port.lid())
        .put32(Codes.ofMtu(device.port.mtuBytes()))
        .put32(link.width().code)
        .put32(link.speed().code)
        // The codes 1 to 5 stand for 1, 2, 4, 8 and 15 lanes.
        .put32(Integer.SIZE + 1 - Integer.numberOfLeadingZeros(device.port.lanes() - 1));
    return 0;
  }

  private static long queryGid(Call call, VerbsProcess process) {
    OpenDevice device = process.get(call.get32(), OpenDevice.class);
    int index = call.get32();
    if (index < 0 || index >= device.port.gids().size()) {
      return -Errnos.ENODATA;
    }
    Gid gid = device.port.gids().get(index);
    call.put64(gid.prefix()).put64(gid.interfaceId());
    if (device.port.roce()) {
      call.put32(device.listed.isRoceV2(index) ? GID_TYPE_ROCE_V2 : GID_TYPE_ROCE_V1)
          .put32(device.listed.interfaceIndex());
    }
    return 0;
  }

  private static long queryPkey(Call call, VerbsProcess process) {
    List<Integer> pkeys = process.get(call.get32(), OpenDevice.class).port.pkeys();
    int index = call.get32();
    return index < 0 || index >= pkeys.size() ? -Errnos.EINVAL : pkeys.get(index);
  }

  private static long readClock(Call call, VerbsProcess process) {
    if (!process.get(call.get32(), OpenDevice.class).attributes.timestamps()) {
      throw Refusals.unsupported("this adapter has no clock that programs can read");
    }
    call.cpu().spend(CLOCK_READ_PS);
    return (call.cpu().nowPs() - CLOCK_READ_PS / 2) / Time.NS;
  }
}
